#include "git/objects.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/limits.h"
#include "git/batch.h"
#include "git/pack.h"
#include "git/spare.h"

#define MOST_LOOSE 100              /* objects for one flush; more go into a pack, */
#define MOST_LOOSE_BYTES (16 * MIB) /* as do more bytes */
#define MOST_PACK_BYTES (16 * MIB)  /* in memory; then another is begun */
#define MOST_RESCUES 5              /* `git prune` may also take the index that is being written */
#define LONGEST_GC_SECONDS 43200    /* after which git too takes gc.pid for a leftover */

const char *const object_type_names[] = { "commit", "tree", "blob" };

struct Objects {
	const Repo *repo;
	GChecksumType hash;
	Batch *ahead, *aside; /* the second serves while the first has objects on their way */
	size_t bytes_read;
	/* What has been written since objects_secure(). */
	GArray *loose;
	guint flushed;        /* this many of those are on disk, */
	size_t waiting_bytes; /* and the rest are so large */
	Pack *pack;           /* not on disk yet, or NULL */
	GPtrArray *keeps;
	GError *failure; /* of a flush, which dropped objects: no later one may succeed */
	int retries;     /* after the first, everything goes into packs */
};

static void release_pack(char *keep)
{
	unlink(keep);
	g_free(keep);
}

Objects *objects_new(const Repo *repo)
{
	Objects *objects = g_new(Objects, 1);
	*objects = (Objects){ repo,
			      repo->sha256 ? G_CHECKSUM_SHA256 : G_CHECKSUM_SHA1,
			      batch_new(),
			      batch_new(),
			      .loose = array_new(Loose),
			      .keeps = ptr_array_owning(release_pack) };
	g_array_set_clear_func(objects->loose, loose_clear);
	return objects;
}

void objects_free(Objects *objects)
{
	batch_free(objects->ahead);
	batch_free(objects->aside);
	pack_free(objects->pack);
	g_clear_error(&objects->failure);
	g_array_unref(objects->loose);
	g_ptr_array_unref(objects->keeps);
	g_free(objects);
}

size_t objects_id_digits(const Objects *objects)
{
	return objects->repo->sha256 ? ID_DIGITS : SHA1_DIGITS;
}

void objects_warm_up(Objects *objects)
{
	batch_start(objects->ahead, NULL);
}

void objects_expect(Objects *objects, GArray *ids)
{
	batch_expect(objects->ahead, ids);
}

bool objects_flush(Objects *objects, GError **error)
{
	const char *folder = objects->repo->objects_dir;
	guint count = objects->loose->len - objects->flushed;
	const Loose *first = count ? &array_data(Loose, objects->loose)[objects->flushed] : NULL;
	if (!objects->failure && objects->pack)
		pack_write(objects->pack, folder, objects->keeps, &objects->failure);
	else if (!objects->failure && count && loose_write(first, count, folder, &objects->failure))
		spares_keep(objects->repo, first, count);
	g_clear_pointer(&objects->pack, pack_free);
	objects->flushed = objects->loose->len;
	objects->waiting_bytes = 0;
	return !objects->failure ||
	       error_fail(error, ERROR_SYSTEM,
			  "%s\ncheck the repository's permissions and free space",
			  objects->failure->message);
}

static bool is_waiting(const Objects *objects, const char *id)
{
	for (guint i = objects->flushed; i < objects->loose->len; i++)
		if (!strcmp(array_data(Loose, objects->loose)[i].id.hex, id))
			return true;
	return objects->pack && pack_has(objects->pack, id);
}

static bool ask(Objects *objects, const char *id, ObjectType type, GBytes **content, GError **error)
{
	return batch_read(batch_suits(objects->ahead, id) ? objects->ahead : objects->aside, id,
			  type, content, error);
}

GBytes *objects_read(Objects *objects, const char *id, ObjectType type, GError **error)
{
	g_autoptr(GError) failure = NULL;
	GBytes *content = NULL;
	if (is_waiting(objects, id) && !objects_flush(objects, error))
		return NULL;
	if (!ask(objects, id, type, &content, &failure) &&
	    !(spares_restore(objects->repo) && ask(objects, id, type, &content, NULL)))
		error_set(
			error, ERROR_SYSTEM,
			"cannot read object %s of the notes: %s\n'git crucible fetch' brings back "
			"what a remote has; first remove any file that 'git fsck' calls corrupt",
			id, failure->message);
	else if (!content)
		error_set(
			error, ERROR_SYSTEM,
			"object %s is not a %s of at most %zu MiB; look at it with 'git cat-file'",
			id, object_type_names[type], LIMIT_OBJECT_BYTES / MIB);
	else
		objects->bytes_read += g_bytes_get_size(content);
	return content;
}

size_t objects_bytes_read(const Objects *objects)
{
	return objects->bytes_read;
}

/* Adds the loose objects from `first` on to the pack. */
static void pack_from(Objects *objects, guint first)
{
	if (!objects->pack)
		objects->pack = pack_new(objects->hash);
	for (guint i = first; i < objects->loose->len; i++)
		pack_add(objects->pack, &array_data(Loose, objects->loose)[i]);
}

bool objects_write(Objects *objects, ObjectType type, const GString *content, ObjectId *id,
		   GError **error)
{
	if (content->len > LIMIT_OBJECT_BYTES)
		return error_fail(error, ERROR_INPUT,
				  "a note would grow past %zu MiB; record fewer samples per commit",
				  LIMIT_OBJECT_BYTES / MIB);
	Loose loose = loose_new(objects->hash, type, content);
	*id = loose.id;
	g_array_append_val(objects->loose, loose);
	objects->waiting_bytes += content->len;
	if (objects->loose->len - objects->flushed > MOST_LOOSE ||
	    objects->waiting_bytes > MOST_LOOSE_BYTES || objects->pack || objects->retries) {
		pack_from(objects, objects->flushed);
		g_array_set_size(objects->loose, objects->flushed);
	}
	return !objects->pack || pack_size(objects->pack) <= MOST_PACK_BYTES ||
	       objects_flush(objects, error);
}

/* In this order: a gc that has ended by now has done all its harm. */
static bool is_in_danger(const Objects *objects)
{
	g_autofree char *gc = g_build_filename(objects->repo->common_dir, "gc.pid", NULL);
	struct stat status;
	bool danger = objects->loose->len && !stat(gc, &status) &&
		      time(NULL) - status.st_mtime < LONGEST_GC_SECONDS;
	array_each (Loose, loose, objects->loose) {
		g_autofree char *path = loose_path(loose->id.hex, objects->repo->objects_dir);
		danger = danger || !g_file_test(path, G_FILE_TEST_EXISTS);
	}
	return danger;
}

static void forget_writes(Objects *objects)
{
	g_clear_error(&objects->failure);
	g_clear_pointer(&objects->pack, pack_free);
	objects->flushed = g_array_set_size(objects->loose, 0)->len;
	objects->waiting_bytes = 0;
	g_ptr_array_set_size(objects->keeps, 0);
}

bool objects_abandon(Objects *objects)
{
	/* Those that still wait were never on disk. */
	g_array_set_size(objects->loose, objects->flushed);
	bool is_worth =
		(objects->failure || is_in_danger(objects)) && objects->retries < MOST_RESCUES;
	objects->retries = is_worth ? objects->retries + 1 : 0;
	forget_writes(objects);
	return is_worth;
}

bool objects_secure(Objects *objects, GError **error)
{
	bool safe = !is_in_danger(objects);
	for (int attempt = 1; !safe && attempt <= MOST_RESCUES; attempt++) {
		g_clear_error(&objects->failure);
		pack_from(objects, 0);
		safe = objects_flush(objects, attempt == MOST_RESCUES ? error : NULL);
	}
	forget_writes(objects);
	objects->retries = 0;
	spares_restore(objects->repo);
	return safe;
}

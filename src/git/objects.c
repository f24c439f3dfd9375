#include "git/objects.h"

#include <git2.h>
#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "git/pack.h"
#include "git/plumbing.h"

#define MOST_LOOSE 100 /* objects for one commit; the rest go into a pack */
#define MOST_RESCUES 5 /* `git prune` may also take the index that is being written */

typedef struct {
	ObjectType type;
	GString *content;
	ObjectId id;
} Loose;

struct Objects {
	size_t digits;
	git_odb *odb; /* or else: */
	Plumbing *plumbing;
	const char *directory, *common_dir;
	GArray *loose; /* Loose: written since objects_secure() */
	size_t bytes_read;
	size_t written; /* since the last commit */
	Pack *pack;     /* those that are not on disk yet, or NULL */
};

static const git_object_t types[] = { GIT_OBJECT_COMMIT, GIT_OBJECT_TREE, GIT_OBJECT_BLOB };

static const char *last_error(void)
{
	const git_error *last = git_error_last();
	return last ? last->message : "unknown error";
}

static void *start_library(void *unused)
{
	git_libgit2_init();
	return unused;
}

void objects_start_library(void)
{
	static GOnce once = G_ONCE_INIT;
	g_once(&once, start_library, NULL);
}

static void *warm_up(void *unused)
{
	objects_start_library();
	return unused;
}

GThread *objects_warm_up(void)
{
	return g_thread_new("libgit2", warm_up, NULL);
}

static void loose_clear(void *loose)
{
	g_string_free(((Loose *)loose)->content, TRUE);
}

Objects *objects_open(const Repo *repo, GError **error)
{
	Objects *objects = g_new0(Objects, 1);
	objects->loose = array_new(Loose);
	g_array_set_clear_func(objects->loose, loose_clear);
	objects->common_dir = repo->common_dir;
	objects->digits = repo->sha256 ? ID_DIGITS : GIT_OID_HEXSZ;
	objects->directory = repo->objects_dir;
	if (repo->sha256) {
		objects->plumbing = plumbing_new();
		return objects;
	}
	objects_start_library();
	git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
	/* zlib's checksum already covers what is read, and hashing it again doubles the time. */
	git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
	if (!git_odb_open(&objects->odb, repo->objects_dir))
		return objects;
	error_set(error, ERROR_SYSTEM, "cannot open '%s': %s", repo->objects_dir, last_error());
	objects_free(objects);
	return NULL;
}

void objects_free(Objects *objects)
{
	if (!objects)
		return;
	git_odb_free(objects->odb);
	plumbing_free(objects->plumbing);
	pack_free(objects->pack);
	g_array_unref(objects->loose);
	g_free(objects);
}

size_t objects_id_digits(const Objects *objects)
{
	return objects->digits;
}

static bool flush_pack(Objects *objects, GError **error)
{
	bool written = !objects->pack || pack_write(objects->pack, objects->directory, error);
	g_clear_pointer(&objects->pack, pack_free);
	return written;
}

/* As plumbing_read(). */
static bool library_read(git_odb *odb, const char *id, ObjectType type, GBytes **content,
			 GError **error)
{
	git_oid oid;
	git_odb_object *object;
	if (git_oid_fromstr(&oid, id) || git_odb_read(&object, odb, &oid))
		return error_fail(error, ERROR_SYSTEM, "%s", last_error());
	*content =
		g_bytes_new_with_free_func(git_odb_object_data(object), git_odb_object_size(object),
					   (GDestroyNotify)git_odb_object_free, object);
	if (git_odb_object_type(object) != types[type] ||
	    g_bytes_get_size(*content) > LIMIT_OBJECT_BYTES)
		g_clear_pointer(content, g_bytes_unref);
	return true;
}

GBytes *objects_read(Objects *objects, const char *id, ObjectType type, GError **error)
{
	g_autoptr(GError) failure = NULL;
	GBytes *content = NULL;
	if (objects->pack && pack_has(objects->pack, id) && !flush_pack(objects, error))
		return NULL;
	if (!(objects->odb ? library_read(objects->odb, id, type, &content, &failure)
			   : plumbing_read(objects->plumbing, id, type, &content, &failure)))
		error_set(error, ERROR_SYSTEM,
			  "cannot read object %s: %s\ncheck the repository with 'git fsck'; in a "
			  "partial clone, fetch the notes with '--refetch --no-filter'",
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

static bool library_write(git_odb *odb, ObjectType type, const GString *content, ObjectId *id,
			  GError **error)
{
	git_oid oid;
	if (git_odb_write(&oid, odb, content->str, content->len, types[type]))
		return error_fail(error, ERROR_SYSTEM, "%s", last_error());
	id_from_bytes(id, oid.id, GIT_OID_RAWSZ);
	return true;
}

bool objects_write(Objects *objects, ObjectType type, const GString *content, ObjectId *id,
		   GError **error)
{
	g_autoptr(GError) failure = NULL;
	if (content->len > LIMIT_OBJECT_BYTES)
		return error_fail(error, ERROR_INPUT,
				  "a note would grow past %zu MiB; record fewer samples per commit",
				  LIMIT_OBJECT_BYTES / MIB);
	objects->written = type == OBJECT_COMMIT ? 0 : objects->written + 1;
	if (objects->written > MOST_LOOSE) {
		objects->pack = objects->pack ? objects->pack : pack_new(objects->digits);
		pack_add(objects->pack, type, content, id);
		return true;
	}
	if (!flush_pack(objects, &failure) ||
	    !(objects->odb ? library_write(objects->odb, type, content, id, &failure)
			   : plumbing_write(objects->plumbing, type, content, id, &failure)))
		return error_fail(
			error, ERROR_SYSTEM,
			"cannot write to the repository: %s\ncheck its permissions and free space",
			failure->message);
	Loose loose = { type, g_string_new_len(content->str, (gssize)content->len), *id };
	g_array_append_val(objects->loose, loose);
	return true;
}

/* In this order: a gc that has ended by now has done all its harm. */
static bool is_in_danger(const Objects *objects)
{
	g_autofree char *gc = g_build_filename(objects->common_dir, "gc.pid", NULL);
	bool danger = objects->loose->len && g_file_test(gc, G_FILE_TEST_EXISTS);
	array_each (Loose, loose, objects->loose) {
		g_autofree char *path = g_strdup_printf("%s/%.2s/%s", objects->directory,
							loose->id.hex, loose->id.hex + 2);
		danger = danger || !g_file_test(path, G_FILE_TEST_EXISTS);
	}
	return danger;
}

bool objects_secure(Objects *objects, GError **error)
{
	bool safe = !is_in_danger(objects);
	for (int attempt = 1; !safe && attempt <= MOST_RESCUES; attempt++) {
		Pack *pack = pack_new(objects->digits);
		array_each (Loose, loose, objects->loose)
			pack_add(pack, loose->type, loose->content, &loose->id);
		safe = pack_write(pack, objects->directory, attempt == MOST_RESCUES ? error : NULL);
		pack_free(pack);
	}
	g_array_set_size(objects->loose, 0);
	return safe;
}

bool id_is_valid(const char *text)
{
	return text && text_is_hex(text, GIT_OID_HEXSZ) &&
	       (!text[GIT_OID_HEXSZ] || strlen(text) == ID_DIGITS);
}

void id_set(ObjectId *id, const char *hex)
{
	g_strlcpy(id->hex, hex, sizeof id->hex);
}

void id_from_bytes(ObjectId *id, const unsigned char *bytes, size_t count)
{
	static const char digits[] = "0123456789abcdef";
	for (size_t i = 0; i < count; i++) {
		id->hex[2 * i] = digits[bytes[i] >> 4];
		id->hex[2 * i + 1] = digits[bytes[i] & 15];
	}
	id->hex[2 * count] = '\0';
}

void id_append_bytes(GString *out, const ObjectId *id)
{
	for (const char *pair = id->hex; *pair; pair += 2)
		g_string_append_c(out, (char)(g_ascii_xdigit_value(pair[0]) * 16 +
					      g_ascii_xdigit_value(pair[1])));
}

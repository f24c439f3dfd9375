#include "git/objects.h"

#include <git2.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

struct Objects {
	git_odb *odb;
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

Objects *objects_open(const Repo *repo, GError **error)
{
	objects_start_library();
	git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
	/* zlib's checksum already covers what is read, and hashing it again doubles the time. */
	git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
	git_odb *odb;
	if (git_odb_open(&odb, repo->objects_dir)) {
		error_set(error, ERROR_SYSTEM, "cannot open '%s': %s", repo->objects_dir,
			  last_error());
		return NULL;
	}
	Objects *objects = g_new(Objects, 1);
	objects->odb = odb;
	return objects;
}

void objects_free(Objects *objects)
{
	if (objects)
		git_odb_free(objects->odb);
	g_free(objects);
}

GBytes *objects_read(Objects *objects, const char *id, ObjectType type, GError **error)
{
	git_oid oid;
	git_odb_object *object;
	if (git_oid_fromstr(&oid, id) || git_odb_read(&object, objects->odb, &oid)) {
		error_set(error, ERROR_SYSTEM,
			  "cannot read object %s: %s\ncheck the repository with 'git fsck'; in a "
			  "partial clone, fetch the notes with '--refetch --no-filter'",
			  id, last_error());
		return NULL;
	}
	g_autoptr(GBytes) bytes =
		g_bytes_new_with_free_func(git_odb_object_data(object), git_odb_object_size(object),
					   (GDestroyNotify)git_odb_object_free, object);
	if (git_odb_object_type(object) != types[type] ||
	    g_bytes_get_size(bytes) > LIMIT_OBJECT_BYTES) {
		error_set(
			error, ERROR_SYSTEM,
			"object %s is not a %s of at most %zu MiB; look at it with 'git cat-file'",
			id, git_object_type2string(types[type]), LIMIT_OBJECT_BYTES / MIB);
		return NULL;
	}
	return g_steal_pointer(&bytes);
}

bool objects_write(Objects *objects, ObjectType type, const GString *content, ObjectId *id,
		   GError **error)
{
	git_oid oid;
	if (content->len > LIMIT_OBJECT_BYTES)
		return error_fail(error, ERROR_INPUT,
				  "a note would grow past %zu MiB; record fewer samples per commit",
				  LIMIT_OBJECT_BYTES / MIB);
	if (git_odb_write(&oid, objects->odb, content->str, content->len, types[type]))
		return error_fail(error, ERROR_SYSTEM,
				  "cannot write to the repository: %s\ncheck its permissions and "
				  "free space",
				  last_error());
	id_from_bytes(id, oid.id);
	return true;
}

bool id_is_valid(const char *text)
{
	return text && text_is_hex(text, ID_DIGITS) && !text[ID_DIGITS];
}

void id_from_bytes(ObjectId *id, const unsigned char *bytes)
{
	git_oid oid;
	git_oid_fromraw(&oid, bytes);
	git_oid_tostr(id->hex, sizeof id->hex, &oid);
}

void id_append_bytes(GString *out, const ObjectId *id)
{
	git_oid oid;
	git_oid_fromstr(&oid, id->hex);
	g_string_append_len(out, (const char *)oid.id, ID_BYTES);
}

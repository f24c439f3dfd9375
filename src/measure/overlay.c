#include "measure/overlay.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/files.h"
#include "base/limits.h"

typedef struct {
	char *name;
	char *content; /* or the target of a link */
	gsize length;
	enum { PLAIN = 'f', EXECUTABLE = 'x', LINK = 'l' } kind;
} File;

struct Overlay {
	const GPtrArray *paths;
	GArray *files;
	size_t bytes;
	GChecksum *sum;
};

static void file_clear(void *data)
{
	g_free(((File *)data)->name);
	g_free(((File *)data)->content);
}

void overlay_free(Overlay *overlay)
{
	if (!overlay)
		return;
	g_array_unref(overlay->files);
	g_checksum_free(overlay->sum);
	g_free(overlay);
}

static bool count_bytes(Overlay *overlay, size_t bytes, const char *name, GError **error)
{
	overlay->bytes += bytes;
	return overlay->bytes <= LIMIT_OVERLAY_BYTES ||
	       error_fail(
		       error, ERROR_INPUT,
		       "the overlay passes %zu MiB at '%s'; keep large data outside the tree, and "
		       "name it in the command",
		       LIMIT_OVERLAY_BYTES / MIB, name);
}

static bool read_file(Overlay *overlay, const char *root, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(root, name, NULL);
	struct stat status;
	if (lstat(path, &status) || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
		return true;
	if (!count_bytes(overlay, (size_t)status.st_size, name, error))
		return false;
	File file = { .kind = S_ISLNK(status.st_mode)    ? LINK
			      : status.st_mode & S_IXUSR ? EXECUTABLE
							 : PLAIN };
	if (file.kind == LINK) {
		file.content = g_file_read_link(path, error);
		file.length = file.content ? strlen(file.content) : 0;
	} else {
		g_file_get_contents(path, &file.content, &file.length, error);
	}
	if (!file.content)
		return false;
	file.name = g_strdup(name);
	g_array_append_val(overlay->files, file);
	return true;
}

/* With "--exclude-standard" as `filter`, what git ignores is left out. */
static bool read_listed(Overlay *overlay, const Repo *repo, const char *path, const char *filter,
			GError **error)
{
	g_autoptr(GString) list = g_string_new("");
	g_autofree char *pathspec = g_strconcat(":(top,literal)", path, NULL);
	Process git = { .argv = GIT_ARGS("ls-files", "-z", "--full-name", "--cached", "--others",
					 filter, "--", pathspec),
			.out = sink_string(list) };
	if (!git_run(&git, error))
		return false;
	for (const char *name = list->str; name < list->str + list->len; name += strlen(name) + 1)
		if (!read_file(overlay, repo->work_tree, name, error))
			return false;
	return true;
}

static bool take_within_limit(void *content, const char *bytes, size_t length)
{
	return g_string_append_len(content, bytes, (gssize)length)->len <= LIMIT_OVERLAY_BYTES;
}

/*
 * `entry` is "S MODE ID STAGE" or "MODE TYPE ID", then a tab and the name. The file is converted
 * as a checkout would convert it.
 */
static bool read_blob(Overlay *overlay, const Repo *repo, const char *entry, GError **error)
{
	g_auto(GStrv) words = g_strsplit_set(entry, " \t", 4);
	unsigned long mode = strtoul(words[*entry == 'S'], NULL, 8);
	const char *name = entry + strcspn(entry, "\t") + 1;
	g_autofree char *path =
		g_build_filename(repo->work_tree ? repo->work_tree : "", name, NULL);
	if (!(S_ISREG(mode) || S_ISLNK(mode)) ||
	    (repo->work_tree && !lstat(path, &(struct stat){ 0 })))
		return true;
	g_autofree char *as = g_strconcat("--path=", name, NULL);
	g_autoptr(GString) content = g_string_new("");
	Process git = { .argv = GIT_ARGS("cat-file", "--filters", as, words[2]),
			.dir = repo->work_tree,
			.out = { take_within_limit, content } };
	if (!git_run(&git, error) || !count_bytes(overlay, content->len, name, error))
		return false;
	File file = { g_strdup(name), NULL, content->len,
		      S_ISLNK(mode)    ? LINK
		      : mode & S_IXUSR ? EXECUTABLE
				       : PLAIN };
	file.content = g_string_free(g_steal_pointer(&content), FALSE);
	g_array_append_val(overlay->files, file);
	return true;
}

/* What a sparse checkout leaves out, or in a bare repository all that HEAD has. */
static bool read_unchecked_out(Overlay *overlay, const Repo *repo, const char *path, GError **error)
{
	g_autoptr(GString) list = g_string_new("");
	g_autofree char *pathspec = g_strconcat(":(top,literal)", path, NULL);
	Process git = { .argv = repo->work_tree
					? GIT_ARGS("ls-files", "-z", "--full-name", "-t", "--stage",
						   "--", pathspec)
					: GIT_ARGS("ls-tree", "-z", "-r", "HEAD", "--", pathspec),
			.out = sink_string(list) };
	if (!git_run(&git, error))
		return false;
	for (const char *entry = list->str; entry < list->str + list->len;
	     entry += strlen(entry) + 1)
		if ((!repo->work_tree || *entry == 'S') && !read_blob(overlay, repo, entry, error))
			return false;
	return true;
}

static bool read_path(Overlay *overlay, const Repo *repo, const char *path, GError **error)
{
	if (!strcmp(path, "."))
		return error_fail(error, ERROR_INPUT,
				  "an overlay of the whole tree would make every commit the same; "
				  "name the files to copy");
	guint before = overlay->files->len;
	if (!read_unchecked_out(overlay, repo, path, error) ||
	    (repo->work_tree && !read_listed(overlay, repo, path, "--exclude-standard", error)))
		return false;
	/* A path that is ignored as a whole was named on purpose. */
	if (repo->work_tree && overlay->files->len == before &&
	    !read_listed(overlay, repo, path, "--deduplicate", error))
		return false;
	return overlay->files->len > before ||
	       error_fail(error, ERROR_INPUT,
			  "the overlay '%s' has no files in the work tree; give its path from the "
			  "repository's root",
			  path);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const File *)a)->name, ((const File *)b)->name);
}

Overlay *overlay_read(const Repo *repo, const GPtrArray *paths, GError **error)
{
	g_autoptr(Overlay) overlay = g_new(Overlay, 1);
	*overlay = (Overlay){ paths, array_new(File), 0, g_checksum_new(G_CHECKSUM_SHA256) };
	g_array_set_clear_func(overlay->files, file_clear);
	ptr_array_each (const char, path, paths)
		if (!read_path(overlay, repo, path, error))
			return NULL;
	g_array_sort(overlay->files, by_name);
	array_each (File, file, overlay->files) {
		g_autofree char *header =
			g_strdup_printf("%c %zu %s\n", file->kind, file->length, file->name);
		g_checksum_update(overlay->sum, (const guchar *)header, -1);
		g_checksum_update(overlay->sum, (const guchar *)file->content,
				  (gssize)file->length);
	}
	return g_steal_pointer(&overlay);
}

const char *overlay_digest(const Overlay *overlay)
{
	return g_checksum_get_string(overlay->sum);
}

/*
 * Clears the way to `name` and returns its path. A commit may have a file, or a link out of the
 * directory, where today's tree has a folder.
 */
static char *make_room(const char *dir, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);
	for (char *slash = path + strlen(dir) + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
		struct stat status;
		*slash = '\0';
		if ((lstat(path, &status) || !S_ISDIR(status.st_mode)) &&
		    !(files_remove(path, error) && files_make_directory(path, 0777, error)))
			return NULL;
	}
	return files_remove(path, error) ? g_steal_pointer(&path) : NULL;
}

static bool write_file(const File *file, const char *dir, GError **error)
{
	g_autofree char *path = make_room(dir, file->name, error);
	if (!path)
		return false;
	if (file->kind == LINK)
		return !symlink(file->content, path) || error_fail_errno(error, "create", path);
	return g_file_set_contents_full(path, file->content, (gssize)file->length,
					G_FILE_SET_CONTENTS_NONE,
					file->kind == EXECUTABLE ? 0777 : 0666, error);
}

bool overlay_apply(const Overlay *overlay, const char *dir, GError **error)
{
	ptr_array_each (const char, name, overlay->paths) {
		g_autofree char *path = make_room(dir, name, error);
		if (!path)
			return false;
	}
	array_each (File, file, overlay->files)
		if (!write_file(file, dir, error))
			return false;
	return true;
}

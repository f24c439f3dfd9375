#include "measure/matching.h"

#include <glob.h>
#include <string.h>

#include "base/containers.h"

static void collect_directory(const char *path, const struct stat *status, void *paths)
{
	if (S_ISDIR(status->st_mode))
		g_ptr_array_add(paths, g_strdup(path));
}

/* Goes on with `rest` from `path` and every directory below it. */
static void walk_below(const char *path, const char *rest, FileVisitor visit, void *data)
{
	g_autoptr(GPtrArray) dirs = ptr_array_owning(g_free);
	files_walk(path, collect_directory, dirs);
	ptr_array_each (const char, dir, dirs)
		matching_walk(dir, rest, visit, data);
}

void matching_walk(const char *dir, const char *pattern, FileVisitor visit, void *data)
{
	const char *deep = strstr(pattern, "**/");
	g_autoptr(GString) full = g_string_new("");
	for (const char *c = dir; *c; c++)
		g_string_append_printf(full, strchr("*?[{\\", *c) ? "\\%c" : "%c", *c);
	g_string_append_len(g_string_append_c(full, '/'), pattern, deep ? deep - pattern : -1);
	glob_t found;
	/* The mark, a slash, makes a link to a directory lead into it. */
	if (glob(full->str, GLOB_BRACE | GLOB_MARK, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (deep)
			walk_below(found.gl_pathv[i], deep + strlen("**/"), visit, data);
		else
			files_walk(found.gl_pathv[i], visit, data);
	}
	globfree(&found);
}

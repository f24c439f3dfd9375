#include "measure/matching.h"

#include <glob.h>
#include <stdint.h>
#include <string.h>

#include "base/containers.h"

typedef struct {
	FileVisitor visit;
	void *data;
	GHashTable *tried; /* each directory, with what was left of the pattern there */
} Walk;

typedef struct {
	const Walk *walk;
	const char *rest;
	GPtrArray *dirs;
} Descent;

static void walk_from(const Walk *walk, const char *dir, const char *pattern);

/* Several "**" lead to one directory in very many ways. */
static void collect_directory(const char *path, const struct stat *status, void *data)
{
	const Descent *descent = data;
	if (S_ISDIR(status->st_mode) &&
	    g_hash_table_add(descent->walk->tried,
			     g_strdup_printf("%ju:%ju:%s", (uintmax_t)status->st_dev,
					     (uintmax_t)status->st_ino, descent->rest)))
		g_ptr_array_add(descent->dirs, g_strdup(path));
}

/* Goes on with `rest` from `path` and every directory below it. */
static void walk_below(const Walk *walk, const char *path, const char *rest)
{
	g_autoptr(GPtrArray) dirs = ptr_array_owning(g_free);
	files_walk(path, collect_directory, &(Descent){ walk, rest, dirs });
	ptr_array_each (const char, dir, dirs)
		walk_from(walk, dir, rest);
}

static void walk_from(const Walk *walk, const char *dir, const char *pattern)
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
			walk_below(walk, found.gl_pathv[i], deep + strlen("**/"));
		else
			files_walk(found.gl_pathv[i], walk->visit, walk->data);
	}
	globfree(&found);
}

void matching_walk(const char *dir, const char *pattern, FileVisitor visit, void *data)
{
	g_autoptr(GHashTable) tried = string_table_owning(NULL);
	walk_from(&(Walk){ visit, data, tried }, dir, pattern);
}

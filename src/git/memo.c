#include "git/memo.h"

#include <string.h>

#include "base/containers.h"

/* The file is a checksum, and then by turns a key and its value. */
#define CHECKSUM G_CHECKSUM_MD5

/* NULL if the repository can have no such file. */
static char *memo_path(const Repo *repo, const char *name)
{
	if (repo->shallow || g_getenv("GIT_GRAFT_FILE"))
		return NULL;
	g_autofree char *grafts = g_build_filename(repo->common_dir, "info", "grafts", NULL);
	return g_file_test(grafts, G_FILE_TEST_EXISTS)
		       ? NULL
		       : g_build_filename(repo->state_dir, name, NULL);
}

GHashTable *memo_recall(const Repo *repo, const char *name)
{
	GHashTable *table = string_table_owning(g_free);
	g_autofree char *path = memo_path(repo, name);
	g_autofree char *text = path ? files_read(path) : NULL;
	char *body = text ? strchr(text, '\n') : NULL;
	g_autofree char *sum = body ? g_compute_checksum_for_string(CHECKSUM, ++body, -1) : NULL;
	if (!sum || !g_str_has_prefix(text, sum))
		return table;
	for (char *key; (key = strsep(&body, "\n")) && body;)
		g_hash_table_insert(table, g_strdup(key), g_strdup(strsep(&body, "\n")));
	return table;
}

void memo_keep(const Repo *repo, const char *name, GHashTable *table)
{
	g_autofree char *path = memo_path(repo, name);
	if (!path || !files_make_directory(repo->state_dir, 0777, NULL))
		return;
	g_autoptr(GString) text = g_string_new("");
	GHashTableIter iter;
	void *key, *value;
	for (g_hash_table_iter_init(&iter, table); g_hash_table_iter_next(&iter, &key, &value);)
		g_string_append_printf(text, "%s\n%s\n", (char *)key, (char *)value);
	g_autofree char *sum = g_compute_checksum_for_string(CHECKSUM, text->str, -1);
	files_write(path, g_string_prepend(g_string_prepend_c(text, '\n'), sum)->str, NULL);
}

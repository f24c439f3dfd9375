#include "git/sketch.h"

#include <string.h>
#include <zlib.h>

#include "base/limits.h"

#define MOST_SAMPLED 32
#define HASH_DIGITS 8

/* A later commit of the same squash may well have touched up the other lines. */
#define KEPT_SHARE 0.75

static bool take_some(void *diff, const char *bytes, size_t length)
{
	return g_string_append_len(diff, bytes, (gssize)length)->len < MOST_DIFF_BYTES;
}

static guint32 hash(guint32 seed, const char *text)
{
	return (guint32)crc32_z(seed, (const Bytef *)text, strlen(text));
}

static void add_lines(GHashTable *lines, char *diff)
{
	guint32 file = 0;
	const char *blob = "";
	bool in_hunks = false;
	for (char *line; (line = strsep(&diff, "\n"));) {
		if (g_str_has_prefix(line, "diff --git ")) {
			file = hash(0, line);
			in_hunks = false;
		} else if (g_str_has_prefix(line, "index ")) {
			blob = line + strcspn(line, ".");
		} else if (g_str_has_prefix(line, "Binary files ")) {
			g_hash_table_add(lines, GUINT_TO_POINTER(hash(file, blob)));
		} else if (in_hunks && (*line == '+' || *line == '-')) {
			g_strstrip(line + 1);
			g_hash_table_add(lines, GUINT_TO_POINTER(hash(file, line)));
		}
		in_hunks |= *line == '@';
	}
}

GHashTable *sketch_lines(const char *commits)
{
	GHashTable *lines = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) diff = g_string_new("");
	Process git = { .argv = GIT_ARGS("--no-replace-objects", "-c", "core.quotePath=true",
					 "diff-tree", "--stdin", "-U0", "--full-index",
					 "--diff-merges=first-parent"),
			.input = commits,
			.out = { take_some, diff } };
	if (git_run(&git, NULL))
		add_lines(lines, diff->str);
	return lines;
}

static int ascending(const void *a, const void *b)
{
	return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
	       (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

char *sketch_make(GHashTable *lines)
{
	g_autoptr(GList) hashes = g_list_sort(g_hash_table_get_keys(lines), ascending);
	GString *sketch = g_string_new("");
	int count = 0;
	for (const GList *each = hashes; each && count < MOST_SAMPLED; each = each->next, count++)
		g_string_append_printf(sketch, "%0*x", HASH_DIGITS, GPOINTER_TO_UINT(each->data));
	return g_string_free(sketch, FALSE);
}

static void *sampled(const char *sketch, size_t which)
{
	g_autofree char *digits = g_strndup(sketch + which * HASH_DIGITS, HASH_DIGITS);
	return GUINT_TO_POINTER(g_ascii_strtoull(digits, NULL, 16));
}

bool sketch_take(const char *sketch, GHashTable *lines)
{
	size_t count = strlen(sketch) / HASH_DIGITS, kept = 0;
	for (size_t i = 0; i < count; i++)
		kept += g_hash_table_contains(lines, sampled(sketch, i));
	if (!count || (double)kept < KEPT_SHARE * (double)count)
		return false;
	for (size_t i = 0; i < count; i++)
		g_hash_table_remove(lines, sampled(sketch, i));
	return true;
}

#include "git/reach.h"

#include <string.h>

#include "base/containers.h"
#include "git/history.h"
#include "git/memo.h"

/* The memo has the tips under TIPS, and for each commit whether they reach it. */
#define MEMO "reach"
#define TIPS "tips"
#define REACHED "reached"

/* `from` and `but` are ids between spaces. */
static GPtrArray *list_between(const char *from, const char *but, GError **error)
{
	g_autoptr(GString) excluded = g_string_new(*but ? " " : "");
	g_string_replace(g_string_append(excluded, but), " ", " ^", 0);
	g_autofree char *input = g_strconcat(from, excluded->str, NULL);
	return history_list(GIT_ARGS("--missing=allow-any", "--stdin"),
			    g_strdelimit(input, " ", '\n'), error);
}

static bool forget_between(GHashTable *known, const char *from, const char *but)
{
	g_autoptr(GPtrArray) commits = *from ? list_between(from, but, NULL) : NULL;
	for (guint i = 0; commits && i < commits->len; i++)
		g_hash_table_remove(known, commits->pdata[i]);
	return commits != NULL;
}

/* Whether they had moved. What only the old tips reach, or only the new, is forgotten. */
static bool move_tips(GHashTable *known, const char *tips)
{
	const char *old = g_hash_table_lookup(known, TIPS);
	if (!g_strcmp0(old, tips))
		return false;
	if (!old || !forget_between(known, old, tips) || !forget_between(known, tips, old))
		g_hash_table_remove_all(known);
	g_hash_table_insert(known, g_strdup(TIPS), g_strdup(tips));
	return true;
}

static char *join(const GPtrArray *ids)
{
	return g_strchomp(g_strdelimit(history_input(ids), "\n", ' '));
}

static void mark(GHashTable *known, const GPtrArray *commits, const char *state)
{
	ptr_array_each (const char, commit, commits)
		g_hash_table_insert(known, g_strdup(commit), g_strdup(state));
}

static bool learn(GHashTable *known, const GPtrArray *commits, const char *tips, GError **error)
{
	g_autoptr(GPtrArray) present = history_present(commits, error);
	if (!present)
		return false;
	g_autofree char *from = join(present);
	g_autoptr(GPtrArray) elsewhere =
		*from ? list_between(from, tips, error) : g_ptr_array_new();
	if (!elsewhere)
		return false;
	mark(known, commits, "");
	mark(known, present, REACHED);
	ptr_array_each (const char, commit, elsewhere)
		if (g_hash_table_contains(known, commit))
			g_hash_table_insert(known, g_strdup(commit), g_strdup(""));
	return true;
}

GHashTable *reach_find(const Repo *repo, const GPtrArray *tips, const GPtrArray *commits,
		       GError **error)
{
	g_autoptr(GHashTable) known = memo_recall(repo, MEMO);
	g_autofree char *joined = join(tips);
	bool moved = move_tips(known, joined);
	g_autoptr(GPtrArray) unknown = g_ptr_array_new();
	ptr_array_each (char, commit, commits)
		if (!g_hash_table_contains(known, commit))
			g_ptr_array_add(unknown, commit);
	if (unknown->len && !learn(known, unknown, joined, error))
		return NULL;
	if (moved || unknown->len)
		memo_keep(repo, MEMO, known);
	GHashTable *reached = string_table_new(NULL);
	ptr_array_each (char, commit, commits)
		if (!strcmp(g_hash_table_lookup(known, commit), REACHED))
			g_hash_table_add(reached, commit);
	return reached;
}

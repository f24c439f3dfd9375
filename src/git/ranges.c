#include "git/ranges.h"

#include <string.h>

#include "base/containers.h"
#include "git/history.h"
#include "git/memo.h"

/* From "BASE..TIP" to ids between spaces. */
#define MEMO "ranges"

static char *range_name(void *const *pair)
{
	return g_strconcat(pair[0], "..", pair[1], NULL);
}

/* Adds the ranges of `ends` to `known`. False after an error. */
static bool work_out(GHashTable *known, const GPtrArray *ends, GError **error)
{
	g_autoptr(History) history = history_span(ends, error);
	if (!history)
		return false;
	for (guint i = 0; i < ends->len; i += 2) {
		int base = history_node(history, ends->pdata[i]);
		int tip = history_node(history, ends->pdata[i + 1]);
		if (base == NO_NODE || tip == NO_NODE)
			continue;
		g_autoptr(GArray) nodes = graph_range(history->graph, base, tip);
		GString *ids = g_string_new("");
		array_each (int, node, nodes)
			g_string_append(ids->len ? g_string_append_c(ids, ' ') : ids,
					history_id(history, *node));
		g_hash_table_insert(known, range_name(ends->pdata + i), g_string_free(ids, FALSE));
	}
	return true;
}

/*
 * Of the ranges in `known`, forgets those of `ends` whose commits git has since pruned. Returns the
 * ends that are left to be worked out.
 */
static GPtrArray *find_unknown(GHashTable *known, const GPtrArray *ends, GError **error)
{
	g_autoptr(GPtrArray) present = history_present(ends, error);
	if (!present)
		return NULL;
	g_autoptr(GHashTable) here = string_table_new(NULL);
	ptr_array_each (char, commit, present)
		g_hash_table_add(here, commit);
	GPtrArray *unknown = g_ptr_array_new();
	for (void **pair = ends->pdata; pair < ends->pdata + ends->len; pair += 2) {
		g_autofree char *name = range_name(pair);
		if (!g_hash_table_contains(here, pair[0]) ||
		    !g_hash_table_contains(here, pair[1])) {
			g_hash_table_remove(known, name);
		} else if (!g_hash_table_contains(known, name)) {
			g_ptr_array_add(unknown, pair[0]);
			g_ptr_array_add(unknown, pair[1]);
		}
	}
	return unknown;
}

GPtrArray *ranges_list(const Repo *repo, const GPtrArray *ends, GError **error)
{
	g_autoptr(GHashTable) known =
		ends->len ? memo_recall(repo, MEMO) : string_table_owning(g_free);
	bool has_file = g_hash_table_size(known);
	g_autoptr(GPtrArray) unknown =
		has_file ? find_unknown(known, ends, error) : g_ptr_array_ref((GPtrArray *)ends);
	if (!unknown || (unknown->len && !work_out(known, unknown, error)))
		return NULL;
	if (unknown->len)
		memo_keep(repo, MEMO, known);
	GPtrArray *ranges = ptr_array_owning(g_strfreev);
	for (guint i = 0; i < ends->len; i += 2) {
		g_autofree char *name = range_name(ends->pdata + i);
		const char *ids = g_hash_table_lookup(known, name);
		g_ptr_array_add(ranges, g_strsplit(ids ? ids : "", " ", -1));
	}
	return ranges;
}

#include "hunt/line.h"

#include "base/containers.h"

/* Appends the ancestors of `node` that are not yet `seen`, and itself. */
static void bring(const Graph *graph, int node, bool *seen, GArray *brought)
{
	guint at = brought->len;
	seen[node] = true;
	g_array_append_val(brought, node);
	for (; at < brought->len; at++) {
		int child = array_data(int, brought)[at];
		for (int i = 0; i < graph_parent_count(graph, child); i++) {
			int parent = graph_parent(graph, child, i);
			if (parent != NO_NODE && !seen[parent]) {
				seen[parent] = true;
				g_array_append_val(brought, parent);
			}
		}
	}
}

Line *line_new(const Graph *graph, const Evidence *evidence, int base, int tip, bool first_parent)
{
	GArray *path = graph_path(graph, base, tip);
	Line *line = g_new(Line, 1);
	line->last = (int)path->len - 1;
	line->nodes = (int *)(void *)g_array_free(path, FALSE);
	line->brought = array_new(int);
	line->brought_until = g_new0(int, line->last + 1);
	line->weight = g_new0(double, line->last + 1);
	line->branches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	g_autofree bool *seen = graph_ancestors(graph, base);
	for (int position = 1; position <= line->last; position++) {
		if (first_parent)
			g_array_append_val(line->brought, line->nodes[position]);
		else
			bring(graph, line->nodes[position], seen, line->brought);
		line->brought_until[position] = (int)line->brought->len;
		line->weight[position] = line->weight[position - 1];
		for (int i = line->brought_until[position - 1]; i < (int)line->brought->len; i++)
			line->weight[position] +=
				evidence->nodes[array_data(int, line->brought)[i]].prior;
	}
	return line;
}

void line_free(Line *line)
{
	g_free(line->nodes);
	g_array_unref(line->brought);
	g_free(line->brought_until);
	g_free(line->weight);
	g_hash_table_unref(line->branches);
	g_free(line);
}

bool line_brings(const Line *line, int position, int node)
{
	for (int i = line->brought_until[position - 1]; i < line->brought_until[position]; i++)
		if (array_data(int, line->brought)[i] == node)
			return true;
	return false;
}

const GPtrArray *line_branches(Line *line, const Graph *graph, const Evidence *evidence,
			       int position)
{
	GPtrArray *branches = g_hash_table_lookup(line->branches, GINT_TO_POINTER(position));
	if (branches)
		return branches;
	branches = ptr_array_owning(line_free);
	g_hash_table_insert(line->branches, GINT_TO_POINTER(position), branches);
	int merge = line->nodes[position], before = line->nodes[position - 1];
	bool brings_more = line->brought_until[position] - line->brought_until[position - 1] > 1;
	for (int i = 0; brings_more && i < graph_parent_count(graph, merge); i++) {
		int tip = graph_parent(graph, merge, i);
		/* Unrelated history has no fork to measure against, and counts as the merge's. */
		int fork = tip == NO_NODE ? NO_NODE : graph_merge_base(graph, before, tip);
		if (fork != NO_NODE && fork != tip)
			g_ptr_array_add(branches, line_new(graph, evidence, fork, tip, false));
	}
	return branches;
}

#include "base/graph.h"

#include "base/containers.h"

Graph *graph_new(void)
{
	Graph *graph = g_new(Graph, 1);
	*graph = (Graph){ .starts = array_new(int), .parents = array_new(int) };
	g_array_set_size(graph->starts, 1);
	return graph;
}

void graph_free(Graph *graph)
{
	if (!graph)
		return;
	g_array_unref(graph->starts);
	g_array_unref(graph->parents);
	g_free(graph);
}

void graph_add(Graph *graph, const int *parents, int count)
{
	g_array_append_vals(graph->parents, parents, (guint)count);
	int end = (int)graph->parents->len;
	g_array_append_val(graph->starts, end);
	graph->count++;
}

int graph_parent_count(const Graph *graph, int node)
{
	const int *starts = array_data(int, graph->starts);
	return starts[node + 1] - starts[node];
}

int graph_parent(const Graph *graph, int node, int which)
{
	if (which >= graph_parent_count(graph, node))
		return NO_NODE;
	return array_data(int, graph->parents)[array_data(int, graph->starts)[node] + which];
}

bool *graph_ancestors(const Graph *graph, int node)
{
	bool *set = g_new0(bool, graph->count);
	if (node == NO_NODE)
		return set;
	set[node] = true;
	for (; node < graph->count; node++)
		for (int i = 0; set[node] && i < graph_parent_count(graph, node); i++)
			if (graph_parent(graph, node, i) != NO_NODE)
				set[graph_parent(graph, node, i)] = true;
	return set;
}

GArray *graph_range(const Graph *graph, int base, int tip)
{
	enum { UNSEEN, REACHED, OLD };
	GArray *range = array_new(int);
	if (tip == NO_NODE || tip == base)
		return range;
	g_autofree guint8 *marks = g_new0(guint8, graph->count);
	marks[tip] = REACHED;
	if (base != NO_NODE)
		marks[base] = OLD;
	/* It ends once all that is left to see is old. */
	for (int node = base == NO_NODE ? tip : MIN(base, tip), waiting = 1; waiting; node++) {
		if (marks[node] == REACHED) {
			g_array_append_val(range, node);
			waiting--;
		}
		for (int i = 0; marks[node] && i < graph_parent_count(graph, node); i++) {
			int parent = graph_parent(graph, node, i);
			if (parent == NO_NODE || marks[parent] >= marks[node])
				continue;
			waiting += (marks[node] == REACHED) - (marks[parent] == REACHED);
			marks[parent] = marks[node];
		}
	}
	return range;
}

int graph_merge_base(const Graph *graph, int a, int b)
{
	g_autofree bool *of_a = graph_ancestors(graph, a);
	g_autofree bool *of_b = graph_ancestors(graph, b);
	for (int node = 0; node < graph->count; node++)
		if (of_a[node] && of_b[node])
			return node;
	return NO_NODE;
}

GArray *graph_path(const Graph *graph, int base, int tip)
{
	/* For each node from tip to base, how many steps lead to base, and by which parent. */
	g_autofree int *steps = g_new0(int, base - tip + 1);
	g_autofree int *via = g_new0(int, base - tip + 1);
	steps[base - tip] = 1;
	for (int node = base - 1; node >= tip; node--) {
		for (int i = 0; !steps[node - tip] && i < graph_parent_count(graph, node); i++) {
			int parent = graph_parent(graph, node, i);
			if (parent != NO_NODE && parent <= base && steps[parent - tip]) {
				steps[node - tip] = steps[parent - tip] + 1;
				via[node - tip] = parent;
			}
		}
	}
	GArray *path = g_array_set_size(array_new(int), (guint)steps[0]);
	for (int i = steps[0] - 1, node = tip; i >= 0; i--, node = via[node - tip])
		array_data(int, path)[i] = node;
	return path;
}

static bool leads_to(const int *closest, int from, int to)
{
	while (from != NO_NODE && from < to)
		from = closest[from];
	return from == to;
}

int *graph_closest_marked(const Graph *graph, const bool *marked)
{
	int *closest = g_new(int, graph->count);
	for (int node = graph->count - 1; node >= 0; node--) {
		int best = NO_NODE;
		for (int i = 0; i < graph_parent_count(graph, node); i++) {
			int parent = graph_parent(graph, node, i);
			int found = parent == NO_NODE || marked[parent] ? parent : closest[parent];
			if (best == NO_NODE || leads_to(closest, found, best))
				best = found;
		}
		closest[node] = best;
	}
	return closest;
}

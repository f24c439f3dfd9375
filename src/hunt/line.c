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

bool inquiry_end_is_broken(const Inquiry *inquiry)
{
	const Line *line = inquiry->line;
	return evidence_broken(inquiry->evidence, line->nodes[0]) ||
	       evidence_broken(inquiry->evidence, line->nodes[line->last]);
}

Difference inquiry_difference(const Inquiry *inquiry, int from, int to)
{
	const int *nodes = inquiry->line->nodes;
	return evidence_difference(inquiry->evidence, nodes[to], nodes[from]);
}

int inquiry_next_end(const Inquiry *inquiry)
{
	const Line *line = inquiry->line;
	if (inquiry->rules->paired)
		return line->last;
	const GArray *readings = inquiry->evidence->readings;
	int good = line->nodes[0], bad = line->nodes[line->last];
	/* Only the current series of turns counts: older runs saw another state of the machine. */
	int turns = 0, lead = 0;
	for (int i = (int)readings->len - 1; i >= 0; i--, turns++) {
		int node = array_data(Reading, readings)[i].node;
		if (node != good && node != bad)
			break;
		lead += node == bad ? 1 : -1;
	}
	if (lead)
		return lead > 0 ? 0 : line->last;
	return turns % 4 ? 0 : line->last;
}

void finding_sample_ends(Finding *finding, const Inquiry *inquiry)
{
	finding->state = inquiry_end_is_broken(inquiry) ? HUNT_FAILED : HUNT_RUNNING;
	finding->next = inquiry_next_end(inquiry);
	g_array_append_val(finding->windows, ((Window){ 0, inquiry->line->last, NAN }));
}

void finding_init(Finding *finding, const Criterion *criterion)
{
	*finding = (Finding){ .batch = SMALLEST_BATCH,
			      .steps_left = NAN,
			      .gradual = NAN,
			      .good = NAN,
			      .bad = NAN,
			      .noise = NAN,
			      .hiding = NAN,
			      .confidence = 1,
			      .criterion = *criterion,
			      .steps = array_new(Step),
			      .windows = array_new(Window),
			      .levels = array_new(Level) };
}

void finding_release(Finding *finding)
{
	g_array_unref(finding->steps);
	g_array_unref(finding->windows);
	g_array_unref(finding->levels);
}

/*
 * Ancestry, without git: nodes are numbered so that every child comes before its parents.
 * A node set is an array of one bool per node, which the caller frees.
 */
#ifndef CRUCIBLE_BASE_GRAPH_H
#define CRUCIBLE_BASE_GRAPH_H

#include <glib.h>
#include <stdbool.h>

#define NO_NODE (-1)

typedef struct {
	int count;
	GArray *starts;  /* int: where each node's parents begin in `parents`, and a last end */
	GArray *parents; /* int: NO_NODE for a parent outside the graph */
} Graph;

Graph *graph_new(void);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* Appends the next node. Its parents, first parent first, must have higher numbers. */
void graph_add(Graph *graph, const int *parents, int count);

int graph_parent_count(const Graph *graph, int node);

/* NO_NODE if the node has no such parent in the graph. */
int graph_parent(const Graph *graph, int node, int which);

/* The set of `node` and its ancestors. */
bool *graph_ancestors(const Graph *graph, int node);

/* The nodes of `base..tip`, newest first. `base` may be NO_NODE. */
GArray *graph_range(const Graph *graph, int base, int tip);

/* A common ancestor that no other descends from, or NO_NODE. */
int graph_merge_base(const Graph *graph, int a, int b);

/* The path from `base` to its descendant `tip`, both included, keeping to first parents if it can.
 */
GArray *graph_path(const Graph *graph, int base, int tip);

/*
 * For each node, its closest proper ancestor in the set `marked`, or NO_NODE. The first parent's
 * side wins unless another side's candidate descends from it. The caller frees the array.
 */
int *graph_closest_marked(const Graph *graph, const bool *marked);

#endif

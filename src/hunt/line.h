/*
 * A hunt searches one straight line of commits at a time. When the change lands on a merge, each
 * merged branch becomes a line of its own. Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_LINE_H
#define CRUCIBLE_HUNT_LINE_H

#include "hunt/evidence.h"

#define NO_POSITION (-1)

/* Positions run from 0, the line's good end, to `last`, its bad end. */
typedef struct {
	int last;
	int *nodes;           /* by position */
	GArray *brought;      /* int: the nodes that each position adds to history, in order */
	int *brought_until;   /* by position: where its nodes end in `brought` */
	double *weight;       /* by position: the priors of all nodes brought up to there */
	GHashTable *branches; /* position to a GPtrArray of Line */
} Line;

Line *line_new(const Graph *graph, const Evidence *evidence, int base, int tip, bool first_parent);
void line_free(Line *line);

/* Whether `position` is where the node enters the line's history. */
bool line_brings(const Line *line, int position, int node);

/* The lines of the branches merged at `position`, borrowed. Empty if it is no merge. */
const GPtrArray *line_branches(Line *line, const Graph *graph, const Evidence *evidence,
			       int position);

#endif

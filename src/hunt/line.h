/*
 * A hunt searches one straight line of commits at a time. When the change lands on a merge, each
 * merged branch becomes a line of its own. Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_LINE_H
#define CRUCIBLE_HUNT_LINE_H

#include "hunt/evidence.h"
#include "stats/sequential.h"

#define NO_POSITION (-1)

/* Paired runs that are asked for at once. */
#define SMALLEST_BATCH 4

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

/* What a search is asked about. */
typedef struct {
	const Line *line;
	const Evidence *evidence;
	const HuntRules *rules;
	bool automatic; /* the threshold is still to be worked out */
	bool noisy;
	double build_cost; /* in runs */
} Inquiry;

bool inquiry_end_is_broken(const Inquiry *inquiry);

/* The paired runs of the two positions: the value at `to` less that at `from`. */
Difference inquiry_difference(const Inquiry *inquiry, int from, int to);

/*
 * The end to run when the two are being compared: they take turns, in the order ABBA. If paired, it
 * is the bad end.
 */
int inquiry_next_end(const Inquiry *inquiry);

/* A wrong-way change between `position` and the one before it. */
typedef struct {
	int position;
	double before, after, confidence, margin;
} Step;

/* The positions after `from`, up to `to`, which may hold a culprit that is not yet named. */
typedef struct {
	int from, to;
	double probability; /* NaN if there is none */
} Window;

/* A search's own estimate at a position. Without one, the value measured there stands. */
typedef struct {
	int position;
	double value;
	Verdict verdict;
} Level;

/* What the search of one line has come to. */
typedef struct {
	HuntState state;
	HuntPhase phase;
	int next; /* a position, while running */
	int against, batch;
	double steps_left, gradual;
	bool ends_differ;
	double good, bad;
	double margin;                    /* of their difference */
	double noise, hiding, confidence; /* as in HuntStatus */
	Criterion criterion;
	GArray *steps;   /* Step, oldest first */
	GArray *windows; /* Window */
	GArray *levels;  /* Level */
} Finding;

void finding_init(Finding *finding, const Criterion *criterion);
void finding_release(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_release)

/* Suspects the whole line, and asks for a run of one end, or fails if one is broken. */
void finding_sample_ends(Finding *finding, const Inquiry *inquiry);

#endif

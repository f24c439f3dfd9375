/*
 * The search of a suspect range: evidence in, next step out. It does no I/O, and does not know
 * what its numbers measure. Commits are nodes of a Graph.
 *
 * Call hunt_decide(), measure the node that it asks for, report the outcome, and repeat until the
 * state is no longer HUNT_RUNNING. The answer depends on the evidence and the costs alone, so a
 * hunt is resumed by reporting its evidence again, in the same order.
 */
#ifndef CRUCIBLE_HUNT_HUNT_H
#define CRUCIBLE_HUNT_HUNT_H

#include "base/graph.h"
#include "stats/criterion.h"
#include "stats/verdict.h"

/* With no threshold, a culprit is a commit that made this share of the whole change. */
#define AUTOMATIC_SHARE 0.2

/* If runs are paired, a change may count from this share of the threshold. */
#define PAIRED_SHARE 0.5

#define DEFAULT_CONFIDENCE 0.97

typedef enum { STRATEGY_ADAPTIVE, STRATEGY_CLASSIC } Strategy;

/* In the order of the enum, NULL-terminated. */
extern const char *const strategy_names[];

typedef struct {
	Criterion criterion;
	bool automatic;    /* no threshold was given: any real difference is hunted */
	bool first_parent; /* merges are not looked into */
	bool exact;        /* one run of a commit is enough; otherwise the hunt finds that out */
	Strategy strategy;
	double confidence; /* between 0.5 and 1, or 0 for the default */
	bool thorough;     /* goes on until no threshold's worth can be hiding */
	/*
	 * A run is of two commits, and gives only their difference. The good end then counts as 0,
	 * and the threshold, an amount, is the change to be found: PAIRED_SHARE of it may count.
	 */
	bool paired;
} HuntRules;

/* One run of one commit. */
typedef struct {
	int node;
	double value; /* finite, or INFINITY for a run that timed out */
	int sitting;  /* from 1, rising each time that the hunt is taken up again */
} Reading;

/* All the runs so far of `node` against another commit. */
typedef struct {
	int node, against;
	double value;    /* that at `node` less that at `against` */
	double variance; /* not 0 */
	int runs;
} Difference;

typedef struct {
	int node;
	double before, after; /* the difference is its own change; `after` is INFINITY for a hang */
	double confidence;
	double margin; /* half the width of the 95% interval of its change; 0 if exact */
} Culprit;

typedef struct {
	int node;
	double probability; /* that it is a culprit; NaN if the evidence gives none */
} Suspect;

typedef struct {
	int node;
	double value; /* the best estimate; NaN if it was skipped, INFINITY if it hung */
	Verdict verdict;
	int runs; /* 0 if it was skipped, or a stored value stood in */
} Probe;

typedef enum { PHASE_SAMPLING, PHASE_NARROWING, PHASE_CONFIRMING } HuntPhase;

/* In the order of the enum, NULL-terminated. */
extern const char *const hunt_phase_names[];

typedef struct {
	HuntState state; /* running, found, no-change, gradual or failed */
	HuntPhase phase;
	int next;            /* the node to run once, while running */
	int against;         /* if paired: the node to run it against, */
	int batch;           /* and how often before deciding again */
	double gradual;      /* the probability that the ends differ with no culprit; or NaN */
	double steps_left;   /* an estimate of the runs to come; NaN if there is none */
	bool ends_differ;    /* surely, the wrong way, and by enough to hunt */
	double good, bad;    /* the values at the ends; NaN until known */
	Criterion criterion; /* as applied, with an automatic threshold worked out */
	bool noisy;          /* repeats of a commit have disagreed */
	double noise;        /* the deviation of one run, as a share of its value; or NaN */
	double hiding;       /* the largest worsening that one further commit could hold; or NaN */
	double confidence;   /* in the final state; NaN while running */
	GArray *culprits;    /* Culprit, oldest first */
	GArray *suspects;    /* Suspect, likeliest and then newest first: where the rest may lie */
	GArray *probes;      /* Probe, oldest first */
} HuntStatus;

typedef struct Hunt Hunt;

/*
 * `good` must be a proper ancestor of `bad`. The graph, which must outlive the hunt, should reach
 * down to where each branch merged in the range forked.
 */
Hunt *hunt_new(const Graph *graph, int good, int bad, const HuntRules *rules);
void hunt_free(Hunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hunt, hunt_free)

void hunt_observe(Hunt *hunt, Reading reading);

/*
 * Replaces what was said before of the same two nodes, in either order. It counts when both lie on
 * one line of history.
 */
void hunt_observe_difference(Hunt *hunt, Difference difference);

/* The mean cost of a build and of a run. Figures that are not known yet (0, NaN) are ignored. */
void hunt_set_costs(Hunt *hunt, double build_seconds, double run_seconds);

/* Whether the node can be run without a build. A reading implies that it can. */
void hunt_set_built(Hunt *hunt, int node, bool built);

/* The node cannot be built or run. */
void hunt_skip(Hunt *hunt, int node);

/*
 * A value stored before this hunt. Such values stand in for runs only if those of the ends
 * reproduce, and no commit is blamed on a level that this hunt has not seen for itself.
 */
void hunt_suggest(Hunt *hunt, int node, double value);

/* The node probably changes nothing, so the search leans away from it. Never proof. */
void hunt_doubt(Hunt *hunt, int node);

/* Valid until the next call on this hunt. */
const HuntStatus *hunt_decide(Hunt *hunt);

/*
 * Up to `count` nodes of an exact number to run side by side, in place of the one that the latest
 * decision asks for. The caller frees the array.
 */
GArray *hunt_spread(const Hunt *hunt, int count);

/* Whether the hunt may well ask for the node again, so that its build is worth keeping. */
bool hunt_may_revisit(const Hunt *hunt, int node);

#endif

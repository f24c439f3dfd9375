/* All that a hunt has been told. Private to src/hunt. */
#ifndef CRUCIBLE_HUNT_EVIDENCE_H
#define CRUCIBLE_HUNT_EVIDENCE_H

#include "hunt/hunt.h"

typedef struct {
	GArray *values;         /* double: the finite readings of its latest sitting, or NULL */
	double median;          /* of `values` */
	double stored;          /* NaN: none */
	double prior;           /* how likely a suspect it is, beside 1 for an ordinary commit */
	int sitting;            /* of its latest reading */
	int runs;               /* finite readings, of all sittings */
	double lowest, highest; /* of those */
	bool failed, hung, built;
	bool stalled; /* its latest run timed out */
	int compared; /* its runs in all Differences */
} NodeEvidence;

typedef struct {
	int count;
	NodeEvidence *nodes;
	GArray *readings;    /* Reading: the finite ones, in order */
	GArray *differences; /* Difference */
	int sitting;         /* the latest */
	/* The bad end times out, so the question is which commit began to hang. */
	bool hang;
	bool trusts_stored; /* the stored values have earned trust */
} Evidence;

void evidence_init(Evidence *evidence, int count);
void evidence_release(Evidence *evidence);
void evidence_add(Evidence *evidence, Reading reading);
void evidence_add_difference(Evidence *evidence, Difference difference);

/* The difference of `node` less `against`. Its `runs` are 0 if there is none. */
Difference evidence_difference(const Evidence *evidence, int node, int against);

/*
 * The node's value, taken as exact, or NaN if it has none. In a hunt for a hang it is 1 for a
 * commit that hangs and 0 for one that finishes.
 */
double evidence_value(const Evidence *evidence, int node);

/* Whether the node cannot be run again, whatever it gave before. */
bool evidence_broken(const Evidence *evidence, int node);

/* Whether the node has no value and cannot be given one. */
bool evidence_unusable(const Evidence *evidence, int node);

/*
 * Whether the node's value was measured in the latest sitting, or lies within `tolerance` of one
 * that was, so that a changed toolchain cannot account for it.
 */
bool evidence_is_current(const Evidence *evidence, int node, double tolerance);

#endif

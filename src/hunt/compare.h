/* Whether one commit is worse than another, from runs of the two taken in turn. No I/O. */
#ifndef CRUCIBLE_HUNT_COMPARE_H
#define CRUCIBLE_HUNT_COMPARE_H

#include "stats/criterion.h"

typedef enum { CHANGE_UNSURE, CHANGE_SAME, CHANGE_WORSE, CHANGE_BETTER } ChangeVerdict;

/* In the order of the enum, NULL-terminated. */
extern const char *const change_verdict_names[];

typedef struct {
	ChangeVerdict verdict;
	double base, head; /* NaN without pairs */
	double low, high;  /* the interval of head - base; infinite while the pairs are too few */
} Comparison;

/*
 * `base[i]` and `head[i]` are finite and come from one round, run in random order. Call it after
 * every round until it is sure: the confidence holds for all those looks together, and for
 * `series_count` series at once. If `exact`, one pair decides.
 *
 * Worse and better are sure of the direction, and estimated at a threshold's worth; worse may also
 * be a crossing of the limit. Same is surely less than a threshold's worth either way. A threshold
 * of 0 stands for a change too small to matter beside the noise.
 */
Comparison compare_pairs(const double *base, const double *head, int pairs,
			 const Criterion *criterion, bool exact, double confidence,
			 int series_count);

#endif

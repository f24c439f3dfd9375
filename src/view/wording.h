/* Phrases that every front end uses. The caller frees those that are not const. */
#ifndef CRUCIBLE_VIEW_WORDING_H
#define CRUCIBLE_VIEW_WORDING_H

#include "view/regressions.h"

/* Its value, and a rating's interval. */
char *measurement_describe(const Measurement *measurement);

/* Its tags in brackets, then its subject. */
char *commit_describe(const Commit *commit);

/* "abc..def": the suspect range, wider or not. */
char *move_describe_range(const Move *move);

/* "open" or "resolved", as its group is. */
const char *regression_state(const Regression *regression);

/* "culprit", "suspect" or "". */
const char *range_row_role(const RangeRow *row);

/* A culprit's own change. */
char *blame_describe(const Blame *blame, const char *unit);

/*
 * What follows that: its margin, or else its share of `whole`, which is the change from end to end
 * or NaN; and its confidence. It may be "".
 */
char *blame_qualify(const Blame *blame, const char *unit, double whole);

typedef enum { STRESS_NONE, STRESS_SUBJECT, STRESS_BAD } Stress;

typedef struct {
	const char *label;
	char *text;
	Stress stress;
} Fact;

/*
 * The Facts of a regression, from its series to the team's decision. The commits are those of its
 * two ends. `reason` is as from move_reason(), and may be NULL.
 */
GArray *regression_facts(const Regression *regression, const Commit *baseline,
			 const Commit *detected, const char *reason);

#endif

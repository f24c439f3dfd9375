/* What a range of commits did to one series on one platform. */
#ifndef CRUCIBLE_VIEW_EFFECT_H
#define CRUCIBLE_VIEW_EFFECT_H

#include "git/commit.h"
#include "git/pin.h"
#include "view/trend.h"

/* In the order in which a reviewer is told. */
typedef enum {
	OUTCOME_REGRESSED,
	OUTCOME_SUSPECTED, /* past the threshold, but it may be noise */
	OUTCOME_RESOLVED,
	OUTCOME_IMPROVED,
	OUTCOME_UNMEASURED,
	OUTCOME_STEADY,
	OUTCOME_KINDS
} Outcome;

/* In the order of the enum, NULL-terminated. */
extern const char *const outcome_names[];

typedef struct {
	Blame blame; /* in the effect's unit */
	const Regression *regression;
	const Commit *commit;
	Pin pin;
} Blamed;

typedef struct {
	Move move;           /* from base to head; a value that is not known is NaN */
	double margin;       /* half the 95% interval of the change; NaN if that is not known */
	bool exact;          /* it has no noise */
	bool rating;         /* its values are an engine's, from an arbitrary zero */
	const char *machine; /* that measured the head, or NULL */
	Outcome outcome;
	const char *remark;     /* a phrase of ours, or NULL */
	GPtrArray *regressions; /* the leads that are recorded for the range, open ones first */
	GArray *culprits;       /* Blamed */
} Effect;

/* It is unmeasured until effect_compare(). The two commits are borrowed. */
Effect *effect_new(const Series *series, const char *base, const char *head);
void effect_free(Effect *effect);

/*
 * Takes values, margin and direction from the two ends, either of which may be NULL, and the
 * criterion from `policy`. The outcome is what those alone suggest.
 */
bool effect_compare(Effect *effect, const Measurement *base, const Measurement *head,
		    const Config *policy, Store *store, GError **error);

/* Whether any of its `regressions` is open. */
bool effect_has_open_record(const Effect *effect);

/* Whether the outcome could be noise, so that effect_weigh() has a say. */
bool effect_needs_history(const Effect *effect);

/* Judges the move by how the series behaved in `earlier`, which begins at the base. */
void effect_weigh(Effect *effect, const Trend *earlier);

/* For sorting pointers to effects: by outcome, then the largest relative change first. */
int effects_worst_first(const void *a, const void *b);

#endif

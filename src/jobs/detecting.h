/* From a new value and the history under it, to a regression in the notes. */
#ifndef CRUCIBLE_JOBS_DETECTING_H
#define CRUCIBLE_JOBS_DETECTING_H

#include "jobs/session.h"
#include "notes/ledger.h"
#include "view/trend.h"

/* What a new value means. */
typedef struct {
	Move move;           /* its commits are interned; the baseline's is NULL if there is none */
	bool recipe_changed; /* the baseline has no comparable value, so its own is NaN */
	Detection detection;
	/* It is past its limit and worse still. That is raised once, whatever the threshold. */
	bool beyond_limit;
	const char *regression; /* interned: the id of the one that covers it, or NULL */
	bool is_new;
	/* The step or creep that it bears out, if that is not `move`; else its commits are NULL. */
	Move earlier;
	const char *continues; /* as in a Shift: that one covers it for as long as it is open */
} Assessment;

/* The values that a new one needs before it, however far back they lie. */
#define FEWEST_EARLIER 20

/*
 * Finds the baseline of the value that `assessment->move` holds, and judges the move as if both
 * values were exact.
 */
void assessment_make(Assessment *assessment, const Measured *measured, const int *baselines);

/* Judges so again, after either of its values has changed. */
void assessment_revise(Assessment *assessment);

/* Replaces that judgement, unless the move crosses the limit. */
void assessment_overrule(Assessment *assessment, Detection detection);

/*
 * Sets `regression` if the move is one that the notes already hold. `*ledger` is loaded if it is
 * needed and NULL.
 */
bool assessment_look_up(Assessment *assessment, Store *store, Ledger **ledger, GError **error);

/*
 * Sets `regression`, if it is unset, to one that was detected at this very commit: its hunt's
 * probes have since become a closer baseline.
 */
bool assessment_recall(Assessment *assessment, Store *store, Ledger **ledger, GError **error);

/* Whether it calls for a regression that the notes lack. */
bool assessment_is_news(const Assessment *assessment);

/* Adds the regression to the store. */
void assessment_raise(Assessment *assessment, Store *store);

/* The same for any move. Returns the regression's id, interned. */
const char *move_raise(const Move *move, Store *store);

/* assessment_look_up() for a shift, whose step may be recorded on a branch that it merges. */
bool shift_look_up(Shift *shift, Store *store, Ledger **ledger, GError **error);

#endif

/* From a new value and the history under it, to a regression in the notes. */
#ifndef CRUCIBLE_JOBS_DETECTING_H
#define CRUCIBLE_JOBS_DETECTING_H

#include "detect/detect.h"
#include "jobs/session.h"
#include "notes/ledger.h"
#include "notes/measured.h"

/* What a new value means. */
typedef struct {
	Move move;           /* its commits are interned; the baseline's is NULL if there is none */
	bool recipe_changed; /* the baseline has no comparable value, so its own is NaN */
	Detection detection;
	/* It is past its limit and worse still. That is raised once, whatever the threshold. */
	bool beyond_limit;
	const char *regression; /* interned: the id of the one that covers it, or NULL */
	bool is_new;
} Assessment;

/* Finds the baseline of the value that `assessment->move` holds, and judges it. */
void assessment_make(Assessment *assessment, const Measured *measured, const int *baselines,
		     bool exact);

/* Judges again, after either of its values has changed. */
void assessment_revise(Assessment *assessment, const Measured *measured, const int *baselines,
		       bool exact);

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

#endif

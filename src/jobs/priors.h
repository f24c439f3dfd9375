/* What a hunt can be told before it measures: stored values, and commits that are unlikely
 * suspects. */
#ifndef CRUCIBLE_JOBS_PRIORS_H
#define CRUCIBLE_JOBS_PRIORS_H

#include "git/history.h"
#include "hunt/hunt.h"
#include "jobs/runner.h"

typedef struct {
	const History *history;
	GArray *stored;      /* Quantity by node; NaN if there is none */
	bool *doubted;       /* by node */
	GHashTable *outputs; /* the digest of a build's outputs to one more than its node */
} Priors;

/* Reads the notes as they stand, and which commits of `good..bad` touch the experiment's `path`. */
bool priors_load(Priors *priors, const Session *session, const Subject *subject,
		 const History *history, const char *good, const char *bad, GError **error);
void priors_release(Priors *priors);

/* The stored values are not to be trusted. */
void priors_forget_values(Priors *priors);

/* Tells a new hunt. */
void priors_apply(const Priors *priors, Hunt *hunt, const char *unit);

/* If an ancestor or a descendant built the same outputs, doubts the commits between the two. */
void priors_note_build(Priors *priors, Hunt *hunt, int node, const Build *build);

#endif

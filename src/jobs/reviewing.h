/* What a review needs: its range, the base's config, and what the notes lack. */
#ifndef CRUCIBLE_JOBS_REVIEWING_H
#define CRUCIBLE_JOBS_REVIEWING_H

#include "jobs/runner.h"
#include "publish/ci.h"
#include "view/review.h"

typedef struct {
	ReviewQuery query;
	Config *policy;  /* the query's, owned */
	GError *failure; /* of the first build or run that failed in reviewing_run() */
} Reviewing;

void reviewing_release(Reviewing *reviewing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reviewing, reviewing_release)

/*
 * Fills in the query's ends and policy. `range` is "BASE..HEAD", "BASE", or NULL for the CI job's
 * request, or else for what HEAD adds to the main branch. With `deepen`, the commits that it
 * needs are fetched.
 */
bool reviewing_begin(Reviewing *reviewing, Session *session, const char *range, const Ci *ci,
		     bool deepen, GError **error);

/*
 * Measures the ends that lack a value, and records and hunts the regressions that the policy finds.
 * The session's config gives the recipes.
 */
bool reviewing_run(Reviewing *reviewing, Runner *runner, GError **error);

/* Fetches or pushes the notes. A failure, as with a fork's read-only remote, is a warning. */
void reviewing_share(Session *session, bool push);

#endif

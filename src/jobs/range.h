/* The two ends of a hunt: checking them, and finding a good one. */
#ifndef CRUCIBLE_JOBS_RANGE_H
#define CRUCIBLE_JOBS_RANGE_H

#include "git/history.h"
#include "jobs/runner.h"

/*
 * The history that a hunt needs, for which a shallow clone is deepened. Unless `good` is a proper
 * ancestor of `bad`, says what is wrong.
 */
History *range_load(Repo *repo, const char *good, const char *bad, GError **error);

/*
 * Steps back from `bad` along first parents, by tags and doubling distances, until the number was
 * better. If it never surely was, gives the commit that came nearest, or if the budget runs out the
 * one that was next. The result is interned.
 */
const char *range_seek_good(Runner *runner, Subject *subject, const char *bad, double confidence,
			    Budget budget, GError **error);

#endif

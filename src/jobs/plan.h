/* What `watch` has to do: the hunts and measurements that are due on the tracked branches. */
#ifndef CRUCIBLE_JOBS_PLAN_H
#define CRUCIBLE_JOBS_PLAN_H

#include "base/limits.h"
#include "jobs/queue.h"
#include "jobs/session.h"

typedef struct {
	const char *branches; /* the folder of refs that holds them, such as "refs/heads/" */
	bool backfill;
	bool retry; /* what failed through no fault of its commit is queued again */
	int slots;  /* of tags and backfill, so many wait at a time */
} PlanRequest;

/*
 * Queues what is due and has not been tried, and withdraws what it queued before and is no longer
 * due. The session needs its config. It is an error if no branch is tracked.
 */
bool plan_apply(Session *session, const PlanRequest *request, GError **error);

#endif

/* The one process of a repository that runs the queue, with a child for each busy slot. */
#ifndef CRUCIBLE_JOBS_WORKER_H
#define CRUCIBLE_JOBS_WORKER_H

#include "git/repo.h"

/* What follows `git crucible` to be that process. */
#define WORKER_COMMAND "work"
#define WORKER_QUIET "--background" /* and for one that no person has started */

/* `setting`, or else `crucible.jobs`, or else `usual`; 0 with an error if it makes no sense. */
int worker_slots(Repo *repo, const char *setting, int usual, GError **error);

/*
 * Empties the queue, unless another worker is at it. If interrupted, or unable to record how a job
 * ended, it leaves its jobs queued.
 */
bool worker_run(Repo *repo, GError **error);

/* Starts a worker that outlives us, and that leaves at once if it is not needed. */
bool worker_summon(const Repo *repo, GError **error);

bool worker_is_running(const Repo *repo);

/* Starts a command of ours to outlive us, and gives it a moment to finish. */
bool worker_detach(const Repo *repo, const char *const *command, int milliseconds, GError **error);

#endif

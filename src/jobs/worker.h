/* The one background process of a repository that does what the hooks have queued. */
#ifndef CRUCIBLE_JOBS_WORKER_H
#define CRUCIBLE_JOBS_WORKER_H

#include "git/repo.h"

/* In the user's own git config: whether the worker may play engine games. */
#define WORKER_GAMES_KEY "crucible.hookgames"

/* Queues a commit of this worktree to be measured, but not hunted. */
bool worker_queue_commit(const Repo *repo, const char *commit, GError **error);

/* Queues each of `commits` to take over what it can, from `earlier` among others. */
bool worker_queue_rewrite(const Repo *repo, const GPtrArray *commits, const GPtrArray *earlier,
			  GError **error);

/*
 * Empties the queue, unless another worker is at it, and posts what it finds to the bulletin.
 * Changes the process's directory and environment.
 */
void worker_run(const Repo *repo);

bool worker_is_running(const Repo *repo);

#endif

/* Keeps old builds, logs and games within their disk budgets. It never touches the notes. */
#ifndef CRUCIBLE_JOBS_TIDYING_H
#define CRUCIBLE_JOBS_TIDYING_H

#include "base/limits.h"
#include "git/repo.h"

typedef struct {
	int count;
	double bytes;
} Freed;

typedef struct {
	Freed builds, jobs, games;
} Tidied;

typedef enum {
	TIDY_TO_BUDGET,
	TIDY_BUILDS, /* also every build of this repository that is not in use */
	TIDY_ALL,    /* also every finished job, and all games */
} TidyDepth;

/* The builds of all repositories share one budget, and those of one that is gone are freed. */
bool tidying_run(Repo *repo, TidyDepth depth, Tidied *tidied, GError **error);

/* To the budget, unless that was done lately. */
void tidying_now_and_then(Repo *repo);

#endif

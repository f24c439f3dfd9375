/* Which of this clone's jobs hunt what. */
#ifndef CRUCIBLE_JOBS_QUARRY_H
#define CRUCIBLE_JOBS_QUARRY_H

#include "jobs/job.h"
#include "notes/ledger.h"

/* The id of the regression that a job was told to hunt, or NULL. */
const char *job_quarry(const Job *job);

/* Whether the job hunts the regression's group, or was to. */
bool job_hunts(const Job *job, const Regression *regression);

/* The first such job that is running or queued, or NULL. `jobs` is as from jobs_list(). */
const Job *jobs_find_hunter(const GPtrArray *jobs, const Regression *regression);

/* Whether the job hunts, or was to, and the notes have no word of that hunt. */
bool job_is_unrecorded_hunt(const Job *job, const Ledger *ledger);

#endif

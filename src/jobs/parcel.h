/* What a worker is sent so that it needs no shared file system: a recipe, an overlay and commits.
 */
#ifndef CRUCIBLE_JOBS_PARCEL_H
#define CRUCIBLE_JOBS_PARCEL_H

#include "base/limits.h"
#include "jobs/runner.h"

/* Both ends must speak the same. */
#define PARCEL_VERSION 2

/* A line of either side, with the version. */
cJSON *parcel_new(void);

/* How such a line begins. */
#define PARCEL_OPENING "{\"crucible\":"

/*
 * The first line. A worker that is not `away` works in this repository. Unless `pulse` is 0, it
 * writes an empty line every so many seconds.
 */
cJSON *parcel_greeting(const Repo *repo, bool away, double pulse);

/* A copy of `task`, with whatever the worker needs for it and is not in `has`, which gains that. */
cJSON *parcel_pack(const Session *session, const Subject *subject, const cJSON *task, bool away,
		   GHashTable *has, GError **error);

/*
 * Stores what came, and gives the subject that the task is about. `configs` and `subjects`, by key,
 * keep those of earlier parcels. Fails if it would not be measured here as it is there.
 */
Subject *parcel_unpack(Runner *runner, const cJSON *parcel, GPtrArray *configs,
		       GHashTable *subjects, GError **error);

#endif

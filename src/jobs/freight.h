/*
 * What a worker gets of the repository with each commit: its files and its parents', the commits
 * and trees of its history, and their tags. A build's `git describe` or `git log` then prints there
 * what it does here.
 */
#ifndef CRUCIBLE_JOBS_FREIGHT_H
#define CRUCIBLE_JOBS_FREIGHT_H

#include "base/json.h"
#include "base/limits.h"
#include "jobs/session.h"

/* Fills `freight` with what is not in `has`, which gains that under keys that are no ids. */
bool freight_pack(cJSON *freight, const Session *session, const char *commit, GHashTable *has,
		  GError **error);

/* The worker's side. */
bool freight_store(const cJSON *freight, const Repo *repo, GError **error);

#endif

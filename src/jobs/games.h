/* The games played in this clone, as PGN: one file for each sitting, local and disposable. */
#ifndef CRUCIBLE_JOBS_GAMES_H
#define CRUCIBLE_JOBS_GAMES_H

#include "jobs/exporting.h"

#define GAMES_FOLDER "games"

/* A new file to append the series' games to, or -1. */
int games_open(const Repo *repo, const char *series);

/* Those of the series that `names` selects, oldest first. Counts them in `*count`. */
bool games_export(const Repo *repo, const char *const *names, LineSink sink, void *data,
		  size_t *count, GError **error);

#endif

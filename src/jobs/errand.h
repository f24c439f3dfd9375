/* A short command of ours, run for a dashboard so that it has that command's checks and words. */
#ifndef CRUCIBLE_JOBS_ERRAND_H
#define CRUCIBLE_JOBS_ERRAND_H

#include "base/error.h"

/*
 * Runs what follows "git crucible" to its end, whatever happens to us, and gives what it printed,
 * for the caller to free. If it fails, its message is the error's.
 */
char *errand_run(const char *const *command, GError **error);

#endif

/* The parts of `show` that are about a regression and a job. */
#ifndef CRUCIBLE_CLI_SHOW_H
#define CRUCIBLE_CLI_SHOW_H

#include "cli/cli.h"

bool show_regression(Cli *cli, const char *name, GError **error);

/* With `following`, prints its log as it grows, and returns when the job has ended. */
bool show_job(Cli *cli, const char *id, bool following, GError **error);

#endif

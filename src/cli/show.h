/* The part of `show` that is about a regression. */
#ifndef CRUCIBLE_CLI_SHOW_H
#define CRUCIBLE_CLI_SHOW_H

#include "cli/cli.h"

bool show_regression(Cli *cli, const char *name, GError **error);

#endif

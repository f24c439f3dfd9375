/* Executors: each takes one sample from a commit that has been built. */
#ifndef CRUCIBLE_MEASURE_EXECUTOR_H
#define CRUCIBLE_MEASURE_EXECUTOR_H

#include "config/recipe.h"
#include "measure/site.h"

/* Fails with ERROR_RUN or ERROR_TIMEOUT where the commit is at fault. */
bool executor_sample(const Summary *summary, const Site *site, Quantity *sample, GError **error);

/* The summary's `run`, with its timeout. */
Command executor_command(const Summary *summary);

/* Whether this machine can run the summary's executor at all; the error says what to do. */
bool executor_check(const Summary *summary, GError **error);

/* Whether a second sample would be the same as the first. */
bool executor_is_exact(const Summary *summary);

/* Whether other work on the machine may change its samples. */
bool executor_needs_quiet(const Summary *summary);

/*
 * A child's peak memory includes that of the process it was forked from, and its instructions can
 * only be counted from before it starts. So these samples are taken by a fresh, small copy of this
 * program: `git-crucible --meter rss|instructions REPORT ARG...`. This is its main().
 */
#define METER_FLAG "--meter"
int meter_main(char **args);

#endif

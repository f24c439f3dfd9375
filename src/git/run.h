/* Running the `git` program. */
#ifndef CRUCIBLE_GIT_RUN_H
#define CRUCIBLE_GIT_RUN_H

#include "base/process.h"

/* The arguments of a git command, without "git". */
#define GIT_ARGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/*
 * Runs git with `process->argv` as its arguments. Unless a sink stopped it, any status but 0 is
 * an error that quotes what git said. Output goes to `process->out`, or else into that.
 */
bool git_run(const Process *process, GError **error);

/* For commands that list commits: into a pipe, git would otherwise write each by itself. */
char **git_unflushed_environment(void);

/* For commands that must not go to a partial clone's remote for each object that it lacks. */
char **git_local_environment(void);

/* What git said as it failed, trimmed in place, or `fallback` if that was nothing. */
const char *git_reason(char *said, const char *fallback);

/* git_run(), returning the output less its trailing space. `input` may be NULL. */
char *git_output(const char *const *args, const char *input, GError **error);

/* The same, as lines. The array owns them. */
GPtrArray *git_lines(const char *const *args, const char *input, GError **error);
GPtrArray *git_split_lines(const char *text);

#endif

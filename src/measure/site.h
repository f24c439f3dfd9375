/* Where the user's commands run. */
#ifndef CRUCIBLE_MEASURE_SITE_H
#define CRUCIBLE_MEASURE_SITE_H

#include "git/repo.h"

/* Set for the user's commands, to the commit being measured. */
#define COMMIT_VARIABLE "CRUCIBLE_COMMIT"

/* The variables that configure webhooks begin so. */
#define WEBHOOK_VARIABLES "CRUCIBLE_WEBHOOK_"

typedef struct {
	const char *dir;
	char **env;
	Sink log;        /* gets each command and all that it prints */
	GString *caveat; /* an executor sets it if its sample may not be what the user meant */
} Site;

/*
 * Our environment, less what would tie a command to the user's repository or let two builds share
 * their output, and less our tokens and webhooks. `commit` may be NULL.
 */
char **site_environment(const Repo *repo, const char *dir, const char *commit);

/* The same for our own calls, with those and the user's `git -c` settings, as credentials. */
char **site_git_environment(const Repo *repo, const char *dir);

typedef struct {
	const char *text;           /* for `sh -c` */
	const char *const *wrapper; /* arguments to put before `sh`, or NULL */
	double timeout;
	GString *out, *err; /* if set, get the last LIMIT_OUTPUT_BYTES or more of each stream */
	ErrorCode on_failure, on_timeout;
} Command;

/* Runs a command in a process group that does not outlive it. Any status but 0 is an error. */
bool site_run(const Site *site, const Command *command, ProcessResult *result, GError **error);

void site_log(const Site *site, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif

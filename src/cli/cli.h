/* What every command has: its arguments, its session and somewhere to print. */
#ifndef CRUCIBLE_CLI_CLI_H
#define CRUCIBLE_CLI_CLI_H

#include "cli/output.h"
#include "cli/progress.h"
#include "jobs/queue.h"

typedef enum { EXIT_DONE, EXIT_NEGATIVE, EXIT_USAGE, EXIT_BROKEN } ExitStatus;

typedef struct Cli Cli;

typedef struct {
	const char *name;
	const char *synopsis; /* what follows the name */
	const char *purpose;
	/* Returns false with an error, or with none after printing its help. */
	bool (*run)(Cli *cli, GError **error);
} Subcommand;

struct Cli {
	const Subcommand *command;
	char **args;           /* after cli_parse(), those that are not options */
	char **given;          /* the command and its arguments, as they were */
	GOptionEntry *options; /* after cli_parse(), for their names and kinds alone */
	char *queued_as;       /* the job that a worker has started this command to be, or NULL */
	bool json;
	Session session;
	Output out;
	Progress progress;
	ExitStatus status; /* for a command that succeeds */
	/* For its job, interned, or NULL: what came of it, and why it failed if it gives no error.
	 */
	const char *outcome, *trouble;
};

/* Runs a command on the arguments that follow its name, prints any error, and gives the status. */
int cli_run(const Subcommand *command, char **args);

/* A row of an option table. Strings are taken as bytes, whatever the locale, and need g_free(). */
#define OPTION_FLAG(name, letter, target, help)                                                    \
	{                                                                                          \
		name, letter, 0, G_OPTION_ARG_NONE, target, help, NULL                             \
	}
#define OPTION_STRING(name, letter, target, argument, help)                                        \
	{                                                                                          \
		name, letter, 0, G_OPTION_ARG_FILENAME, target, help, argument                     \
	}

typedef struct {
	const GOptionEntry *options; /* ends with a zeroed row; --json and -h are added */
	const GOptionEntry *more;    /* a second table, or NULL */
	void *data;                  /* for callbacks */
	int fewest, most;            /* arguments; `most` -1: any number */
	bool needs_config;
} Syntax;

/* Parses the options, then opens the session. For -h, prints the help and returns false. */
bool cli_parse(Cli *cli, const Syntax *syntax, GError **error);

/*
 * Make the command mean the same later: the option, such as "--rev", or the argument with that
 * index gets the value `fixed`. One that was not given is added.
 */
void cli_pin_option(Cli *cli, const char *option, const char *fixed);
void cli_pin_argument(Cli *cli, int index, const char *fixed);

/* From here on the command is a job, which others can follow and cancel, and Ctrl-C is deferred. */
bool cli_begin_job(Cli *cli, GError **error);
void cli_end_job(Cli *cli, const GError *error);

/* Queues the command in place of running it, and prints the job. */
bool cli_queue(Cli *cli, Priority priority, GError **error);

#define OPTION_DETACH(target)                                                                      \
	OPTION_FLAG("detach", 0, target, "queue it for a background worker, and return")

/* One line, or the JSON document. */
void cli_print_job(Cli *cli, const Job *job);

/* The commit that `revision` names, or HEAD if that is NULL. The result is interned. */
const char *cli_resolve(const Cli *cli, const char *revision, GError **error);

/* Whether `reason`, which may be NULL, is fit to store. */
bool cli_check_reason(const char *reason, GError **error);

#define EMPTY_NOTICE                                                                               \
	"this clone has no notes yet; 'git crucible fetch' brings the team's, and 'git crucible "  \
	"run' or 'git crucible add' makes the first"

#define SHALLOW_WARNING                                                                            \
	"this clone is shallow, so its history is cut and earlier measurements are out of sight; " \
	"'git fetch --unshallow' gets the rest"

bool cmd_add(Cli *cli, GError **error);
bool cmd_annotate(Cli *cli, GError **error);
bool cmd_webhook(Cli *cli, GError **error);
bool cmd_bisect(Cli *cli, GError **error);
bool cmd_cancel(Cli *cli, GError **error);
bool cmd_compare(Cli *cli, GError **error);
bool cmd_detect(Cli *cli, GError **error);
bool cmd_doctor(Cli *cli, GError **error);
bool cmd_export(Cli *cli, GError **error);
bool cmd_fetch(Cli *cli, GError **error);
bool cmd_gc(Cli *cli, GError **error);
bool cmd_hook(Cli *cli, GError **error);
bool cmd_import(Cli *cli, GError **error);
bool cmd_init(Cli *cli, GError **error);
bool cmd_jobs(Cli *cli, GError **error);
bool cmd_log(Cli *cli, GError **error);
bool cmd_push(Cli *cli, GError **error);
bool cmd_regressions(Cli *cli, GError **error);
bool cmd_reopen(Cli *cli, GError **error);
bool cmd_report(Cli *cli, GError **error);
bool cmd_resolve(Cli *cli, GError **error);
bool cmd_retract(Cli *cli, GError **error);
bool cmd_retry(Cli *cli, GError **error);
bool cmd_run(Cli *cli, GError **error);
bool cmd_serve(Cli *cli, GError **error);
bool cmd_show(Cli *cli, GError **error);
bool cmd_sync(Cli *cli, GError **error);
bool cmd_tui(Cli *cli, GError **error);
bool cmd_watch(Cli *cli, GError **error);
bool cmd_work(Cli *cli, GError **error);

#endif

/* git crucible: notices when a number gets worse, and finds the commit that did it. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/cli.h"
#include "measure/executor.h"

#define VERSION "0.3.0"

static const Subcommand commands[] = {
	{ "init", "[SERIES] [OPTION...]", "write a .crucible; with a recipe's flags, a working one",
	  cmd_init },
	{ "run", "[EXPERIMENT|SERIES...] [OPTION...]",
	  "measure a commit, detect regressions and hunt them", cmd_run },
	{ "bisect", "[SERIES|REGRESSION] [OPTION...]", "find the commits that made a number worse",
	  cmd_bisect },
	{ "compare", "BASE [HEAD] [OPTION...]", "measure two commits in turn, and give a verdict",
	  cmd_compare },
	{ "add", "SERIES VALUE... [OPTION...]", "record numbers that were measured elsewhere",
	  cmd_add },
	{ "log", "[SERIES...] [OPTION...]", "show how numbers moved over history", cmd_log },
	{ "show", "[REV|REGRESSION|JOB] [OPTION...]", "show one commit, regression or job in full",
	  cmd_show },
	{ "regressions", "[OPTION...]", "list the regressions on HEAD and the tracked branches",
	  cmd_regressions },
	{ "resolve", "REGRESSION... [OPTION...]", "close a regression, as fixed or accepted",
	  cmd_resolve },
	{ "reopen", "REGRESSION... [OPTION...]", "open a resolved regression again", cmd_reopen },
	{ "retract", "SERIES [OPTION...]", "withdraw a commit's measurement", cmd_retract },
	{ "tui", "[OPTION...]", "open the dashboard in this terminal", cmd_tui },
	{ "annotate", "[BASE..HEAD] [OPTION...]", "report what a range did, for a code review",
	  cmd_annotate },
	{ "webhook", "test|flush [NAME] [OPTION...]", "try an endpoint, or send what is waiting",
	  cmd_webhook },
	{ "import", "[FILE...] [OPTION...]", "record the results of another tool", cmd_import },
	{ "export", "[SERIES...] [OPTION...]", "write out measurements or games", cmd_export },
	{ "push", "[REMOTE] [OPTION...]", "send the notes to a remote", cmd_push },
	{ "fetch", "[REMOTE] [OPTION...]", "bring in the notes of a remote", cmd_fetch },
	{ "sync", "[REMOTE] [OPTION...]", "fetch the notes, then push them", cmd_sync },
	{ "hook", "install|uninstall [OPTION...]", "measure each commit, and share along with git",
	  cmd_hook },
	{ "doctor", "[OPTION...]", "check the set-up, and name the fix for each fault",
	  cmd_doctor },
	{ "watch", "[OPTION...]", "fetch, measure, hunt and share, unattended", cmd_watch },
	{ "jobs", "[OPTION...]", "list the jobs that are queued, running and finished", cmd_jobs },
	{ "cancel", "JOB|HUNT [OPTION...]", "stop a job, keeping what it has found", cmd_cancel },
	{ "retry", "JOB [OPTION...]", "queue a failed or cancelled job again", cmd_retry },
	{ "work", "[OPTION...]", "run the jobs that are queued", cmd_work },
	{ "gc", "[OPTION...]", "free the disk that old builds, logs and games take", cmd_gc },
	{ "serve", "[OPTION...]", "open the dashboard for a browser", cmd_serve },
	{ "report", "[OPTION...]", "write the dashboard as one HTML file", cmd_report },
	{ "detect", "[SERIES...] [OPTION...]", "scan whole histories, and record their regressions",
	  cmd_detect },
};

static void print_usage(FILE *to)
{
	fputs("usage: git crucible COMMAND [ARGUMENT...]\n\n", to);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(to, "    %-14s%s\n", commands[i].name, commands[i].purpose);
	fputs("\n'git crucible COMMAND -h' lists a command's options, and 'git crucible --help' "
	      "opens the manual.\n",
	      to);
}

static int dispatch(const char *name, char **args)
{
	const char *names[G_N_ELEMENTS(commands) + 1] = { 0 };
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (!strcmp(commands[i].name, name))
			return cli_run(&commands[i], args);
		names[i] = commands[i].name;
	}
	g_autofree char *message = g_strdup_printf("unknown command '%s'; did you mean '%s'?", name,
						   text_nearest(names, name));
	progress_error(message);
	return EXIT_USAGE;
}

/* Left to itself cJSON would give NULL, which passes for a damaged line. */
static void *allocate_for_json(size_t size)
{
	void *memory = malloc(size);
	if (memory)
		return memory;
	fputs("error: out of memory; allow more, or ask for fewer series or commits\n", stderr);
	_Exit(EXIT_BROKEN);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], METER_FLAG))
		return meter_main(argv + 2);
	signal(SIGPIPE, SIG_IGN);
	cJSON_InitHooks(&(cJSON_Hooks){ allocate_for_json, free });
	/* Our pathspecs have their own magic, and some editors turn that off for hooks. */
	g_unsetenv("GIT_LITERAL_PATHSPECS");
	g_unsetenv("GIT_GLOB_PATHSPECS");
	g_unsetenv("GIT_NOGLOB_PATHSPECS");
	g_unsetenv("GIT_ICASE_PATHSPECS");
	bool asks_help = text_index((const char *[]){ "-h", "--help", "help", NULL }, argv[1]) >= 0;
	if (asks_help && argc > 2)
		return dispatch(argv[2], (char *[]){ "-h", NULL });
	if (asks_help)
		print_usage(stdout);
	else if (!strcmp(argv[1], "--version"))
		puts("git-crucible " VERSION);
	else
		return dispatch(argv[1], argv + 2);
	return EXIT_DONE;
}

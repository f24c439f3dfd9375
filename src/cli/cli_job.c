/* The part of cli.h that makes a command a job. */
#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "jobs/queue.h"
#include "jobs/tidying.h"
#include "jobs/worker.h"

static int occurrences(char **words, const char *word)
{
	int count = 0;
	for (; *words; words++)
		count += !g_strcmp0(*words, word);
	return count;
}

void cli_pin(Cli *cli, const char *option, const char *typed, const char *fixed)
{
	g_autofree char *joined = option && typed ? g_strconcat(option, "=", typed, NULL) : NULL;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) before = cli->given;
	bool added = typed;
	/* Only if some option has the same word for its value does a word's place matter. */
	bool only_argument = occurrences(before + 1, typed) == occurrences(cli->args, typed);
	g_strv_builder_add(builder, *before);
	for (char **arg = before + 1;; arg++) {
		/* An option has to come before "--". */
		if (!added && (!*arg || (option && !strcmp(*arg, "--")))) {
			g_strv_builder_add_many(builder, option ? option : fixed,
						option ? fixed : NULL, NULL);
			added = true;
		}
		if (!*arg)
			break;
		bool is_value =
			!g_strcmp0(*arg, typed) &&
			(option ? !strcmp(arg[-1], option) : only_argument || *arg[-1] != '-');
		g_autofree char *pinned = !g_strcmp0(*arg, joined)
						  ? g_strconcat(option, "=", fixed, NULL)
						  : g_strdup(is_value ? fixed : *arg);
		g_strv_builder_add(builder, pinned);
	}
	cli->given = g_strv_builder_end(builder);
}

bool cli_begin_job(Cli *cli, GError **error)
{
	const Repo *repo = cli->session.repo;
	interrupt_defer();
	g_autoptr(Job) job = cli->queued_as
				     ? job_load(repo, cli->queued_as, error)
				     : job_new_command(repo, (const char *const *)cli->given);
	if (!job || !job_begin(job, repo, error))
		return false;
	cli->out.copy = job_log(job);
	cli->session.job = g_steal_pointer(&job);
	return true;
}

void cli_end_job(Cli *cli, const GError *error)
{
	g_autoptr(Job) job = g_steal_pointer(&cli->session.job);
	g_autoptr(GError) failure = error ? g_error_copy(error) : NULL;
	if (!job)
		return;
	if (!failure && interrupt_check(&failure) && cli->trouble)
		error_set(&failure, ERROR_RUN, "%s", cli->trouble);
	job_note(job, failure);
	if (error) {
		g_autofree char *line = g_strdup_printf("error: %s\n", error->message);
		cli->out.copy.take(job, line, strlen(line));
	}
	g_free(job->status);
	job->status = g_strdup(cli->outcome);
	if (interrupt_check(NULL))
		tidying_now_and_then(cli->session.repo);
}

void cli_print_job(Cli *cli, const Job *job)
{
	if (!cli->json) {
		const char *note = job->failure                            ? job->failure
				   : job->state == JOB_DONE && job->status ? job->status
									   : "";
		g_autofree char *what = job_describe(job);
		out_line(&cli->out, "%s %s: %s%s%.*s", job_state_names[job->state], job->id, what,
			 *note ? ": " : "", (int)strcspn(note, "\n"), note);
		return;
	}
	cJSON *document = cJSON_CreateObject();
	job_put(document, job);
	out_json(&cli->out, document);
}

bool cli_queue(Cli *cli, Priority priority, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	for (char **arg = cli->given; *arg; arg++)
		if (strcmp(*arg, "--detach") != 0 && strcmp(*arg, "--json") != 0)
			g_strv_builder_add(builder, *arg);
	g_auto(GStrv) command = g_strv_builder_end(builder);
	g_autoptr(Job) job = queue_add(cli->session.repo,
				       &(Order){ (const char *const *)command, priority }, error);
	if (!job)
		return false;
	cli_print_job(cli, job);
	session_say(&cli->session, SAY_NOTICE, "to follow it: git crucible show --follow %s",
		    job->id);
	return worker_summon(cli->session.repo, error);
}

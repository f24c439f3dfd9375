/* The part of cli.h that makes a command a job. */
#include "cli/cli.h"

#include <string.h>

#include "base/interrupt.h"
#include "cli/words.h"
#include "jobs/queue.h"
#include "jobs/tidying.h"
#include "jobs/worker.h"

void cli_pin_option(Cli *cli, const char *option, const char *fixed)
{
	g_auto(GStrv) before = cli->given;
	cli->given = words_set_option(before, cli->options, option, fixed);
}

void cli_pin_argument(Cli *cli, int index, const char *fixed)
{
	g_auto(GStrv) before = cli->given;
	cli->given = words_set_argument(before, cli->options, index, fixed);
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
		g_autofree char *news =
			job->failure || job->state == JOB_DONE ? job_news(job) : g_strdup("");
		g_autofree char *what = job_describe(job);
		out_line(&cli->out, "%s %s: %s%s%s", job_state_names[job->state], job->id, what,
			 *news ? ": " : "", news);
		return;
	}
	cJSON *document = cJSON_CreateObject();
	job_put(document, job);
	out_json(&cli->out, document);
}

bool cli_queue(Cli *cli, Priority priority, GError **error)
{
	g_auto(GStrv) command = words_drop_flags(cli->given, cli->options,
						 (const char *[]){ "--detach", "--json", NULL });
	g_autoptr(Job) job = queue_add(cli->session.repo,
				       &(Order){ (const char *const *)command, priority }, error);
	if (!job)
		return false;
	cli_print_job(cli, job);
	session_say(&cli->session, SAY_NOTICE, "to follow it: git crucible show --follow %s",
		    job->id);
	return worker_summon(cli->session.repo, error);
}

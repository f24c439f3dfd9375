#include "cli/cli.h"

#include "base/containers.h"
#include "base/text.h"
#include "cli/present.h"
#include "jobs/queue.h"
#include "jobs/worker.h"

#define FINISHED_SHOWN 10

static Style state_style(JobState state)
{
	return state == JOB_FAILED ? STYLE_BAD : state == JOB_RUNNING ? STYLE_GOOD : STYLE_DIM;
}

static void print_jobs(Output *out, const GPtrArray *jobs)
{
	Table table = table_new("llrll");
	ptr_array_each (const Job, job, jobs) {
		table_cell(&table, STYLE_ID, "%s", job->id);
		table_cell(&table, state_style(job->state), "%s", job_state_names[job->state]);
		table_cell(&table, STYLE_DIM, "%s",
			   job->seconds > 0 ? present_value(out, job->seconds, "s") : "");
		table_cell(&table, STYLE_PLAIN, "%s", out_keep(out, job_describe(job)));
		table_cell(&table, STYLE_DIM, "%s", out_keep(out, job_news(job)));
	}
	out->paged = true;
	out_table(out, "", &table);
}

bool cmd_jobs(Cli *cli, GError **error)
{
	gboolean all = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG("all", 0, &all, "also every older job, and each build"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options }, error))
		return false;
	const Repo *repo = cli->session.repo;
	g_autoptr(GPtrArray) jobs = jobs_list(repo);
	g_autoptr(GPtrArray) shown = g_ptr_array_new();
	int finished = 0;
	bool waiting = false;
	ptr_array_each (Job, job, jobs) {
		waiting |= job->state == JOB_QUEUED;
		if (all || (job->command && (!job_is_over(job) || ++finished <= FINISHED_SHOWN)))
			g_ptr_array_add(shown, job);
	}
	if (!shown->len)
		session_say(&cli->session, SAY_NOTICE,
			    "this clone has no jobs; 'git crucible run' and 'git crucible watch' "
			    "make them");
	if (waiting && !worker_is_running(repo))
		session_say(&cli->session, SAY_NOTICE,
			    "no worker is running; 'git crucible " WORKER_COMMAND
			    "' empties the queue");
	if (!cli->json) {
		print_jobs(&cli->out, shown);
		return true;
	}
	out_json_begin_array(&cli->out);
	ptr_array_each (const Job, job, shown) {
		cJSON *object = cJSON_CreateObject();
		job_put(object, job);
		out_json_element(&cli->out, object);
	}
	out_json_end_array(&cli->out);
	return true;
}

bool cmd_cancel(Cli *cli, GError **error)
{
	if (!cli_parse(cli, &(Syntax){ .fewest = 1, .most = 1 }, error))
		return false;
	g_autoptr(Job) job = queue_cancel(cli->session.repo, cli->args[0], error);
	if (job)
		cli_print_job(cli, job);
	return job != NULL;
}

bool cmd_retry(Cli *cli, GError **error)
{
	if (!cli_parse(cli, &(Syntax){ .fewest = 1, .most = 1 }, error))
		return false;
	g_autoptr(Job) job = queue_retry(cli->session.repo, cli->args[0], error);
	if (job)
		cli_print_job(cli, job);
	return job && worker_summon(cli->session.repo, error);
}

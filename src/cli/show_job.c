#include "cli/show.h"

#include <string.h>

#include "cli/present.h"
#include "jobs/worker.h"

#define FOLLOW_MICROSECONDS 100000

static void print_field(Output *out, const char *name, const char *text)
{
	if (text && *text)
		out_line(out, "  %-10s  %.*s", name, (int)strcspn(text, "\n"), text);
}

static void print_head(Output *out, const Job *job)
{
	out_text(out, STYLE_BOLD, "job %s", job->id);
	out_line(out, "  %s", job_state_names[job->state]);
	print_field(out, "command", job->command ? out_keep(out, job_describe(job)) : NULL);
	print_field(out, "commit", job->commit);
	print_field(out, "experiment", job->experiment);
	print_field(out, "part of", job->parent);
	print_field(out, "hunt", job->hunt);
	out_line(out, "  %-10s  %.19sZ", job->state == JOB_QUEUED ? "queued" : "started",
		 job->started ? job->started : "");
	print_field(out, "took", job_is_over(job) ? present_value(out, job->seconds, "s") : NULL);
	print_field(out, "status", job->status);
	print_field(out, "failure", job->failure);
	out_blank(out);
}

/* Returns the job as it has ended. */
static Job *follow(Cli *cli, const char *id, GError **error)
{
	for (size_t offset = 0;; g_usleep(FOLLOW_MICROSECONDS)) {
		g_autoptr(Job) job = job_load(cli->session.repo, id, error);
		g_autofree char *news = job ? job_follow_log(job, &offset) : NULL;
		if (news && *news && !cli->json) {
			session_say(&cli->session, SAY_STATUS, "%s", "");
			out_block(&cli->out, "", g_strchomp(news));
			output_flush(&cli->out);
		}
		if (!job || job_is_over(job))
			return g_steal_pointer(&job);
		session_say(&cli->session, SAY_STATUS, "%s",
			    job->state == JOB_RUNNING ? job->status ? job->status : "running"
			    : worker_is_running(cli->session.repo)
				    ? "queued"
				    : "queued, with no worker; 'git crucible " WORKER_COMMAND
				      "' is one");
	}
}

bool show_job(Cli *cli, const char *id, bool following, GError **error)
{
	Output *out = &cli->out;
	out->paged &= !following;
	g_autoptr(Job) job =
		following ? follow(cli, id, error) : job_load(cli->session.repo, id, error);
	if (!job)
		return false;
	g_autofree char *log = job_read_log(job, 0);
	if (following && job->state != JOB_DONE)
		cli->status = EXIT_NEGATIVE;
	if (cli->json) {
		cJSON *document = cJSON_CreateObject();
		job_put(document, job);
		json_put_string(document, "log", log);
		out_json(out, document);
	} else if (following) {
		session_say(&cli->session, SAY_NOTICE, "job %s: %s%s%s", id,
			    job_state_names[job->state], job->failure && !*log ? ": " : "",
			    job->failure && !*log ? job->failure : "");
	} else {
		print_head(out, job);
		out_block(out, "", log);
	}
	return true;
}

#include "cli/cli.h"

#include <string.h>

#include "jobs/hand.h"
#include "jobs/watching.h"
#include "jobs/worker.h"

#define DEFAULT_INTERVAL 60

static void tell(const Job *job, void *data)
{
	Cli *cli = data;
	if (cli->json) {
		cJSON *object = cJSON_CreateObject();
		job_put(object, job);
		out_json_element(&cli->out, object);
	} else {
		cli_print_job(cli, job);
	}
	output_flush(&cli->out);
}

bool cmd_watch(Cli *cli, GError **error)
{
	gboolean once = FALSE, backfill = FALSE;
	g_autofree char *interval = NULL;
	const GOptionEntry options[] = {
		OPTION_FLAG("once", 0, &once, "do what is due, then exit"),
		OPTION_FLAG("backfill", 0, &backfill, "also measure history, coarse to fine"),
		OPTION_STRING("interval", 0, &interval, "TIME", "between fetches (default 60s)"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options }, error))
		return false;
	WatchRequest request = { once, backfill, DEFAULT_INTERVAL, tell, cli };
	if (interval &&
	    (!quantity_parse_in(interval, "s", &request.interval, NULL) || request.interval <= 0))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is no interval; write one such as 30s or 5min", interval);
	if (cli->json)
		out_json_begin_array(&cli->out);
	bool sound = watching_run(&cli->session, &request, error);
	if (cli->json)
		out_json_end_array(&cli->out);
	return sound;
}

bool cmd_work(Cli *cli, GError **error)
{
	const GOptionEntry options[] = {
		OPTION_FLAG("stdin", 0, &(gboolean){ FALSE },
			    "take work from standard input, as under crucible.launcher"),
		{ 0 },
	};
	Session *session = &cli->session;
	/* Neither of these may open the notes, or take the bulletin that is meant for a person. */
	if (!g_strcmp0(cli->args[0], HAND_OPTION))
		return hand_serve(session, error);
	bool ready = !g_strcmp0(cli->args[0], WORKER_QUIET)
			     ? (session->repo = repo_open(error)) != NULL
			     : cli_parse(cli, &(Syntax){ options }, error);
	if (ready && worker_is_running(session->repo))
		session_say(session, SAY_NOTICE, "a worker is running already");
	return ready && worker_run(session->repo, error);
}

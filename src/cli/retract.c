#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "cli/present.h"
#include "measure/machine.h"
#include "notes/rating.h"
#include "view/documents.h"

/* Only a person closes a regression, so those that rest on a retracted value are pointed out. */
static bool point_out_regressions(const Session *session, const char *commit,
				  const GPtrArray *retracted, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(session->store, error);
	if (!ledger)
		return false;
	ptr_array_each (const Regression, regression, ledger->all) {
		const Move *move = &regression->move;
		bool rests = !strcmp(move->baseline.commit, commit) ||
			     !strcmp(move->detected.commit, commit);
		if (rests && !regression->lead->decision.resolved &&
		    measurements_find(retracted, &move->series, false))
			session_say(session, SAY_NOTICE,
				    "the regression %s rests on it and stays open; to close it: "
				    "git crucible resolve %s",
				    regression->id, regression->id);
	}
	return true;
}

/* "BM_sort" would otherwise take "BM_sort/8" with it. */
static void keep_namesakes(GPtrArray *found, const char *name)
{
	bool any = false;
	ptr_array_each (const Measurement, measurement, found)
		any |= measurement->series.name == name;
	for (guint i = found->len; any && i--;)
		if (((Measurement *)found->pdata[i])->series.name != name)
			g_ptr_array_remove_index(found, i);
}

static void print(Cli *cli, const char *commit, const GPtrArray *retracted)
{
	if (cli->json)
		out_json_begin_array(&cli->out);
	ptr_array_each (const Measurement, measurement, retracted) {
		if (cli->json)
			out_json_element(&cli->out, document_measurement(commit, measurement));
		else if (!measurement->samples->len)
			out_line(&cli->out, "retracted %s at " SHORT_ID ": all of its games",
				 measurement->series.name, commit);
		else
			out_line(&cli->out, "retracted %s at " SHORT_ID ": %s, %u sample%s",
				 measurement->series.name, commit,
				 present_value(&cli->out, measurement->value,
					       measurement->series.unit),
				 measurement->samples->len, text_plural(measurement->samples->len));
	}
	if (cli->json)
		out_json_end_array(&cli->out);
}

bool cmd_retract(Cli *cli, GError **error)
{
	g_autofree char *revision = NULL;
	g_autofree char *chosen = NULL;
	g_autofree char *reason = NULL;
	const GOptionEntry options[] = {
		OPTION_STRING("rev", 0, &revision, "REV",
			      "the commit that was measured (default HEAD)"),
		OPTION_STRING("platform", 0, &chosen, "NAME",
			      "where it was measured (default: here)"),
		OPTION_STRING("reason", 'm', &reason, "TEXT", "why"),
		{ 0 },
	};
	Session *session = &cli->session;
	if (!cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = 1 }, error) ||
	    !cli_check_reason(reason, error))
		return false;
	const char *commit = cli_resolve(cli, revision, error);
	const char *platform = !commit  ? NULL
			       : chosen ? g_intern_string(chosen)
					: machine_platform(session->repo, error);
	g_autoptr(Ratings) ratings = ratings_new(session->store);
	g_autoptr(GPtrArray) found =
		platform ? ratings_read(ratings, commit, (const char *const *)cli->args, error)
			 : NULL;
	if (!found)
		return false;
	measurements_keep(found, platform, NULL);
	keep_namesakes(found, g_intern_string(cli->args[0]));
	if (!found->len)
		return error_fail(error, ERROR_INPUT,
				  SHORT_ID
				  " has no measurement of '%s' on %s; 'git crucible show " SHORT_ID
				  "' lists those it has",
				  commit, cli->args[0], platform, commit);
	ptr_array_each (const Measurement, measurement, found)
		measurement_retract(session->store, commit, measurement, reason);
	if (!store_commit(session->store, "Retract a measurement", error))
		return false;
	print(cli, commit, found);
	return point_out_regressions(session, commit, found, error);
}

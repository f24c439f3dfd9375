#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "cli/flags.h"
#include "cli/present.h"
#include "cli/present_campaign.h"
#include "jobs/survey.h"
#include "jobs/takeover.h"
#include "view/documents.h"

static GPtrArray *list_range(Cli *cli, const char *range, const char *dots, GError **error)
{
	g_autofree char *left = g_strndup(range, (gsize)(dots - range));
	if (dots[2] == '.') {
		error_set(error, ERROR_INPUT, "'%s' has two tips; write the range with two dots",
			  range);
		return NULL;
	}
	const char *base = cli_resolve(cli, *left ? left : NULL, error);
	const char *tip = base ? cli_resolve(cli, dots[2] ? dots + 2 : NULL, error) : NULL;
	g_autoptr(GPtrArray) commits =
		tip ? history_list(GIT_ARGS("--topo-order", "--reverse", tip, "--not", base), NULL,
				   error)
		    : NULL;
	if (commits && !commits->len) {
		error_set(error, ERROR_INPUT,
			  "the range '%s' holds no commits; write it as OLDER..NEWER", range);
		return NULL;
	}
	if (commits)
		cli_pin_option(cli, "--rev", text_intern("%s..%s", base, tip));
	return g_steal_pointer(&commits);
}

static GPtrArray *list_one(Cli *cli, const char *revision, GError **error)
{
	const char *commit = cli_resolve(cli, revision, error);
	if (!commit)
		return NULL;
	if (!revision && repo_is_dirty(cli->session.repo))
		session_say(&cli->session, SAY_NOTICE,
			    "measuring HEAD without your uncommitted changes; 'git crucible "
			    "compare HEAD' measures those");
	cli_pin_option(cli, "--rev", commit);
	GPtrArray *commits = g_ptr_array_new();
	g_ptr_array_add(commits, (char *)commit);
	return commits;
}

static void print_results(Cli *cli, const GArray *results, cJSON *document)
{
	cJSON *measurements = json_put(document, "measurements", cJSON_CreateArray());
	cJSON *failures = json_put(document, "failures", cJSON_CreateArray());
	Table table = table_new(ASSESSMENT_COLUMNS);
	const char *said = NULL;
	array_each (SurveyResult, result, results) {
		if (result->assessment.is_new)
			cli->outcome =
				text_intern("regression %s in %s", result->assessment.regression,
					    result->subject->series.name);
		if (!result->failure) {
			cJSON_AddItemToArray(measurements,
					     assessment_document(&result->assessment));
			if (!cli->json)
				present_assessment(&cli->out, &table, &result->assessment);
			continue;
		}
		cJSON *failure = json_append_object(failures);
		json_put_string(failure, "commit", result->commit);
		json_put_string(failure, "series", result->subject->series.name);
		json_put_string(failure, "message", result->failure->message);
		if (g_strcmp0(said, result->failure->message) != 0)
			progress_error(said = result->failure->message);
		if (error_is(result->failure, ERROR_TIMEOUT))
			session_say(&cli->session, SAY_NOTICE,
				    "to find where it began to hang: git crucible bisect %s "
				    "--bad " SHORT_ID,
				    result->subject->series.name, result->commit);
		cli->status = EXIT_BROKEN;
		cli->trouble = text_intern_string(result->failure->message);
	}
	out_table(&cli->out, "", &table);
	output_flush(&cli->out);
}

static bool put_regressions(const Cli *cli, const GArray *results, cJSON *document, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(cli->session.store, error);
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	cJSON *list = json_put(document, "regressions", cJSON_CreateArray());
	array_each (SurveyResult, result, results) {
		const char *id = result->assessment.regression;
		const Regression *regression = ledger && id ? ledger_get(ledger, id) : NULL;
		if (regression && g_hash_table_add(listed, regression->lead))
			cJSON_AddItemToArray(list, document_regression(regression->lead));
	}
	return ledger != NULL;
}

static bool report(Cli *cli, Runner *runner, const GArray *results, bool hunt, GError **error)
{
	g_autoptr(cJSON) document = cJSON_CreateObject();
	print_results(cli, results, document);
	cJSON *hunts = json_put(document, "hunts", cJSON_CreateArray());
	g_autoptr(GArray) campaign =
		hunt ? campaign_for_results(runner, results, error) : array_new(HuntRequest);
	if (campaign && campaign->len && !cli->json)
		out_blank(&cli->out);
	if (!campaign || !present_campaign(cli, runner, campaign, hunts, error))
		return false;
	if (cli->json && !put_regressions(cli, results, document, error))
		return false;
	if (cli->json)
		out_json(&cli->out, g_steal_pointer(&document));
	return true;
}

/* Leaves this shard a stretch of the commits, or of one commit its share of the summaries. */
static bool keep_shard(const char *text, GPtrArray *commits, GPtrArray *summaries, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "/", 2);
	guint64 index, count;
	if (g_strv_length(parts) != 2 ||
	    !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, &count, NULL) ||
	    !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is no shard; write I/N, from 1/4 to 4/4, say", text);
	GPtrArray *list = commits->len > 1 ? commits : summaries;
	guint from = (guint)((index - 1) * list->len / count),
	      until = (guint)(index * list->len / count);
	g_ptr_array_set_size(list, (int)until);
	/* A step at the start of a stretch shows only beside the commit before it. */
	g_ptr_array_remove_range(list, 0, from - (list == commits && from && from < until));
	return true;
}

static void point_out_gaps(const Cli *cli, const GArray *results, bool range)
{
	const SurveyResult *first = results->len ? array_data(SurveyResult, results) : NULL;
	if (range && first && !first->failure && !first->assessment.move.baseline.commit)
		session_say(
			&cli->session, SAY_NOTICE,
			"nothing before " SHORT_ID
			" is measured, so a step there is not seen; to check it, run the range's "
			"start and then the range again",
			first->commit);
	if (cli->session.repo->shallow)
		session_say(&cli->session, SAY_WARNING, SHALLOW_WARNING);
}

static GArray *survey(Runner *runner, const GPtrArray *summaries, const GPtrArray *commits,
		      bool range, GError **error)
{
	if (!summaries->len || !commits->len) {
		session_say(runner->session, SAY_NOTICE, "this shard has nothing to measure");
		return array_new(SurveyResult);
	}
	g_autoptr(GPtrArray) subjects = runner_prepare_all(runner, summaries, error);
	if (!subjects)
		return NULL;
	bool taken = takeover_run(runner->session, commits, NULL);
	return survey_run(runner, &(SurveyRequest){ subjects, commits, range || taken }, error);
}

bool cmd_run(Cli *cli, GError **error)
{
	g_autofree char *revision = NULL;
	g_autofree char *jobs = NULL;
	g_autofree char *shard = NULL;
	gboolean no_bisect = FALSE;
	const GOptionEntry options[] = {
		OPTION_STRING("rev", 0, &revision, "REV",
			      "a commit (default HEAD), or A..B for those not yet measured"),
		OPTION_FLAG("no-bisect", 0, &no_bisect, "record regressions, but do not hunt them"),
		OPTION_STRING("shard", 0, &shard, "I/N", "do only this part of the work"),
		OPTION_JOBS(&jobs),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .most = -1, .needs_config = true }, error))
		return false;
	const char *dots = revision && *revision != ':' ? strstr(revision, "..") : NULL;
	g_autoptr(GPtrArray) summaries =
		config_select(cli->session.config, (const char *const *)cli->args, error);
	g_autoptr(GPtrArray) commits = !summaries ? NULL
				       : dots     ? list_range(cli, revision, dots, error)
						  : list_one(cli, revision, error);
	if (!commits || (shard && !keep_shard(shard, commits, summaries, error)) ||
	    !cli_begin_job(cli, error))
		return false;
	g_autoptr(Runner) runner = runner_new(&cli->session);
	runner->jobs = jobs;
	g_autoptr(GArray) results = survey(runner, summaries, commits, dots != NULL, error);
	if (results)
		point_out_gaps(cli, results, dots && !shard);
	return results && report(cli, runner, results, !no_bisect, error);
}

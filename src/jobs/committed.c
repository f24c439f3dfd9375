#include "jobs/committed.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "jobs/bulletin.h"
#include "jobs/survey.h"
#include "jobs/takeover.h"

/* The summaries that are measured at each commit. */
static GPtrArray *choose_summaries(const Session *session, GError **error)
{
	GPtrArray *summaries = config_select(session->config, (const char *[]){ NULL }, error);
	bool games = repo_config_is_true(session->repo, COMMITTED_GAMES_KEY);
	for (guint i = summaries && !games ? summaries->len : 0; i--;)
		if (((Summary *)summaries->pdata[i])->executor == EXECUTOR_UCI)
			g_ptr_array_remove_index(summaries, i);
	return summaries;
}

/*
 * The recipe comes from the work tree as it is now. After a pull or a checkout that may be someone
 * else's, whose commands the user has not asked to run.
 */
static bool check_recipe_is_own(const Config *config, const char *commit, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "--literal-pathspecs", "diff-tree", "-r", "--quiet",
				commit, "HEAD", "--", CONFIG_FILE, NULL);
	ptr_array_each (const Experiment, experiment, config->experiments)
		ptr_array_each (const char, path, experiment->overlay)
			g_strv_builder_add(builder, path);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	return git_run(&(Process){ .argv = (const char *const *)args }, NULL) ||
	       error_fail(error, ERROR_INPUT,
			  "the recipe has changed since; 'git crucible run --rev " SHORT_ID
			  "' uses today's",
			  commit);
}

static void post_results(const Repo *repo, const char *commit, const GArray *results)
{
	const Assessment *raised = NULL;
	const GError *failure = NULL;
	guint count = 0, compared = 0;
	const Assessment *covered = NULL;
	array_each (SurveyResult, result, results) {
		const Assessment *assessment = &result->assessment;
		raised = !raised && assessment->is_new ? assessment : raised;
		if (strcmp(result->commit, commit) != 0)
			continue;
		failure = failure ? failure : result->failure;
		covered = assessment->regression ? assessment : covered;
		compared += assessment->move.baseline.commit != NULL;
		count++;
	}
	g_autofree char *move = raised ? move_describe(&raised->move) : NULL;
	if (raised)
		bulletin_post(repo, TOPIC_MEASURING, RANK_REGRESSION,
			      "regression at " SHORT_ID ": %s; see 'git crucible show %s'",
			      raised->move.detected.commit, move, raised->regression);
	else if (failure)
		bulletin_post(repo, TOPIC_MEASURING, RANK_FAILURE, SHORT_ID " was not measured: %s",
			      commit, failure->message);
	else if (count)
		bulletin_post(repo, TOPIC_MEASURING, RANK_ROUTINE,
			      "measured %u series at " SHORT_ID ": %s%s", count, commit,
			      covered    ? "the known regression "
			      : compared ? "no regression"
					 : "nothing earlier to compare with",
			      covered ? covered->regression : "");
}

static bool measure(Session *session, const GPtrArray *commits, GError **error)
{
	if (!session_load_config(session, error))
		return false;
	if (!session->config->present)
		return true;
	if (!check_recipe_is_own(session->config, commits->pdata[0], error))
		return false;
	g_autoptr(GPtrArray) summaries = choose_summaries(session, error);
	g_autoptr(Runner) runner = runner_new(session);
	g_autoptr(GPtrArray) subjects =
		summaries ? runner_prepare_all(runner, summaries, error) : NULL;
	g_autoptr(GArray) results =
		subjects ? survey_run(runner, &(SurveyRequest){ subjects, commits, true }, error)
			 : NULL;
	if (results)
		post_results(session->repo, commits->pdata[0], results);
	return results != NULL;
}

bool committed_measure(Session *session, const char *commit, GError **error)
{
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	g_ptr_array_add(commits, (char *)commit);
	takeover_run(session, commits, NULL);
	bool measured = measure(session, commits, error);
	if (!measured && interrupt_check(NULL))
		bulletin_post(session->repo, TOPIC_MEASURING, RANK_FAILURE,
			      SHORT_ID " was not measured: %s", commit, (*error)->message);
	return measured;
}

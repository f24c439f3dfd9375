#include "jobs/worker.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "jobs/bulletin.h"
#include "jobs/queue.h"
#include "jobs/survey.h"
#include "jobs/takeover.h"

#define LOCK_NAME "worker"

bool worker_queue_commit(const Repo *repo, const char *commit, GError **error)
{
	g_autoptr(cJSON) request = queue_request(repo, "measure");
	cJSON_AddItemToArray(json_put(request, "commits", cJSON_CreateArray()),
			     json_string(commit));
	return queue_add(repo, request, error);
}

bool worker_queue_rewrite(const Repo *repo, const GPtrArray *commits, const GPtrArray *earlier,
			  GError **error)
{
	g_autoptr(cJSON) request = queue_request(repo, "take over");
	json_put(request, "commits", json_strings(commits));
	json_put(request, "earlier", json_strings(earlier));
	return queue_add(repo, request, error);
}

/* The summaries that are measured at each commit. */
static GPtrArray *choose_summaries(const Session *session, GError **error)
{
	GPtrArray *summaries = config_select(session->config, (const char *[]){ NULL }, error);
	bool games = repo_config_is_true(session->repo, WORKER_GAMES_KEY);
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

/* False if the task's worktree is gone. */
static bool enter_worktree(const Task *task)
{
	g_autofree char *git_dir = task_path(task, "git_dir");
	g_autofree char *work_tree = task_path(task, "work_tree");
	return git_dir && work_tree && !chdir(work_tree) && g_setenv("GIT_DIR", git_dir, TRUE) &&
	       g_setenv("GIT_WORK_TREE", work_tree, TRUE);
}

/* The outcome goes to the bulletin, and each build has its job's log. */
static void say_nothing(void *data G_GNUC_UNUSED, Say kind G_GNUC_UNUSED,
			const char *text G_GNUC_UNUSED)
{
}

static void work_on(const Repo *repo, const Task *task)
{
	g_autoptr(GPtrArray) commits = json_get_strings(task->request, "commits");
	g_autoptr(GPtrArray) earlier = json_get_strings(task->request, "earlier");
	if (!commits->len || !enter_worktree(task))
		return;
	Session session = { .say = say_nothing };
	g_autoptr(GError) failure = NULL;
	if (session_open(&session, &failure)) {
		takeover_run(&session, commits, earlier);
		if (!strcmp(json_get_string(task->request, "kind", ""), "measure"))
			measure(&session, commits, &failure);
	}
	if (failure && interrupt_check(NULL))
		bulletin_post(repo, TOPIC_MEASURING, RANK_FAILURE, SHORT_ID " was not measured: %s",
			      (char *)commits->pdata[0], failure->message);
	session_close(&session);
}

/* False if it must stop with work left. */
static bool drain(const Repo *repo)
{
	g_autoptr(Lock) lock = repo_lock(repo, LOCK_NAME, LOCK_EXCLUSIVE, NULL);
	while (lock) {
		g_autoptr(Task) task = queue_claim(repo);
		if (!task)
			return true;
		work_on(repo, task);
		if (!interrupt_check(NULL) || !task_finish(task, NULL))
			break;
	}
	return false;
}

void worker_run(const Repo *repo)
{
	interrupt_defer();
	/* A worker that started while we were leaving has found the lock taken, and left too. */
	while (drain(repo)) {
		g_autoptr(Task) late = queue_claim(repo);
		if (!late)
			break;
	}
}

bool worker_is_running(const Repo *repo)
{
	g_autofree char *path = g_build_filename(repo->state_dir, "locks", LOCK_NAME, NULL);
	return lock_is_held(path);
}

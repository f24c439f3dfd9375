#include "web/actions.h"

#include <string.h>

#include "git/history.h"
#include "git/objects.h"
#include "jobs/errand.h"
#include "jobs/quarry.h"
#include "jobs/queue.h"
#include "jobs/worker.h"

static cJSON *decide(const Dashboard *dashboard, GHashTable *params, const char *command,
		     const char *flag, GError **error)
{
	const Regression *regression =
		ledger_find(dashboard->ledger, param(params, "id", "?"), error);
	g_autofree char *reason = g_strconcat("--reason=", param(params, "reason", ""), NULL);
	g_autofree char *document =
		regression ? errand_run(GIT_ARGS(command, regression->id, "--json", reason, flag),
					error)
			   : NULL;
	cJSON *parsed = document ? json_parse(document, strlen(document)) : NULL;
	if (document && !parsed)
		error_set(error, ERROR_SYSTEM, "'git crucible %s' printed no JSON", command);
	return parsed;
}

cJSON *action_resolve(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const char *how = param(params, "how", "accepted");
	bool fixed = !strcmp(how, "fixed");
	if (fixed || !strcmp(how, "accepted"))
		return decide(dashboard, params, "resolve", fixed ? "--fixed" : "--accepted",
			      error);
	error_set(error, ERROR_INPUT, "'%s' is no resolution; give fixed or accepted", how);
	return NULL;
}

cJSON *action_reopen(Dashboard *dashboard, GHashTable *params, GError **error)
{
	return decide(dashboard, params, "reopen", NULL, error);
}

/* Takes the job, which may be NULL. */
static cJSON *set_going(const Repo *repo, Job *queued, GError **error)
{
	g_autoptr(Job) job = queued;
	return job && worker_summon(repo, error) ? view_job_row(job) : NULL;
}

static cJSON *start(const Dashboard *dashboard, const char *const *command, Priority priority,
		    GError **error)
{
	const Repo *repo = dashboard->session->repo;
	return set_going(repo, queue_add(repo, &(Order){ command, priority }, error), error);
}

static const Summary *find_summary(const Dashboard *dashboard, const char *series, GError **error)
{
	const Summary *summary = dashboard_summary(dashboard, series);
	if (!summary)
		error_set(error, ERROR_INPUT,
			  CONFIG_FILE " does not say how to measure '%s'; add it there, or give "
				      "'git crucible bisect' the recipe as flags",
			  series);
	return summary;
}

static bool check_commit(const Dashboard *dashboard, const char *id, GError **error)
{
	if (!id_is_valid(id))
		return error_fail(error, ERROR_INPUT, "'%s' is not the full id of a commit", id);
	g_autofree char *commit = repo_resolve(dashboard->session->repo, id, error);
	return commit != NULL;
}

typedef struct {
	const char *series, *older, *newer;
	const Summary *summary;
} Choice;

/* The config names only the report of a benchmark, so the notes must vouch for the rest. */
static bool check_benchmark(const Dashboard *dashboard, const Choice *choice, GError **error)
{
	if (!strcmp(choice->series, choice->summary->name))
		return true;
	g_autoptr(GPtrArray) found =
		measurements_read(dashboard->session->store, choice->newer,
				  (const char *[]){ choice->series, NULL }, error);
	return found && (found->len || error_fail(error, ERROR_INPUT,
						  "'%s' has no value at " SHORT_ID
						  "; pick a commit from its timeline",
						  choice->series, choice->newer));
}

static bool read_choice(Choice *choice, const Dashboard *dashboard, GHashTable *params,
			GError **error)
{
	*choice = (Choice){ param(params, "series", ""), param(params, "older", ""),
			    param(params, "newer", "") };
	choice->summary = find_summary(dashboard, choice->series, error);
	return choice->summary && check_commit(dashboard, choice->older, error) &&
	       check_commit(dashboard, choice->newer, error) &&
	       check_benchmark(dashboard, choice, error);
}

static cJSON *hunt_regression(const Dashboard *dashboard, const char *id, GError **error)
{
	const Regression *regression = ledger_find(dashboard->ledger, id, error);
	if (!regression || !find_summary(dashboard, regression->move.series.name, error))
		return NULL;
	if (!dashboard_is_here(dashboard, &regression->move.series)) {
		error_set(error, ERROR_INPUT,
			  "%s is of %s; run 'git crucible bisect %s' on such a machine",
			  regression->id, regression->move.series.platform, regression->id);
		return NULL;
	}
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	const Job *active = jobs_find_hunter(jobs, regression);
	return active ? view_job_row(active)
		      : start(dashboard, GIT_ARGS("bisect", regression->id), PRIORITY_HUNT, error);
}

cJSON *action_hunt(Dashboard *dashboard, GHashTable *params, GError **error)
{
	if (param(params, "id", NULL))
		return hunt_regression(dashboard, param(params, "id", NULL), error);
	Choice choice;
	if (!read_choice(&choice, dashboard, params, error))
		return NULL;
	if (!history_reaches(choice.newer, choice.older)) {
		error_set(error, ERROR_INPUT,
			  SHORT_ID " is not an ancestor of " SHORT_ID
				   "; pick two commits of one branch, or compare these",
			  choice.older, choice.newer);
		return NULL;
	}
	return start(
		dashboard,
		GIT_ARGS("bisect", choice.series, "--good", choice.older, "--bad", choice.newer),
		PRIORITY_HUNT, error);
}

cJSON *action_compare(Dashboard *dashboard, GHashTable *params, GError **error)
{
	Choice choice;
	if (!read_choice(&choice, dashboard, params, error))
		return NULL;
	return start(
		dashboard,
		GIT_ARGS("compare", choice.older, choice.newer, "--series", choice.summary->name),
		PRIORITY_REQUEST, error);
}

cJSON *action_cancel(Dashboard *dashboard, GHashTable *params, GError **error)
{
	g_autoptr(Job) job = queue_cancel(dashboard->session->repo, param(params, "id", ""), error);
	return job ? view_job_row(job) : NULL;
}

cJSON *action_retry(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const Repo *repo = dashboard->session->repo;
	return set_going(repo, queue_retry(repo, param(params, "id", ""), error), error);
}

#include "web/views.h"

#include "base/containers.h"
#include "jobs/quarry.h"
#include "view/documents.h"
#include "web/captions.h"

static cJSON *with_change(cJSON *object, const Move *move)
{
	g_autofree char *threshold =
		criterion_format_threshold(&move->criterion, move->series.unit);
	change_put(object, move->baseline.value, move->detected.value, move->series.unit);
	json_put_string(object, "threshold_text", threshold);
	return object;
}

cJSON *view_regression_row(const Regression *regression)
{
	return with_change(document_regression(regression), &regression->move);
}

/* Whether to offer a hunt. action_hunt() accepts all that are offered. */
static void put_huntable(cJSON *object, const Dashboard *dashboard, const GPtrArray *jobs,
			 const Regression *regression)
{
	const Series *series = &regression->move.series;
	json_put_bool(object, "huntable",
		      !regression->lead->culprits->len &&
			      dashboard_summary(dashboard, series->name) &&
			      dashboard_is_here(dashboard, series) &&
			      !jobs_find_hunter(jobs, regression));
}

cJSON *view_regressions(Dashboard *dashboard, GHashTable *params, GError **error)
{
	g_autoptr(GPtrArray) leads =
		param(params, "all", NULL)
			? regressions_list(dashboard->session->repo, NULL, dashboard->ledger, error)
			: g_ptr_array_ref(dashboard->listed);
	if (!leads)
		return NULL;
	cJSON *object = cJSON_CreateObject();
	cJSON *list = json_put(object, "regressions", cJSON_CreateArray());
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	ptr_array_each (const Regression, lead, leads) {
		cJSON *row = view_regression_row(lead);
		put_huntable(row, dashboard, jobs, lead);
		cJSON_AddItemToArray(list, row);
	}
	json_put_number(object, "elsewhere", dashboard->ledger->regressions->len - leads->len);
	return object;
}

static void add_diffstats(cJSON *object, const RegressionView *view)
{
	cJSON *culprits = cJSON_GetObjectItemCaseSensitive(object, "culprits"), *culprit;
	cJSON_ArrayForEach (culprit, culprits) {
		const char *commit = json_get_string(culprit, "commit", "");
		g_autofree char *diffstat = g_hash_table_contains(view->commits, commit)
						    ? commit_diffstat(commit, NULL)
						    : NULL;
		json_put_string(culprit, "diffstat", diffstat);
	}
}

cJSON *view_regression(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const Session *session = dashboard->session;
	const Regression *regression =
		ledger_find(dashboard->ledger, param(params, "id", "?"), error);
	g_autoptr(RegressionView) view =
		regression ? regression_view_load(session->store, regression, error) : NULL;
	if (!view)
		return NULL;
	cJSON *object = with_change(document_regression_view(view), &regression->move);
	add_diffstats(object, view);
	json_put_bool(object, "range_known", view->range_known);
	json_put_bool(object, "measurable",
		      dashboard_summary(dashboard, regression->move.series.name));
	json_put_bool(object, "here", dashboard_is_here(dashboard, &regression->move.series));
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	put_huntable(object, dashboard, jobs, regression);
	unstarted_put(object, dashboard, jobs, regression);
	const Job *job = jobs_find_hunter(jobs, regression);
	if (job || view->hunt)
		json_put(object, "search", view_hunt_whole(dashboard, view->hunt, job));
	return object;
}

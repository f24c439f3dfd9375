#include "base/limits.h"
#include "web/views.h"

#include <string.h>

#include "base/containers.h"
#include "jobs/quarry.h"
#include "view/documents.h"

static const HuntRecord *find_hunt(const Dashboard *dashboard, const char *id)
{
	ptr_array_each (const HuntRecord, hunt, dashboard->ledger->hunts)
		if (!g_strcmp0(hunt->id, id))
			return hunt;
	return NULL;
}

static cJSON *hunt_row(const Dashboard *dashboard, const HuntRecord *hunt)
{
	const Regression *regression = ledger_get(dashboard->ledger, hunt->regression);
	const Move *move = regression ? &regression->move : NULL;
	cJSON *object =
		document_hunt(hunt, move ? move->detected.value - move->baseline.value : NAN);
	json_put_string(object, "regression", regression ? regression->id : NULL);
	json_put_string(object, "good", hunt->good);
	json_put_string(object, "bad", hunt->bad);
	return object;
}

/* The commits that the hunt has something to say about. */
static GHashTable *list_notable(const HuntRecord *hunt, const Job *job)
{
	GHashTable *notable = string_table_new(NULL);
	array_each (ProbeRecord, probe, hunt->probes)
		g_hash_table_add(notable, (char *)probe->commit);
	array_each (Blame, blame, hunt->culprits)
		g_hash_table_add(notable, (char *)blame->commit);
	ptr_array_each (char, commit, hunt->suspects)
		g_hash_table_add(notable, commit);
	const cJSON *suspects = json_get(job ? job->progress : NULL, "suspects"), *suspect;
	cJSON_ArrayForEach (suspect, suspects)
		g_hash_table_add(notable, (char *)json_get_string(suspect, "commit", ""));
	return notable;
}

/*
 * "size" counts the range, and "places" says where in it each notable commit lies. A clone that
 * lacks either end gets neither.
 */
static void put_places(cJSON *object, const HuntRecord *hunt, const Job *job)
{
	g_autoptr(GPtrArray) range =
		history_list(GIT_ARGS("--topo-order", "--reverse", hunt->bad, "--not", hunt->good,
				      hunt->first_parent ? "--first-parent" : NULL),
			     NULL, NULL);
	if (!range)
		return;
	g_autoptr(GHashTable) notable = list_notable(hunt, job);
	json_put_number(object, "size", range->len);
	cJSON *places = json_put_object(object, "places");
	cJSON_AddItemToObject(places, hunt->good, json_number(0));
	for (guint i = 0; i < range->len; i++)
		if (g_hash_table_contains(notable, range->pdata[i]))
			cJSON_AddItemToObject(places, range->pdata[i], json_number(i + 1));
}

cJSON *view_hunt_whole(const Dashboard *dashboard, const HuntRecord *hunt, const Job *job)
{
	if (job)
		hunt = find_hunt(dashboard, job->hunt);
	cJSON *object = cJSON_CreateObject();
	json_put(object, "job", job ? view_job_row(job) : cJSON_CreateNull());
	json_put(object, "hunt", hunt ? hunt_row(dashboard, hunt) : cJSON_CreateNull());
	if (hunt)
		put_places(object, hunt, job);
	return object;
}

static bool is_search(const Job *job)
{
	return job->command && !job_is_over(job) &&
	       (job->hunt || !strcmp(job->command[0], "bisect") ||
		!strcmp(job->command[0], "compare"));
}

static int latest_first(const void *a, const void *b, void *times)
{
	return g_strcmp0(g_hash_table_lookup(times, (*(HuntRecord *const *)b)->id),
			 g_hash_table_lookup(times, (*(HuntRecord *const *)a)->id));
}

/* From a hunt's id to the time of its latest event. */
static GHashTable *index_times(const Ledger *ledger)
{
	GHashTable *times = string_table_new(NULL);
	ptr_array_each (const cJSON, event, ledger->events) {
		const char *hunt = json_get_string(event, "hunt", NULL);
		const char *time = json_get_string(event, "time", NULL);
		if (hunt && g_strcmp0(time, g_hash_table_lookup(times, hunt)) > 0)
			g_hash_table_insert(times, (char *)hunt, (char *)time);
	}
	return times;
}

static void put_past(cJSON *object, const Dashboard *dashboard, GHashTable *active)
{
	g_autoptr(GHashTable) times = index_times(dashboard->ledger);
	g_autoptr(GPtrArray) hunts = g_ptr_array_new();
	ptr_array_each (HuntRecord, hunt, dashboard->ledger->hunts)
		if (!g_hash_table_contains(active, hunt->id))
			g_ptr_array_add(hunts, hunt);
	g_ptr_array_sort_with_data(hunts, latest_first, times);
	json_put_number(object, "older", hunts->len - MIN(hunts->len, PAST_HUNTS));
	g_ptr_array_set_size(hunts, (int)MIN(hunts->len, PAST_HUNTS));
	cJSON *past = json_put(object, "past", cJSON_CreateArray());
	ptr_array_each (const HuntRecord, hunt, hunts) {
		cJSON *row = hunt_row(dashboard, hunt);
		json_put_string(row, "time", g_hash_table_lookup(times, hunt->id));
		cJSON_AddItemToArray(past, row);
	}
}

static bool is_superseded(const Dashboard *dashboard, const GPtrArray *jobs, const Job *failed)
{
	const char *id = job_quarry(failed);
	const Regression *regression = id ? ledger_find(dashboard->ledger, id, NULL) : NULL;
	if (regression && regression->lead->decision.resolved)
		return true;
	for (Job **later = (Job **)jobs->pdata; *later != failed; later++)
		if (regression ? job_hunts(*later, regression)
			       : (*later)->command &&
					 g_strv_equal((const char *const *)(*later)->command,
						      (const char *const *)failed->command))
			return true;
	return false;
}

void unstarted_put(cJSON *object, const Dashboard *dashboard, const GPtrArray *jobs,
		   const Regression *regression)
{
	cJSON *list = json_put(object, "unstarted", cJSON_CreateArray());
	ptr_array_each (const Job, job, jobs)
		if (job->state == JOB_FAILED && job->ticket && job->command &&
		    cJSON_GetArraySize(list) < UNSTARTED_HUNTS &&
		    (!regression || job_hunts(job, regression)) &&
		    job_is_unrecorded_hunt(job, dashboard->ledger) &&
		    !is_superseded(dashboard, jobs, job))
			cJSON_AddItemToArray(list, view_job_row(job));
}

cJSON *view_hunts(Dashboard *dashboard, GHashTable *params G_GNUC_UNUSED,
		  GError **error G_GNUC_UNUSED)
{
	cJSON *object = cJSON_CreateObject();
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	g_autoptr(GHashTable) shown = string_table_new(NULL);
	cJSON *active = json_put(object, "active", cJSON_CreateArray());
	ptr_array_each (const Job, job, jobs) {
		if (!is_search(job))
			continue;
		cJSON_AddItemToArray(active, view_hunt_whole(dashboard, NULL, job));
		if (job->hunt)
			g_hash_table_add(shown, job->hunt);
	}
	unstarted_put(object, dashboard, jobs, NULL);
	put_past(object, dashboard, shown);
	return object;
}

cJSON *view_hunt(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const char *id = param(params, "id", "");
	const HuntRecord *hunt = find_hunt(dashboard, id);
	g_autoptr(Job) job = dashboard_active_job(dashboard, id);
	if (hunt || job)
		return view_hunt_whole(dashboard, hunt, job);
	error_set(error, ERROR_INPUT,
		  "there is no hunt '%s' in the notes; 'git crucible fetch' brings the team's", id);
	return NULL;
}

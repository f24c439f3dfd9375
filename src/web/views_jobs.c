#include "base/limits.h"
#include "web/views.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/worker.h"

static char *project_name(const Repo *repo)
{
	char *name = g_path_get_basename(repo->work_tree ? repo->work_tree : repo->common_dir);
	if (g_str_has_suffix(name, ".git") && *name != '.')
		*strrchr(name, '.') = '\0';
	return name;
}

cJSON *view_state(Dashboard *dashboard, GHashTable *params G_GNUC_UNUSED,
		  GError **error G_GNUC_UNUSED)
{
	const Repo *repo = dashboard->session->repo;
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	g_autofree char *name = project_name(repo), *now = text_now();
	int open = 0, active = 0;
	ptr_array_each (const Regression, lead, dashboard->listed)
		open += !lead->decision.resolved;
	ptr_array_each (const Job, job, jobs)
		active += job->command && !job_is_over(job);
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "project", name);
	json_put_string(object, "stamp", dashboard->stamp);
	json_put_string(object, "time", now);
	json_put_number(object, "open", open);
	json_put_number(object, "active", active);
	json_put_number(object, "jobs", jobs->len);
	json_put(object, "branches", json_strings(dashboard->branches));
	json_put_string(object, "config_fault",
			dashboard->notes_only ? NULL : dashboard->config_fault);
	json_put_bool(object, "shallow", repo->shallow);
	return object;
}

cJSON *view_job_row(const Job *job)
{
	cJSON *object = cJSON_CreateObject();
	g_autofree char *title = job_describe(job);
	job_put(object, job);
	json_put_string(object, "title", title);
	return object;
}

cJSON *view_jobs(Dashboard *dashboard, GHashTable *params G_GNUC_UNUSED,
		 GError **error G_GNUC_UNUSED)
{
	Repo *repo = dashboard->session->repo;
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	cJSON *object = cJSON_CreateObject();
	json_put_number(object, "slots", worker_slots(repo, NULL, 1, NULL));
	json_put_bool(object, "worker", worker_is_running(repo));
	cJSON *list = json_put(object, "jobs", cJSON_CreateArray());
	int finished = 0;
	ptr_array_each (const Job, job, jobs) {
		if (!job->command || (job_is_over(job) && ++finished > FINISHED_JOBS))
			continue;
		cJSON *row = view_job_row(job);
		json_put_bool(row, "slotted", job->ticket && job->state == JOB_RUNNING);
		cJSON_AddItemToArray(list, row);
	}
	return object;
}

/* The engines of the config that a command names. */
static cJSON *list_engines(const Dashboard *dashboard, const Job *job)
{
	cJSON *list = cJSON_CreateArray();
	ptr_array_each (const Summary, summary, dashboard->session->config->summaries) {
		const char *const *words = (const char *const *)job->command;
		if (words && summary->executor == EXECUTOR_UCI &&
		    series_selected(words, summary->name))
			cJSON_AddItemToArray(list, json_string(summary->name));
	}
	return list;
}

cJSON *view_job(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const Repo *repo = dashboard->session->repo;
	g_autoptr(Job) job = job_load(repo, param(params, "id", ""), error);
	if (!job)
		return NULL;
	cJSON *object = view_job_row(job);
	g_autofree char *log = job_read_log(job, LOG_LINES);
	g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
	json_put_string(object, "log", log);
	json_put_bool(object, "log_is_cut", g_strv_length(lines) >= LOG_LINES);
	json_put(object, "engines", list_engines(dashboard, job));
	g_autoptr(GPtrArray) jobs = dashboard_jobs(dashboard);
	cJSON *builds = json_put(object, "builds", cJSON_CreateArray());
	ptr_array_each (const Job, build, jobs)
		if (!g_strcmp0(build->parent, job->id))
			cJSON_AddItemToArray(builds, view_job_row(build));
	return object;
}

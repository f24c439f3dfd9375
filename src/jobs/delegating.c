#include "jobs/delegating.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/announcing.h"
#include "jobs/queue.h"
#include "jobs/suite.h"
#include "jobs/worker.h"
#include "measure/harness.h"

Crew *delegating_crew(Runner *runner, GError **error)
{
	const Session *session = runner->session;
	if (runner->crew)
		return runner->crew;
	int slots = worker_slots(session->repo, runner->jobs, 1, error);
	if (!slots)
		return NULL;
	g_autoptr(GPtrArray) tickets = queue_tickets(session->repo);
	/* Tags and backfill wait for a hunt, and not it for them. */
	ptr_array_each (const char, ticket, tickets)
		slots -= ticket_priority(ticket) < PRIORITY_TAG &&
			 !(session->job && !g_strcmp0(ticket, session->job->ticket));
	return runner->crew = crew_new(session, runner->launcher, MAX(slots, 1));
}

bool delegating_submit(Runner *runner, Subject *subject, const char *commit, GError **error)
{
	Crew *crew = delegating_crew(runner, error);
	if (!crew)
		return false;
	g_autoptr(GPtrArray) chosen = suite_choose(subject);
	cJSON *task = cJSON_CreateObject();
	cJSON_AddItemToArray(json_put(task, "commits", cJSON_CreateArray()), json_string(commit));
	json_put(task, "benchmarks", json_strings(chosen));
	crew_submit(crew, subject_whole(subject), task, !subject->exact);
	return true;
}

static void put_result(cJSON *list, const Result *result)
{
	cJSON *object = json_append_object(list);
	json_put_string(object, "name", result->name);
	json_put_string(object, "benchmark", result->benchmark);
	json_put_string(object, "variant", result->variant);
	json_put_string(object, "unit", result->unit);
	json_put_number(object, "better", result->better);
	json_put_number(object, "certainty", result->certainty);
	json_put_bool(object, "optional", result->optional);
	json_put_number(object, "aggregate", result->aggregate);
	g_autoptr(GArray) samples = result_samples(result);
	json_put(object, "samples", json_numbers(samples));
}

static bool take_results(Runner *runner, Subject *subject, const char *commit, const cJSON *list,
			 GError **error)
{
	g_autoptr(GArray) results = array_new(Result);
	g_autoptr(GPtrArray) owned = ptr_array_owning(g_array_unref);
	const cJSON *object;
	cJSON_ArrayForEach (object, list) {
		GArray *samples = json_get_numbers(object, "samples");
		if (samples)
			g_ptr_array_add(owned, samples);
		if (samples && samples->len)
			g_array_append_val(
				results,
				((Result){ json_get_string(object, "name", ""),
					   json_get_string(object, "benchmark", NULL),
					   json_get_string(object, "variant", NULL),
					   json_get_string(object, "unit", ""),
					   json_get_count(object, "better") > 0,
					   json_get_count(object, "certainty"),
					   json_get_bool(object, "optional"),
					   MIN(json_get_count(object, "aggregate"), AGGREGATE_SUM),
					   .samples = array_data(double, samples),
					   .count = samples->len }));
	}
	return suite_take(runner, subject, commit, true, results, error);
}

static void put_failures(cJSON *list, const Subject *suite, const Report *report)
{
	array_each (Omission, omission, report->omissions) {
		if (strcmp(omission->reason, REASON_FAILED) != 0)
			continue;
		g_autofree char *series =
			report_series_name(suite->series.name, &(Result){ omission->name });
		cJSON_AddItemToArray(list, json_string(series));
	}
}

static bool serve_report(Runner *runner, const Subject *subject, const char *commit,
			 const cJSON *task, cJSON *reply, GError **error)
{
	g_autoptr(GPtrArray) chosen = json_get_strings(task, "benchmarks");
	g_autoptr(Lock) turn = NULL;
	g_autoptr(GError) failure = NULL;
	Build *build = runner_build(runner, subject, commit, error);
	if (!build || !builds_take_turn(&runner->builds, true, &turn, error))
		return false;
	g_autoptr(GPtrArray) reports =
		harness_run(subject->summary, &build->site, chosen, &failure);
	if (!reports) {
		runner_condemn(runner, build, failure, error);
		return false;
	}
	cJSON *list = json_put(reply, "results", cJSON_CreateArray());
	cJSON *failures = json_put(reply, "failures", cJSON_CreateArray());
	ptr_array_each (const Report, report, reports) {
		ptr_array_each (const Result, result, report->results)
			put_result(list, result);
		put_failures(failures, subject, report);
	}
	return true;
}

bool delegating_serve(Runner *runner, Subject *subject, const cJSON *task, cJSON *reply,
		      GError **error)
{
	g_autoptr(GPtrArray) commits = json_get_strings(task, "commits");
	const char *commit = commits->len ? commits->pdata[0] : "";
	double value, started = clock_seconds() - runner->builds.seconds;
	bool served = subject->benchmarks
			      ? serve_report(runner, subject, commit, task, reply, error)
			      : runner_sample(runner, subject, commit, &value, error);
	json_put_number(reply, "seconds", clock_seconds() - runner->builds.seconds - started);
	if (served && !subject->benchmarks) {
		json_put_number(reply, "value", value);
		json_put_string(reply, "unit", subject->series.unit);
	}
	return served;
}

void delegating_put_failure(const Runner *runner, cJSON *reply, const GError *failure)
{
	const char *id = error_is_commits(failure) ? runner->builds.last_job : NULL;
	g_autoptr(Job) job = id ? job_load(runner->session->repo, id, NULL) : NULL;
	json_put_string(reply, "error", failure->message);
	json_put_number(reply, "code",
			failure->domain == crucible_error_quark() ? failure->code : ERROR_SYSTEM);
	if (!job)
		return;
	g_autofree char *log = job_read_log(job, 0);
	cJSON *member = json_put_object(reply, "job");
	job_put(member, job);
	json_put_string(member, "log", log);
}

/* Under its own id, which the worker's message names. */
static void keep_job(Runner *runner, const cJSON *record)
{
	Session *session = runner->session;
	const char *id = json_get_string(record, "id", ""),
		   *log = json_get_string(record, "log", "");
	if (!job_is_id(id))
		return;
	g_free(runner->builds.last_job);
	runner->builds.last_job = g_strdup(id);
	g_autoptr(Job) job = job_new(session->repo, id);
	bool kept = runner->launcher && job_begin(job, session->repo, NULL);
	job->commit = g_strdup(json_get_string(record, "commit", ""));
	job->experiment = g_strdup(json_get_string(record, "experiment", ""));
	job->parent = g_strdup(session->job ? session->job->id : NULL);
	job->seconds = json_get_number(record, "seconds", 0);
	job->failure = g_strdup(json_get_string(record, "failure", NULL));
	job->state = JOB_FAILED;
	if (kept)
		job_log(job).take(job, log, strlen(log));
	announce_failed_job(session, job);
}

bool delegating_take_reply(Runner *runner, const cJSON *reply, GError **error)
{
	const char *message = json_get_string(reply, "error", NULL);
	runner->cpu = text_intern_string(json_get_string(reply, "cpu", ""));
	runner->builds.count += json_get_count(reply, "builds");
	runner->builds.seconds += json_get_number(reply, "build_seconds", 0);
	keep_job(runner, json_get(reply, "job"));
	if (!message)
		return true;
	/* The message quotes the end of the log, where git's own complaint would be. */
	bool lacking = runner->launcher && json_get(reply, "job") && strstr(message, "fatal: ");
	return error_fail(
		error, json_get_count(reply, "code"), "%s%s", message,
		lacking ? "\non a worker, git has no branches, remotes or files older than "
			  "a commit's parents; if those are needed, unset crucible.launcher"
			: "");
}

static cJSON *run_report(Runner *runner, Subject *suite, const char *commit, GError **error)
{
	g_autoptr(cJSON) reply = NULL;
	bool run = runner->launcher ? delegating_submit(runner, suite, commit, error) &&
					      (reply = crew_wait(runner->crew, error)) &&
					      delegating_take_reply(runner, reply, error)
				    : serve_report(runner, suite, commit, NULL,
						   reply = cJSON_CreateObject(), error);
	return run ? g_steal_pointer(&reply) : NULL;
}

GPtrArray *delegating_list_failures(Runner *runner, Subject *suite, const char *commit,
				    GError **error)
{
	g_autoptr(cJSON) reply = run_report(runner, suite, commit, error);
	if (!reply)
		return NULL;
	g_autoptr(GPtrArray) borrowed = json_get_strings(reply, "failures");
	GPtrArray *names = ptr_array_owning(g_free);
	ptr_array_each (const char, name, borrowed)
		g_ptr_array_add(names, g_strdup(name));
	return names;
}

bool delegating_collect(Runner *runner, Subject *subject, const char **commit, double *value,
			GError **error)
{
	g_autoptr(cJSON) reply = crew_wait(runner->crew, error);
	if (!reply)
		return false;
	*commit = text_intern_string(
		cJSON_GetStringValue(json_get(json_get(reply, "task"), "commits")->child));
	if (!delegating_take_reply(runner, reply, error))
		return false;
	runner->runs++;
	runner->run_seconds += json_get_number(reply, "seconds", 0);
	if (subject_whole(subject)->benchmarks)
		return take_results(runner, subject, *commit, json_get(reply, "results"), error);
	Quantity sample = { json_get_number(reply, "value", NAN),
			    text_intern_string(json_get_string(reply, "unit", "")) };
	return subject_convert(subject, sample, value, error);
}

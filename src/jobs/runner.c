#include "jobs/runner.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/announcing.h"
#include "jobs/delegating.h"
#include "jobs/suite.h"
#include "measure/executor.h"
#include "measure/machine.h"

#define ATTEMPTS 2
#define LOG_TAIL_LINES 6
#define LOG_TAIL_BYTES 3000

/* Samples that are not yet in the notes. */
typedef struct {
	const Subject *subject;
	const char *commit; /* interned */
	GArray *samples;
} Waiting;

static void waiting_free(Waiting *waiting)
{
	g_array_unref(waiting->samples);
	g_free(waiting);
}

Runner *runner_new(Session *session)
{
	Runner *runner = g_new(Runner, 1);
	*runner = (Runner){ .session = session,
			    .builds = { .session = session },
			    .taken = array_new(Taken),
			    .blueprints = ptr_array_owning(blueprint_free),
			    .subjects = ptr_array_owning(subject_free),
			    .waiting = ptr_array_owning(waiting_free),
			    .recorded_at = clock_seconds() };
	const char *launcher = repo_config(session->repo, "crucible.launcher", "");
	runner->launcher = *launcher ? launcher : NULL;
	return runner;
}

void runner_free(Runner *runner)
{
	if (!runner)
		return;
	crew_free(runner->crew);
	builds_release(&runner->builds);
	g_array_unref(runner->taken);
	g_ptr_array_unref(runner->blueprints);
	g_ptr_array_unref(runner->subjects);
	g_ptr_array_unref(runner->waiting);
	g_free(runner);
}

static const Blueprint *prepare_blueprint(Runner *runner, const Experiment *experiment,
					  GError **error)
{
	ptr_array_each (const Blueprint, known, runner->blueprints)
		if (known->experiment == experiment)
			return known;
	Blueprint *blueprint = blueprint_new(runner->session, experiment, error);
	if (!blueprint)
		return NULL;
	/* A worker is sent each summary with a copy of its experiment. */
	ptr_array_each (const Blueprint, known, runner->blueprints) {
		if (!strcmp(known->digest, blueprint->digest) &&
		    !strcmp(known->experiment->name, experiment->name)) {
			blueprint_free(blueprint);
			return known;
		}
	}
	g_ptr_array_add(runner->blueprints, blueprint);
	return blueprint;
}

Subject *runner_prepare(Runner *runner, const Summary *summary, const char *threshold,
			GError **error)
{
	const Blueprint *blueprint = prepare_blueprint(runner, summary->experiment, error);
	Subject *subject =
		blueprint ? subject_new(runner->session, summary, blueprint, threshold, error)
			  : NULL;
	if (subject)
		g_ptr_array_add(runner->subjects, subject);
	return subject;
}

GPtrArray *runner_prepare_all(Runner *runner, const GPtrArray *summaries, GError **error)
{
	g_autoptr(GPtrArray) subjects = g_ptr_array_new();
	ptr_array_each (const Summary, summary, summaries) {
		Subject *subject = runner_prepare(
			runner, summary, config_threshold(runner->session->config, summary), error);
		if (!subject)
			return NULL;
		g_ptr_array_add(subjects, subject);
	}
	return g_steal_pointer(&subjects);
}

static bool sample_once(Runner *runner, Subject *subject, Build *build, double *value,
			GError **error)
{
	g_autoptr(Lock) turn = NULL;
	if (!subject->exact &&
	    !builds_take_turn(&runner->builds, executor_needs_quiet(subject->summary), &turn,
			      error))
		return false;
	double started = clock_seconds();
	Quantity sample;
	g_autoptr(GString) caveat = g_string_new("");
	Site site = build->site;
	site.caveat = caveat;
	g_autoptr(GError) failure = NULL;
	if (subject->summary->executor == EXECUTOR_REPORT)
		suite_sample(runner, subject, build, &failure);
	else if (executor_sample(subject->summary, &site, &sample, &failure) &&
		 subject_convert(subject, sample, value, &failure))
		site_log(&build->site, "# %s: %.15g %s\n", subject->series.name, *value,
			 subject->series.unit);
	if (caveat->len && !subject->warned)
		session_say(runner->session, SAY_WARNING, "at " SHORT_ID ", %s", build->job->commit,
			    caveat->str);
	subject->warned |= caveat->len > 0;
	job_note(build->job, failure);
	build->job->seconds += clock_seconds() - started;
	runner->run_seconds += clock_seconds() - started;
	runner->runs++;
	if (!failure)
		return true;
	g_propagate_error(error, g_steal_pointer(&failure));
	return false;
}

static void explain_failure(const Runner *runner, const char *commit, const GError *failure,
			    GError **error)
{
	g_autoptr(Job) job = job_load(runner->session->repo, runner->builds.last_job, NULL);
	if (job && !runner->serving)
		announce_failed_job(runner->session, job);
	g_autofree char *tail = job ? job_read_log(job, LOG_TAIL_LINES) : g_strdup("");
	g_autoptr(GString) indented = g_string_new(*tail ? "\n" : "");
	const char *end = tail + strlen(tail);
	const char *start = end - tail > LOG_TAIL_BYTES
				    ? g_utf8_find_next_char(end - LOG_TAIL_BYTES, NULL)
				    : tail;
	g_string_append(indented, start > tail ? "..." : "");
	g_string_replace(g_string_append(indented, start), "\n", "\n    ", 0);
	error_set(error, failure->code,
		  SHORT_ID " fails to %s: %s%s\nits log: git crucible show %s", commit,
		  error_is(failure, ERROR_BUILD) ? "build" : "yield a number", failure->message,
		  indented->str, runner->builds.last_job);
}

Build *runner_build(Runner *runner, const Subject *subject, const char *commit, GError **error)
{
	for (int attempt = 1;; attempt++) {
		g_autoptr(GError) failure = NULL;
		Build *build = builds_get(&runner->builds, subject->blueprint, commit, &failure);
		if (build)
			return build;
		if (!error_is_commits(failure))
			g_propagate_error(error, g_steal_pointer(&failure));
		else if (attempt == ATTEMPTS)
			explain_failure(runner, commit, failure, error);
		else
			continue;
		return NULL;
	}
}

static void discard(Runner *runner, Build *build)
{
	g_free(runner->builds.last_job);
	runner->builds.last_job = g_strdup(build->job->id);
	build->workdir->built = false;
	builds_drop(&runner->builds, text_intern_string(build->job->commit));
}

void runner_condemn(Runner *runner, Build *build, const GError *failure, GError **error)
{
	const char *commit = text_intern_string(build->job->commit);
	job_note(build->job, failure);
	discard(runner, build);
	explain_failure(runner, commit, failure, error);
}

bool runner_sample(Runner *runner, Subject *subject, const char *commit, double *value,
		   GError **error)
{
	if (runner->launcher)
		return delegating_submit(runner, subject, commit, error) &&
		       delegating_collect(runner, subject, &commit, value, error);
	for (int attempt = 1;; attempt++) {
		g_autoptr(GError) failure = NULL;
		Build *build = runner_build(runner, subject, commit, error);
		if (!build || sample_once(runner, subject, build, value, &failure))
			return build != NULL;
		if (!error_is_commits(failure)) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		if (attempt == ATTEMPTS) {
			runner_condemn(runner, build, failure, error);
			return false;
		}
		/* Only a new, clean build can bring a missing file, or undo a bad incremental one.
		 */
		if (subject->exact || subject->blueprint->experiment->incremental)
			discard(runner, build);
	}
}

static void keep(Runner *runner, const Subject *subject, const char *commit, const GArray *samples)
{
	/* A sum is of one record's samples, so each gets a record to itself. */
	for (guint i = runner->waiting->len; subject->summary->aggregate != AGGREGATE_SUM && i--;) {
		Waiting *waiting = runner->waiting->pdata[i];
		if (waiting->subject == subject && waiting->commit == commit &&
		    waiting->samples->len + samples->len <= LIMIT_SAMPLES) {
			g_array_append_vals(waiting->samples, samples->data, samples->len);
			return;
		}
	}
	Waiting *waiting = g_new(Waiting, 1);
	*waiting = (Waiting){ subject, commit, g_array_copy((GArray *)samples) };
	g_ptr_array_add(runner->waiting, waiting);
}

double runner_keep(Runner *runner, const Subject *subject, const char *commit, bool clean,
		   const GArray *samples)
{
	Taken taken = { subject, text_intern_string(commit),
			estimate(subject->summary->aggregate, array_data(double, samples),
				 samples->len) };
	if (clean)
		g_array_append_val(runner->taken, taken);
	/* A hunt's incremental builds may yet be disproved, and its probes hold their values. */
	if (taken.commit != runner->unrecorded && (clean || !runner->builds.owner))
		keep(runner, subject, taken.commit, samples);
	return taken.value;
}

static bool read_benchmark(Runner *runner, Subject *subject, const char *commit, double *value,
			   GError **error)
{
	while (!benchmark_take(subject->benchmark, commit, value))
		if (!runner_sample(runner, subject, commit, value, error))
			return false;
	return !isnan(*value) ||
	       error_fail(error, ERROR_RUN,
			  SHORT_ID " reports no '%s'; 'git crucible log %s' shows the names",
			  commit, subject->series.name, subject->benchmark->suite->series.name);
}

bool runner_read(Runner *runner, Subject *subject, const char *commit, double *value,
		 GError **error)
{
	if (subject->benchmark)
		return read_benchmark(runner, subject, commit, value, error);
	g_autoptr(GArray) samples =
		g_array_set_size(array_new(double), (guint)subject_runs_per_reading(subject));
	array_each (double, slot, samples)
		if (!runner_sample(runner, subject, commit, slot, error))
			return false;
	const Build *build = builds_find(&runner->builds, subject->blueprint, commit);
	*value = runner_keep(runner, subject, commit, !build || build->clean, samples);
	return true;
}

bool runner_measure(Runner *runner, Subject *subject, const char *commit, double *value,
		    GError **error)
{
	guint count = (guint)(subject->summary->samples / subject_runs_per_reading(subject));
	g_autoptr(GArray) readings = g_array_set_size(array_new(double), count);
	array_each (double, slot, readings)
		if (!runner_read(runner, subject, commit, slot, error))
			return false;
	*value = estimate(subject->summary->aggregate, array_data(double, readings), count);
	return true;
}

GArray *runner_readings(const Runner *runner, const Subject *subject, const char *commit)
{
	GArray *values = array_new(double);
	array_each (Taken, taken, runner->taken)
		if (taken->subject == subject && !strcmp(taken->commit, commit))
			g_array_append_val(values, taken->value);
	return values;
}

void runner_forget(Runner *runner, const Subject *subject)
{
	for (guint i = runner->taken->len; i--;)
		if (array_data(Taken, runner->taken)[i].subject == subject)
			g_array_remove_index(runner->taken, i);
}

const char *runner_cpu(const Runner *runner)
{
	return runner->cpu ? runner->cpu : machine_cpu();
}

/* The latest record of an exact number stands, so that must be ours even if a clock was ahead. */
static void date_after(cJSON *record, const Measurement *earlier)
{
	if (!earlier || strcmp(earlier->time, json_get_string(record, "time", "")) < 0)
		return;
	g_autoptr(GDateTime) then = g_date_time_new_from_iso8601(earlier->time, NULL);
	g_autofree char *later = then ? text_time_at((double)g_date_time_to_unix(then) + 1) : NULL;
	if (later)
		cJSON_ReplaceItemInObjectCaseSensitive(record, "time", json_string(later));
}

bool runner_record(Runner *runner, const char *message, GError **error)
{
	Store *store = runner->session->store;
	const char *cpu = runner->waiting->len ? runner_cpu(runner) : NULL, *commit = NULL;
	g_autoptr(GPtrArray) stored = NULL;
	ptr_array_each (const Waiting, waiting, runner->waiting) {
		const Subject *subject = waiting->subject;
		if (g_strcmp0(commit, waiting->commit) != 0) {
			commit = waiting->commit;
			g_clear_pointer(&stored, g_ptr_array_unref);
			stored = measurements_read(store, commit, NULL, NULL);
		}
		Measurement taken = { subject->series, cpu, subject->summary->aggregate,
				      subject->exact, waiting->samples };
		date_after(measurement_add(store, commit, &taken),
			   measurements_find(stored, &subject->series, true));
	}
	g_ptr_array_set_size(runner->waiting, 0);
	bool recorded = store_commit(store, message, error);
	runner->recorded_at = clock_seconds();
	return recorded;
}

double runner_unrecorded_seconds(const Runner *runner)
{
	return clock_seconds() - runner->recorded_at;
}

Cost runner_cost(const Runner *runner, Cost earlier)
{
	return (Cost){ runner->builds.count - earlier.builds, runner->runs - earlier.runs,
		       clock_seconds() - earlier.seconds, runner->games - earlier.games };
}

bool budget_parse(const char *text, Budget *budget, GError **error)
{
	Quantity amount;
	*budget = (Budget){ 0 };
	if (quantity_parse(text, &amount, NULL) && amount.value > 0) {
		if (text_index((const char *[]){ "run", "runs", "game", "games", NULL },
			       amount.unit) >= 0)
			budget->runs = (int)fmin(ceil(amount.value), G_MAXINT);
		else if (*amount.unit && !quantity_parse_in(text, "s", &budget->seconds, NULL))
			budget->seconds = 0;
	}
	return budget->runs || budget->seconds > 0 ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no budget; give a time or a number of runs, such as 30min, "
			  "200runs or 5000games",
			  text);
}

Budget budget_left(const Budget *budget, const Cost *cost)
{
	return (Budget){ budget->seconds > 0 ? fmax(budget->seconds - cost->seconds, DBL_MIN) : 0,
			 budget->runs ? MAX(budget->runs - cost->runs - cost->games, 1) : 0 };
}

bool budget_is_spent(const Budget *budget, const Cost *cost)
{
	return (budget->runs && cost->runs + cost->games >= budget->runs) ||
	       (budget->seconds > 0 && cost->seconds >= budget->seconds);
}

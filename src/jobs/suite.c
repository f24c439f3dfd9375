#include "jobs/suite.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "measure/harness.h"

void benchmark_drop_readings(Benchmark *benchmark)
{
	g_queue_clear_full(&benchmark->readings, g_free);
}

void benchmark_free(Benchmark *benchmark)
{
	benchmark_drop_readings(benchmark);
	g_free(benchmark);
}

Subject *suite_find(Runner *runner, Subject *suite, const char *name)
{
	name = text_intern_string(name);
	Subject *subject = g_hash_table_lookup(suite->benchmarks, name);
	if (subject)
		return subject;
	const Config *config = runner->session->config;
	const Summary *settings = config_summary(config, name);
	Benchmark *benchmark = g_new(Benchmark, 1);
	*benchmark = (Benchmark){ suite, *suite->summary };
	Summary *summary = &benchmark->summary;
	summary->name = (char *)name;
	summary->given = settings->given;
	summary->better = summary_has(settings, "better") ? settings->better : summary->better;
	summary->limit = settings->limit;
	summary->bisect = settings->bisect;
	subject = g_new(Subject, 1);
	*subject = (Subject){ summary,
			      suite->blueprint,
			      suite->series,
			      .threshold =
				      settings->threshold ? settings->threshold : suite->threshold,
			      .criterion = suite->criterion,
			      .benchmark = benchmark };
	subject->series.name = name;
	subject->series.better = subject->criterion.better = summary->better;
	g_hash_table_insert(suite->benchmarks, (char *)name, subject);
	return subject;
}

/* A harness that was asked for one of two namesakes no longer tells them apart. */
static Subject *subject_of(Runner *runner, Subject *suite, const Result *result)
{
	g_autofree char *name = report_series_name(suite->series.name, result);
	g_autofree char *full =
		result->variant ? g_strdup_printf("%s (%s)", name, result->variant) : NULL;
	Subject *known =
		full ? g_hash_table_lookup(suite->benchmarks, text_intern_string(full)) : NULL;
	return known ? known : suite_find(runner, suite, name);
}

static void add_reading(Subject *subject, const char *commit, double value)
{
	Taken reading = { subject, text_intern_string(commit), value };
	g_queue_push_tail(&subject->benchmark->readings, g_memdup2(&reading, sizeof reading));
}

bool benchmark_take(Benchmark *benchmark, const char *commit, double *value)
{
	for (GList *link = benchmark->readings.head; link; link = link->next) {
		Taken *reading = link->data;
		if (strcmp(reading->commit, commit) != 0)
			continue;
		*value = reading->value;
		g_free(reading);
		g_queue_delete_link(&benchmark->readings, link);
		return true;
	}
	return false;
}

static bool take_result(Runner *runner, Subject *subject, const char *commit, bool clean,
			const Result *result, GError **error)
{
	Benchmark *benchmark = subject->benchmark;
	const Summary *suite = benchmark->suite->summary;
	bool told = result->certainty != DIRECTION_STATED && summary_has(suite, "better");
	if (result->certainty == DIRECTION_UNKNOWN && !told &&
	    !summary_has(subject->summary, "better"))
		return result->optional ||
		       error_fail(error, ERROR_INPUT,
				  "nothing says whether lower or higher is better for '%s'; set "
				  "'better', or pass --better",
				  subject->series.name);
	Series series = { .unit = result->unit, .better = told ? suite->better : result->better };
	if (!subject_adopt_series(subject, &series, error))
		return false;
	benchmark->name = text_intern_string(result->benchmark);
	benchmark->summary.aggregate = result->aggregate;
	if (!unit_converts(result->unit, subject->series.unit))
		return true;
	g_autoptr(GArray) samples = result_samples(result);
	array_each (double, sample, samples)
		*sample = quantity_in((Quantity){ *sample, result->unit }, subject->series.unit);
	add_reading(subject, commit, runner_keep(runner, subject, commit, clean, samples));
	return true;
}

GPtrArray *suite_choose(const Subject *subject)
{
	GPtrArray *names = g_ptr_array_new();
	if (!subject->benchmark)
		return names;
	g_autoptr(GPtrArray) all = subject_list_benchmarks(subject->benchmark->suite);
	ptr_array_each (const Subject, each, all) {
		const Benchmark *benchmark = each->benchmark;
		if (each == subject && !benchmark->name) {
			g_ptr_array_set_size(names, 0);
			break;
		}
		if ((each == subject || benchmark->wanted) && benchmark->name &&
		    !g_ptr_array_find(names, benchmark->name, NULL))
			g_ptr_array_add(names, (char *)benchmark->name);
	}
	return names;
}

static void say_omissions(Runner *runner, Subject *suite, const Report *report)
{
	g_autoptr(GPtrArray) lines = omissions_describe(report->omissions);
	ptr_array_each (const char, line, lines)
		session_say(runner->session, SAY_NOTICE, "%s: %s", suite->series.name, line);
}

bool suite_take(Runner *runner, Subject *subject, const char *commit, bool clean,
		const GArray *results, GError **error)
{
	Subject *suite = subject_whole(subject);
	guint waiting = subject->benchmark ? subject->benchmark->readings.length : 0;
	array_each (Result, result, results)
		if (!take_result(runner, subject_of(runner, suite, result), commit, clean, result,
				 error))
			return false;
	if (subject->benchmark && subject->benchmark->readings.length == waiting)
		add_reading(subject, commit, NAN);
	return true;
}

bool suite_sample(Runner *runner, Subject *subject, const Build *build, GError **error)
{
	Subject *suite = subject_whole(subject);
	g_autoptr(GPtrArray) chosen = suite_choose(subject);
	g_autoptr(GPtrArray) reports = harness_run(suite->summary, &build->site, chosen, error);
	if (!reports)
		return false;
	g_autoptr(GArray) results = array_new(Result);
	ptr_array_each (const Report, report, reports) {
		if (!suite->warned)
			say_omissions(runner, suite, report);
		ptr_array_each (const Result, result, report->results)
			g_array_append_vals(results, result, 1);
	}
	suite->warned = true;
	return suite_take(runner, subject, build->job->commit, build->clean, results, error);
}

static GPtrArray *list_stored(Runner *runner, Subject *suite, const char *commit, GError **error)
{
	g_autoptr(GPtrArray) stored =
		measurements_read(runner->session->store, commit,
				  (const char *[]){ suite->series.name, NULL }, error);
	if (!stored)
		return NULL;
	g_autoptr(GPtrArray) subjects = g_ptr_array_new();
	measurements_keep(stored, suite->series.platform, suite->series.recipe);
	ptr_array_each (const Measurement, measurement, stored) {
		Subject *subject = suite_find(runner, suite, measurement->series.name);
		if (!subject_adopt_series(subject, &measurement->series, error))
			return NULL;
		g_ptr_array_add(subjects, subject);
	}
	return g_steal_pointer(&subjects);
}

GPtrArray *suite_list(Runner *runner, Subject *suite, const char *commit, bool skip_measured,
		      GError **error)
{
	g_autoptr(GPtrArray) subjects =
		skip_measured ? list_stored(runner, suite, commit, error) : g_ptr_array_new();
	if (!subjects || subjects->len)
		return g_steal_pointer(&subjects);
	for (int run = 0; run < suite->summary->samples; run++)
		if (!runner_sample(runner, suite, commit, &(double){ 0 }, error))
			return NULL;
	g_autoptr(GPtrArray) all = subject_list_benchmarks(suite);
	ptr_array_each (Subject, subject, all) {
		const Taken *latest = g_queue_peek_tail(&subject->benchmark->readings);
		if (latest && !strcmp(latest->commit, commit) && !isnan(latest->value))
			g_ptr_array_add(subjects, subject);
	}
	return g_steal_pointer(&subjects);
}

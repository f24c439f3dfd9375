#include "jobs/subject.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "jobs/suite.h"
#include "measure/executor.h"
#include "measure/machine.h"

#define RECIPE_DIGITS 12

/*
 * A recipe's hash is stored in notes, so what goes into it must never change for a recipe that
 * exists. Keys that are unset add nothing, which leaves room for new ones.
 */
static void add_part(GString *parts, const char *key, const char *value)
{
	if (value && *value)
		g_string_append_printf(parts, "%s %zu %s\n", key, strlen(value), value);
}

static void add_parts(GString *parts, const char *key, const GPtrArray *values)
{
	ptr_array_each (const char, value, values)
		add_part(parts, key, value);
}

static bool add_fingerprint(GString *parts, const Repo *repo, const Experiment *experiment,
			    GError **error)
{
	/* In today's tree, so that every commit of a hunt has the same recipe. */
	const char *dir = repo->work_tree ? repo->work_tree : repo->common_dir;
	g_auto(GStrv) env = site_environment(repo, dir, NULL);
	g_autoptr(GString) log = g_string_new("");
	g_autoptr(GString) out = g_string_new("");
	g_autoptr(GString) err = g_string_new("");
	Command command = { experiment->fingerprint,
			    NULL,
			    FINGERPRINT_TIMEOUT,
			    out,
			    err,
			    ERROR_INPUT,
			    ERROR_INPUT };
	ProcessResult result;
	if (!site_run(&(Site){ dir, env, sink_string(log) }, &command, &result, error)) {
		g_prefix_error(error, "%smend the fingerprint of '%s': ", err->str,
			       experiment->name);
		return false;
	}
	add_part(parts, "fingerprint", out->str);
	add_part(parts, "fingerprint", err->str);
	return true;
}

Blueprint *blueprint_new(const Session *session, const Experiment *experiment, GError **error)
{
	g_autoptr(GString) parts = g_string_new("");
	g_autoptr(Overlay) overlay = overlay_read(session->repo, experiment->overlay, error);
	if (!overlay ||
	    (experiment->fingerprint && !add_fingerprint(parts, session->repo, experiment, error)))
		return NULL;
	add_parts(parts, "build", experiment->build);
	add_part(parts, "overlay", experiment->overlay->len ? overlay_digest(overlay) : NULL);
	Blueprint *blueprint = g_new(Blueprint, 1);
	*blueprint =
		(Blueprint){ experiment, g_steal_pointer(&overlay),
			     text_digest(RECIPE_DIGITS, (const char *[]){ parts->str, NULL }) };
	return blueprint;
}

void blueprint_free(Blueprint *blueprint)
{
	overlay_free(blueprint->overlay);
	g_free(blueprint->digest);
	g_free(blueprint);
}

int subject_runs_per_reading(const Subject *subject)
{
	return subject->summary->aggregate == AGGREGATE_MEDIAN || subject->benchmark
		       ? 1
		       : subject->summary->samples;
}

static void add_game_parts(GString *parts, const Subject *subject)
{
	g_autofree char *conditions = summary_describe_games(subject->summary);
	add_part(parts, "binary", subject->summary->binary);
	add_part(parts, "conditions", conditions);
	add_parts(parts, "option", subject->summary->option);
	add_part(parts, "book", openings_digest(subject->openings));
}

static const char *recipe_hash(const Subject *subject)
{
	const Summary *summary = subject->summary;
	g_autoptr(GString) parts = g_string_new(subject->blueprint->digest);
	g_autofree char *runs = g_strdup_printf("%d", subject_runs_per_reading(subject));
	add_part(parts, "executor", executor_names[summary->executor]);
	add_parts(parts, "file", summary->file);
	add_parts(parts, "section", summary->section);
	add_part(parts, "run", summary->run);
	add_part(parts, "pattern", summary->pattern);
	add_part(parts, "unit", summary->unit);
	add_part(parts, "metric", metric_names[summary->metric]);
	add_part(parts, "counter", counter_names[summary->counter]);
	add_part(parts, "aggregate", aggregate_names[summary->aggregate]);
	add_part(parts, "runs", runs);
	if (subject->benchmarks)
		add_part(parts, "format", format_names[summary->format]);
	if (subject->openings)
		add_game_parts(parts, subject);
	g_autofree char *hash = text_digest(RECIPE_DIGITS, (const char *[]){ parts->str, NULL });
	return text_intern_string(hash);
}

static void warn_of_work_tree(const Session *session, const Summary *summary)
{
	g_autofree char *prefix = g_strconcat(session->repo->work_tree, "/", NULL);
	if (prefix && summary->run && strstr(summary->run, prefix))
		session_say(session, SAY_WARNING,
			    "'%s' names your work tree, which is the same for every commit; a "
			    "relative path names the commit's own file",
			    summary->run);
}

/* Each process has a seed of its own, so that games from many machines add up. */
static Openings *load_openings(const Repo *repo, const Summary *summary, GError **error)
{
	g_autofree char *book =
		summary->book ? g_canonicalize_filename(summary->book, repo->work_tree) : NULL;
	return openings_new(book, summary->chess960, (guint64)g_random_int() << 32 | g_random_int(),
			    error);
}

Subject *subject_new(const Session *session, const Summary *summary, const Blueprint *blueprint,
		     const char *threshold, GError **error)
{
	const char *platform = machine_platform(session->repo, error);
	if (!platform || !executor_check(summary, error))
		return NULL;
	warn_of_work_tree(session, summary);
	g_autoptr(Subject) subject = g_new(Subject, 1);
	*subject = (Subject){ .summary = summary,
			      .blueprint = blueprint,
			      .series = { text_intern_string(summary->name), platform, NULL,
					  text_intern_string(""), summary->better },
			      .exact = executor_is_exact(summary),
			      .threshold = threshold,
			      .criterion = { .better = summary->better, .limit = NAN } };
	if (summary->executor == EXECUTOR_UCI &&
	    !(subject->openings = load_openings(session->repo, summary, error)))
		return NULL;
	if (summary->executor == EXECUTOR_REPORT)
		subject->benchmarks =
			g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)subject_free);
	subject->series.recipe = recipe_hash(subject);
	if (summary_unit(summary) && !subject_adopt_unit(subject, summary_unit(summary), error))
		return NULL;
	return g_steal_pointer(&subject);
}

void subject_free(Subject *subject)
{
	g_clear_pointer(&subject->openings, openings_free);
	g_clear_pointer(&subject->benchmarks, g_hash_table_unref);
	g_clear_pointer(&subject->benchmark, benchmark_free);
	g_free(subject);
}

bool subject_adopt_unit(Subject *subject, const char *unit, GError **error)
{
	if (subject->unit_known)
		return true;
	if (!criterion_parse(&subject->criterion, subject->series.better, subject->threshold,
			     subject->summary->limit, unit, error)) {
		g_prefix_error(error, "'%s' needs a 'unit' in " CONFIG_FILE ", or another amount: ",
			       subject->series.name);
		return false;
	}
	subject->series.unit = text_intern_string(unit);
	subject->unit_known = true;
	return true;
}

bool subject_convert(Subject *subject, Quantity sample, double *value, GError **error)
{
	if (!subject_adopt_unit(subject, sample.unit, error) ||
	    !summary_check_units(subject->summary, sample.unit, subject->series.unit, error))
		return false;
	*value = quantity_in(sample, subject->series.unit);
	return !isnan(*value) ||
	       error_fail(error, ERROR_RUN,
			  "one run printed %s, and another %s; make the units agree, or set 'unit'",
			  unit_describe(sample.unit), unit_describe(subject->series.unit));
}

bool subject_adopt_series(Subject *subject, const Series *series, GError **error)
{
	if (subject->benchmark && !subject->unit_known && !summary_has(subject->summary, "better"))
		subject->series.better = series->better;
	return subject_adopt_unit(subject, series->unit, error);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(Subject *const *)a)->series.name, (*(Subject *const *)b)->series.name);
}

GPtrArray *subject_list_benchmarks(const Subject *suite)
{
	GPtrArray *all = g_ptr_array_new();
	GHashTableIter each;
	void *subject;
	for (g_hash_table_iter_init(&each, suite->benchmarks);
	     g_hash_table_iter_next(&each, NULL, &subject);)
		g_ptr_array_add(all, subject);
	g_ptr_array_sort(all, by_name);
	return all;
}

Subject *subject_whole(Subject *subject)
{
	return subject->benchmark ? subject->benchmark->suite : subject;
}

#include "config/recipe.h"

#include <stddef.h>
#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "stats/elo.h"

#define DEFAULT_RUN_TIMEOUT 600
#define DEFAULT_MARGIN 0.1
#define DEFAULT_PATIENCE 60
#define DEFAULT_ENGINE_BUDGET 3600

const char *const executor_names[] = { "filesize", "output", "time", "instructions",
				       "uci",      "report", NULL };
const char *const metric_names[] = { "wall", "cpu", "rss", NULL };
const char *const counter_names[] = { "hardware", "cachegrind", NULL };

enum { ONCE, MANY };

#define FOR(executor) (1U << EXECUTOR_##executor)
#define FOR_SAMPLES (FOR(OUTPUT) | FOR(TIME) | FOR(INSTRUCTIONS))
#define FOR_RUNS (FOR_SAMPLES | FOR(REPORT))
#define FOR_NUMBERS (FOR(FILESIZE) | FOR_RUNS | FOR(NONE))
#define EXPERIMENT(key, type, repeats)                                                             \
	G_STRINGIFY(key), SCOPE_EXPERIMENT, type, repeats, offsetof(Experiment, key), 0
#define SUMMARY(key, type, repeats, executors)                                                     \
	G_STRINGIFY(key), SCOPE_SUMMARY, type, repeats, offsetof(Summary, key), executors

const Key keys[] = {
	{ EXPERIMENT(build, KEY_COMMAND, MANY), "build", "CMD", "a step of the build; repeatable" },
	{ EXPERIMENT(fingerprint, KEY_COMMAND, ONCE), "fingerprint", "CMD",
	  "prints the toolchain's version" },
	{ EXPERIMENT(overlay, KEY_PATH, MANY), "overlay", "PATH",
	  "copy this from today's tree into every commit" },
	{ EXPERIMENT(path, KEY_PATH, MANY), "path", "PATH",
	  "suspect commits that touch this first" },
	{ EXPERIMENT(timeout, KEY_DURATION, ONCE), "build-timeout", "TIME",
	  "give up on a build step after this" },
	{ EXPERIMENT(incremental, KEY_BOOL, ONCE), "incremental", NULL,
	  "build on top of the last commit's outputs" },
	{ EXPERIMENT(schedule, KEY_TEXT, ONCE) },
	{ SUMMARY(executor, KEY_CHOICE, ONCE, 0), .choices = executor_names },
	{ SUMMARY(file, KEY_PATH, MANY, FOR(FILESIZE) | FOR(REPORT)), "file", "GLOB",
	  "read the report from these files; repeatable" },
	{ SUMMARY(format, KEY_CHOICE, ONCE, FOR(REPORT)), "format", "FORMAT",
	  "of the report, as for import", format_names },
	{ SUMMARY(filter, KEY_COMMAND, ONCE, FOR(REPORT)), "filter", "TEMPLATE",
	  "arguments that run only {regex} or {names}" },
	{ SUMMARY(run, KEY_COMMAND, ONCE, FOR_RUNS) },
	{ SUMMARY(section, KEY_TEXT, MANY, FOR(FILESIZE)), "section", "NAME",
	  "count only this ELF section; repeatable" },
	{ SUMMARY(pattern, KEY_COMMAND, ONCE, FOR(OUTPUT)), "pattern", "REGEX",
	  "its first group is the number printed" },
	{ SUMMARY(unit, KEY_TEXT, ONCE, FOR(OUTPUT) | FOR(NONE)), "unit", "UNIT",
	  "the unit of the number printed" },
	{ SUMMARY(metric, KEY_CHOICE, ONCE, FOR(TIME)), "metric", "NAME",
	  "wall (default), cpu or rss", metric_names },
	{ SUMMARY(counter, KEY_CHOICE, ONCE, FOR(INSTRUCTIONS)), "counter", "NAME",
	  "hardware (default) or cachegrind", counter_names },
	{ SUMMARY(samples, KEY_COUNT, ONCE, FOR_RUNS), "samples", "N", "runs in one measurement" },
	{ SUMMARY(aggregate, KEY_CHOICE, ONCE, FOR_SAMPLES | FOR(NONE)), "aggregate", "NAME",
	  "median (default), mean, min, max or sum", aggregate_names },
	{ SUMMARY(timeout, KEY_DURATION, ONCE, FOR_RUNS), "timeout", "TIME",
	  "a run that takes longer hangs (default 10min)" },
	{ SUMMARY(better, KEY_CHOICE, ONCE, FOR_NUMBERS), "better", "WAY",
	  "lower (default) or higher", direction_names },
	{ SUMMARY(threshold, KEY_TEXT, ONCE, 0), "threshold", "AMOUNT",
	  "the least change that matters: 1%, 4KiB or 10Elo" },
	{ SUMMARY(limit, KEY_TEXT, ONCE, FOR_NUMBERS), "limit", "AMOUNT",
	  "passing this matters whatever the threshold" },
	{ SUMMARY(bisect, KEY_BOOL, ONCE, 0) },
	{ SUMMARY(binary, KEY_PATH, ONCE, FOR(UCI)) },
	{ SUMMARY(tc, KEY_TEXT, ONCE, FOR(UCI)), "tc", "CLOCK",
	  "seconds for a game, and the increment (default 10+0.1)" },
	{ SUMMARY(movetime, KEY_TEXT, ONCE, FOR(UCI)), "movetime", "TIME",
	  "for each move, such as 100ms" },
	{ SUMMARY(nodes, KEY_LARGE_COUNT, ONCE, FOR(UCI)), "nodes", "N",
	  "to search for each move" },
	{ SUMMARY(depth, KEY_COUNT, ONCE, FOR(UCI)), "depth", "N", "to search to for each move" },
	{ SUMMARY(option, KEY_TEXT, MANY, FOR(UCI)), "option", "NAME=VALUE",
	  "a UCI option; repeatable" },
	{ SUMMARY(book, KEY_TEXT, ONCE, FOR(UCI)), "book", "FILE",
	  "openings, as EPD, FEN or PGN (default: made up)" },
	{ SUMMARY(chess960, KEY_BOOL, ONCE, FOR(UCI)), "chess960", NULL, "play Chess960" },
	{ SUMMARY(adjudicate, KEY_BOOL, ONCE, FOR(UCI)), "adjudicate", "BOOL",
	  "end a game when both agree on its result (default true)" },
	{ SUMMARY(trim, KEY_BOOL, ONCE, FOR(UCI)), "trim", NULL,
	  "send only the moves since a capture or pawn move" },
	{ SUMMARY(margin, KEY_DURATION, ONCE, FOR(UCI)), "margin", "TIME",
	  "how late a move may come (default 100ms)" },
	{ SUMMARY(patience, KEY_DURATION, ONCE, FOR(UCI)), "patience", "TIME",
	  "how long an engine may be silent (default 60s)" },
	{ SUMMARY(budget, KEY_DURATION, ONCE, FOR(UCI)) },
	{ 0 },
};

Experiment *experiment_new(const char *name)
{
	Experiment *experiment = g_new(Experiment, 1);
	*experiment = (Experiment){ g_strdup(name), ptr_array_owning(g_free),
				    ptr_array_owning(g_free), ptr_array_owning(g_free) };
	return experiment;
}

Summary *summary_new(const char *name)
{
	Summary *summary = g_new(Summary, 1);
	*summary = (Summary){ .name = g_strdup(name),
			      .executor = EXECUTOR_NONE,
			      .file = ptr_array_owning(g_free),
			      .section = ptr_array_owning(g_free),
			      .timeout = DEFAULT_RUN_TIMEOUT,
			      .bisect = true,
			      .option = ptr_array_owning(g_free),
			      .adjudicate = true,
			      .margin = DEFAULT_MARGIN,
			      .patience = DEFAULT_PATIENCE,
			      .budget = DEFAULT_ENGINE_BUDGET };
	return summary;
}

static void *field(const Key *key, void *owner)
{
	return (char *)owner + key->offset;
}

static void free_fields(Scope scope, void *owner)
{
	for (const Key *key = keys; key->name; key++) {
		if (key->scope == scope && key->repeats)
			g_ptr_array_unref(*(GPtrArray **)field(key, owner));
		else if (key->scope == scope && key->type <= KEY_TEXT)
			g_free(*(char **)field(key, owner));
	}
}

void experiment_free(Experiment *experiment)
{
	free_fields(SCOPE_EXPERIMENT, experiment);
	g_free(experiment->name);
	g_free(experiment);
}

void summary_free(Summary *summary)
{
	free_fields(SCOPE_SUMMARY, summary);
	g_free(summary->name);
	g_free(summary);
}

const Key *key_find_engine(const char *name, GError **error)
{
	const char *names[G_N_ELEMENTS(keys)] = { 0 };
	size_t count = 0;
	for (const Key *key = keys; key->name; key++) {
		if ((key->executors && !(key->executors & FOR(UCI))) || key->choices)
			continue;
		if (!g_ascii_strcasecmp(key->name, name))
			return key;
		names[count++] = key->name;
	}
	error_set(error, ERROR_INPUT, "unknown key for an engine; did you mean '%s'?",
		  text_nearest(names, name));
	return NULL;
}

const Key *key_find(Scope scope, const char *name, GError **error)
{
	const char *names[G_N_ELEMENTS(keys)] = { 0 };
	size_t count = 0;
	bool elsewhere = false;
	for (const Key *key = keys; key->name; key++) {
		if (!g_ascii_strcasecmp(key->name, name) && key->scope == scope)
			return key;
		elsewhere |= !g_ascii_strcasecmp(key->name, name);
		if (key->scope == scope)
			names[count++] = key->name;
	}
	if (elsewhere)
		error_set(error, ERROR_INPUT, "unknown key here; move it to the [%s] section",
			  scope == SCOPE_SUMMARY ? "experiment" : "summary");
	else
		error_set(error, ERROR_INPUT, "unknown key; did you mean '%s'?",
			  text_nearest(names, name));
	return NULL;
}

/* A path without "./" and doubled or trailing slashes, or NULL if it leaves the tree. */
static char *inside_path(const char *value, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(value, "/", -1);
	g_autoptr(GString) path = g_string_new("");
	for (char **part = parts; *part; part++) {
		if (*value == '/' || !strcmp(*part, "..") || !g_ascii_strcasecmp(*part, ".git")) {
			error_set(error, ERROR_INPUT,
				  "'%s' is outside the tree, where every commit would share it; "
				  "give a "
				  "path from the repository's root",
				  value);
			return NULL;
		}
		if (**part && strcmp(*part, ".") != 0)
			g_string_append_printf(path, "%s%s", path->len ? "/" : "", *part);
	}
	return g_strdup(path->len ? path->str : ".");
}

static bool set_string(const Key *key, void *target, const char *value, GError **error)
{
	char *text = key->type == KEY_PATH ? inside_path(value, error) : g_strdup(value);
	if (!text)
		return false;
	if (key->repeats) {
		g_ptr_array_add(*(GPtrArray **)target, text);
		return true;
	}
	bool twice = *(char **)target && key->type == KEY_COMMAND;
	g_free(*(char **)target);
	*(char **)target = text;
	return !twice ||
	       error_fail(error, ERROR_INPUT, "it is set twice; keep one, or join the two");
}

static bool set_choice(const Key *key, unsigned *target, const char *value, GError **error)
{
	int index = text_index(key->choices, value);
	g_autofree char *all = g_strjoinv(", ", (char **)key->choices);
	if (index < 0)
		return error_fail(error, ERROR_INPUT, "'%s' is not one of %s; did you mean '%s'?",
				  value, all, text_nearest(key->choices, value));
	*target = (unsigned)index;
	return true;
}

static bool set_bool(bool *target, const char *value, GError **error)
{
	int truth = value ? text_truth(value) : 1;
	if (truth < 0)
		return error_fail(error, ERROR_INPUT,
				  "'%s' is neither true nor false; write one of those", value);
	*target = truth;
	return true;
}

static bool set_count(int *target, const char *value, int most, GError **error)
{
	gint64 count;
	if (!g_ascii_string_to_signed(value, 10, 1, most, &count, NULL))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is no count; write a whole number from 1 to %d", value,
				  most);
	*target = (int)count;
	return true;
}

static bool set_duration(double *target, const char *value, GError **error)
{
	return (quantity_parse_in(value, "s", target, NULL) && *target >= 0) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no duration; write one such as 30s or 5min, or 0 for none",
			  value);
}

static bool set_schedule(Schedule *schedule, const char *value, GError **error)
{
	static const char *const words[] = { "head", "heads", "commit", "commits", NULL };
	int word = text_index(words, value);
	Quantity given;
	*schedule = (Schedule){ word >= 2 };
	return word >= 0 ||
	       (quantity_parse(value, &given, NULL) && *given.unit &&
		quantity_parse_in(value, "s", &schedule->interval, NULL) &&
		schedule->interval > 0) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no schedule; write head, commit, or an interval such as 6h",
			  value);
}

void *key_owner(const Key *key, Summary *summary)
{
	return key->scope == SCOPE_SUMMARY ? (void *)summary : summary->experiment;
}

static char *spell(const Key *key, const void *value)
{
	switch (key->type) {
	case KEY_CHOICE:
		return g_strdup(key->choices[*(const unsigned *)value]);
	case KEY_BOOL:
		return g_strdup(*(const bool *)value ? "true" : "false");
	case KEY_COUNT:
	case KEY_LARGE_COUNT:
		return *(const int *)value ? g_strdup_printf("%d", *(const int *)value) : NULL;
	case KEY_DURATION:
		return g_strdup_printf("%.17g", *(const double *)value);
	default:
		return g_strdup(*(char *const *)value);
	}
}

GPtrArray *key_values(const Key *key, const Summary *summary)
{
	const void *value = field(key, key_owner(key, (Summary *)summary));
	/* An engine's section sets its executor without the key. */
	bool set = key->scope != SCOPE_SUMMARY || summary_has(summary, key->name) ||
		   (key->choices == executor_names && summary->executor != EXECUTOR_NONE);
	GPtrArray *values = ptr_array_owning(g_free);
	char *text = set && !key->repeats ? spell(key, value) : NULL;
	if (text)
		g_ptr_array_add(values, text);
	if (key->repeats)
		ptr_array_each (const char, each, *(GPtrArray *const *)value)
			g_ptr_array_add(values, g_strdup(each));
	return values;
}

bool key_set(const Key *key, void *owner, const char *value, GError **error)
{
	if (key->scope == SCOPE_SUMMARY)
		((Summary *)owner)->given |= G_GUINT64_CONSTANT(1) << (key - keys);
	if (value ? !*value : key->type != KEY_BOOL)
		return error_fail(error, ERROR_INPUT,
				  "it has no value; give it one, or leave it out");
	if (!strcmp(key->name, "schedule") && value &&
	    !set_schedule(&((Experiment *)owner)->timing, value, error))
		return false;
	switch (key->type) {
	case KEY_CHOICE:
		return set_choice(key, field(key, owner), value, error);
	case KEY_BOOL:
		return set_bool(field(key, owner), value ? value : "true", error);
	case KEY_COUNT:
		return set_count(field(key, owner), value, LIMIT_SAMPLES, error);
	case KEY_LARGE_COUNT:
		return set_count(field(key, owner), value, G_MAXINT, error);
	case KEY_DURATION:
		return set_duration(field(key, owner), value, error);
	default:
		return set_string(key, field(key, owner), value, error);
	}
}

static void reset_search_limits(Summary *summary)
{
	g_clear_pointer(&summary->tc, g_free);
	g_clear_pointer(&summary->movetime, g_free);
	summary->nodes = summary->depth = 0;
}

void key_reset(const Key *key, void *owner)
{
	if (text_index((const char *[]){ "tc", "movetime", "nodes", "depth", NULL }, key->name) >=
	    0)
		reset_search_limits(owner);
	else if (key->repeats)
		g_ptr_array_set_size(*(GPtrArray **)field(key, owner), 0);
	else if (key->type == KEY_COMMAND)
		g_clear_pointer((char **)field(key, owner), g_free);
}

bool summary_has(const Summary *summary, const char *key)
{
	return summary->given >> (key_find(SCOPE_SUMMARY, key, NULL) - keys) & 1;
}

void summary_inherit(Summary *summary, const Summary *from, bool with_direction)
{
	static const char *const inherited[] = { "better", "threshold", "limit", "bisect", NULL };
	for (const char *const *name = inherited + !with_direction; *name; name++) {
		const Key *key = key_find(SCOPE_SUMMARY, *name, NULL);
		if (summary_has(summary, *name) || !summary_has(from, *name))
			continue;
		g_autofree char *value = spell(key, field(key, (Summary *)from));
		key_set(key, summary, value, NULL);
	}
}

const char *summary_unit(const Summary *summary)
{
	switch (summary->executor) {
	case EXECUTOR_FILESIZE:
		return "B";
	case EXECUTOR_TIME:
		return summary->metric == METRIC_RSS ? "B" : "s";
	case EXECUTOR_INSTRUCTIONS:
		return "instructions";
	case EXECUTOR_UCI:
		return ELO_UNIT;
	default:
		return summary->unit;
	}
}

#include "config/config.h"

#include <fnmatch.h>
#include <string.h>

#include "base/containers.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "config/syntax.h"
#include "notes/measurement.h"

#define GLOB_MARKS "*?"

Config *config_new(void)
{
	Config *config = g_new(Config, 1);
	*config = (Config){ .branches = ptr_array_owning(g_free),
			    .experiments = ptr_array_owning(experiment_free),
			    .summaries = ptr_array_owning(summary_free),
			    .experiment_places = string_table_new(NULL),
			    .summary_places = string_table_new(NULL),
			    .derived = string_table_new(summary_free),
			    .globs = g_ptr_array_new() };
	return config;
}

Experiment *config_experiment(const Config *config, const char *name)
{
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(config->experiment_places, name));
	return place ? config->experiments->pdata[place - 1] : NULL;
}

static Summary *find_section(const Config *config, const char *name)
{
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(config->summary_places, name));
	return place ? config->summaries->pdata[place - 1] : NULL;
}

static Experiment *declare_experiment(Config *config, const char *name)
{
	Experiment *experiment = config_experiment(config, name);
	if (experiment)
		return experiment;
	g_ptr_array_add(config->experiments, experiment = experiment_new(name));
	g_hash_table_insert(config->experiment_places, experiment->name,
			    GUINT_TO_POINTER(config->experiments->len));
	return experiment;
}

static Summary *declare_summary(Config *config, const char *name)
{
	Summary *summary = find_section(config, name);
	if (summary)
		return summary;
	g_ptr_array_add(config->summaries, summary = summary_new(name));
	g_hash_table_insert(config->summary_places, summary->name,
			    GUINT_TO_POINTER(config->summaries->len));
	if (strpbrk(name, GLOB_MARKS))
		g_ptr_array_add(config->globs, summary);
	return summary;
}

Config *config_of_one(const char *series, GError **error)
{
	if (!series_check_name(series, error))
		return NULL;
	g_autofree char *experiment = g_strndup(series, strcspn(series, "/"));
	Config *config = config_new();
	declare_summary(config, series)->experiment = declare_experiment(config, experiment);
	return config;
}

void config_free(Config *config)
{
	if (!config)
		return;
	g_ptr_array_unref(config->branches);
	g_ptr_array_unref(config->experiments);
	g_ptr_array_unref(config->summaries);
	g_hash_table_unref(config->experiment_places);
	g_hash_table_unref(config->summary_places);
	g_hash_table_unref(config->derived);
	g_ptr_array_unref(config->globs);
	g_free(config->threshold);
	g_free(config);
}

Summary *config_report(const Config *config, const char *series)
{
	g_autofree char *name = g_strdup(series);
	for (char *slash; (slash = strrchr(name, '/'));) {
		*slash = '\0';
		Summary *summary = find_section(config, name);
		if (summary && summary->executor == EXECUTOR_REPORT)
			return summary;
	}
	return NULL;
}

/* Whether any section gave it something. An engine's threshold is in Elo, so globs leave it alone.
 */
static bool inherit(const Config *config, Summary *summary)
{
	const Summary *report = config_report(config, summary->name);
	bool any = report;
	for (guint i = config->globs->len; summary->executor != EXECUTOR_UCI && i--;) {
		const Summary *glob = config->globs->pdata[i];
		if (glob->executor != EXECUTOR_NONE ||
		    !g_pattern_match_simple(glob->name, summary->name))
			continue;
		summary_inherit(summary, glob, true);
		any = true;
	}
	/* One report may mix directions, and its formats know them better. */
	if (report)
		summary_inherit(summary, report, false);
	return any;
}

Summary *config_summary(const Config *config, const char *name)
{
	Summary *summary = find_section(config, name);
	if (summary || (summary = g_hash_table_lookup(config->derived, name)))
		return summary;
	summary = summary_new(name);
	if (inherit(config, summary))
		g_hash_table_insert(config->derived, summary->name, summary);
	else
		g_clear_pointer(&summary, summary_free);
	return summary;
}

bool config_tracks(const Config *config, const char *branch)
{
	ptr_array_each (const char, pattern, config->branches)
		if (!fnmatch(pattern, branch, 0))
			return true;
	return !config->branches->len && (!strcmp(branch, "main") || !strcmp(branch, "master"));
}

const char *config_threshold(const Config *config, const Summary *summary)
{
	if (summary && summary->threshold)
		return summary->threshold;
	return config->threshold ? config->threshold : DEFAULT_THRESHOLD;
}

static bool experiment_check_name(const char *name, GError **error)
{
	return (*name && !strchr(name, '/') && text_is_plain(name, LIMIT_NAME_BYTES)) ||
	       error_fail(error, ERROR_INPUT,
			  "'%.80s' cannot name an experiment; use a word without slashes", name);
}

static Summary *declare_engine(Config *config, const char *name)
{
	g_autofree char *series = g_strconcat(name, ENGINE_SUMMARY, NULL);
	Summary *summary = declare_summary(config, series);
	summary->executor = EXECUTOR_UCI;
	return summary;
}

static bool declare(Config *config, const char *kind, const char *name, GError **error)
{
	enum { PROJECT, EXPERIMENT, SUMMARY, ENGINE };
	static const char *const kinds[] = { "crucible", "experiment", "summary", "engine", NULL };
	int which = text_index(kinds, kind);
	if (!g_ascii_strncasecmp(kind, "include", strlen("include")))
		return error_fail(error, ERROR_INPUT,
				  "[%s] is not allowed; copy its keys into this file", kind);
	const char *dot = strchr(kind, '.');
	if (dot)
		return error_fail(error, ERROR_INPUT,
				  "a section's name goes in quotes; write [%.*s \"%s\"]",
				  (int)(dot - kind), kind, dot + 1);
	if (which < 0)
		return error_fail(error, ERROR_INPUT, "unknown section [%s]; did you mean [%s]?",
				  kind, text_nearest(kinds, kind));
	if (which == PROJECT)
		return !name || error_fail(error, ERROR_INPUT,
					   "[crucible] takes no name; remove \"%s\"", name);
	if (!name)
		return error_fail(error, ERROR_INPUT, "[%s] needs a name, as in [%s \"%s\"]", kind,
				  kind, which == SUMMARY ? "app/size" : "app");
	if (which != SUMMARY)
		declare_experiment(config, name);
	if (which == SUMMARY)
		declare_summary(config, name);
	if (which == ENGINE)
		declare_engine(config, name);
	if (config->globs->len > LIMIT_CONFIG_GLOBS)
		return error_fail(error, ERROR_INPUT,
				  "more than %d sections have globs; use fewer, wider ones",
				  LIMIT_CONFIG_GLOBS);
	return which == SUMMARY ? series_check_name(name, error)
				: experiment_check_name(name, error);
}

static bool set_project_key(Config *config, const char *key, const char *value, GError **error)
{
	static const char *const known[] = { "branch", "threshold", NULL };
	static const char *const personal[] = { "platform", "cachesize",       "logsize", "jobs",
						"launcher", "launchertimeout", "remote",  NULL };
	Criterion criterion;
	if (text_index(personal, key) >= 0)
		return error_fail(error, ERROR_INPUT,
				  "it belongs to a machine; remove it, and run 'git config "
				  "crucible.%s VALUE'",
				  key);
	if (text_index(known, key) < 0)
		return error_fail(error, ERROR_INPUT, "unknown key; did you mean '%s'?",
				  text_nearest(known, key));
	if (!value || !*value)
		return error_fail(error, ERROR_INPUT,
				  "it has no value; give it one, or leave it out");
	if (!strcmp(key, "branch")) {
		g_ptr_array_add(config->branches, g_strdup(value));
		return true;
	}
	g_free(config->threshold);
	config->threshold = g_strdup(value);
	if (!g_str_has_suffix(value, "%"))
		return error_fail(error, ERROR_INPUT,
				  "'%s' would not suit every unit; write a percentage, such as 5%%",
				  value);
	return criterion_parse(&criterion, BETTER_LOWER, value, NULL, "", error);
}

static bool set_entry(Config *config, const ConfigEntry *entry, GError **error)
{
	if (!entry->kind)
		return error_fail(error, ERROR_INPUT,
				  "it is outside any section; put a header such as [experiment "
				  "\"app\"] above it");
	if (!entry->name)
		return set_project_key(config, entry->key, entry->value, error);
	Scope scope = strcmp(entry->kind, "summary") ? SCOPE_EXPERIMENT : SCOPE_SUMMARY;
	void *owner = scope == SCOPE_SUMMARY ? (void *)find_section(config, entry->name)
					     : (void *)config_experiment(config, entry->name);
	bool engine = !strcmp(entry->kind, "engine");
	const Key *key =
		engine ? key_find_engine(entry->key, error) : key_find(scope, entry->key, error);
	if (engine && key && key->scope == SCOPE_SUMMARY)
		owner = declare_engine(config, entry->name);
	return key && key_set(key, owner, entry->value, error);
}

static bool load_entry(const ConfigEntry *entry, void *config, GError **error)
{
	if (!entry->key)
		return declare(config, entry->kind, entry->name, error);
	if (set_entry(config, entry, error))
		return true;
	g_prefix_error(error, "%s: ", entry->key);
	if (entry->name)
		g_prefix_error(error, "%s.", entry->name);
	if (entry->kind)
		g_prefix_error(error, "%s.", entry->kind);
	return false;
}

static bool link_summary(const Config *config, Summary *summary, GError **error)
{
	g_autofree char *name = g_strndup(summary->name, strcspn(summary->name, "/"));
	if (summary->executor != EXECUTOR_NONE)
		summary->experiment = config_experiment(config, name);
	if (summary->executor != EXECUTOR_NONE || !strpbrk(summary->name, GLOB_MARKS))
		inherit(config, summary);
	if (!summary_finish(summary, error))
		return false;
	return summary->executor == EXECUTOR_NONE || summary->experiment ||
	       error_fail(
		       error, ERROR_INPUT,
		       "its experiment is missing; add [experiment \"%s\"], or rename the summary",
		       name);
}

static bool read_text(const char *path, char **text, GError **error)
{
	struct stat status;
	gsize length;
	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    (size_t)status.st_size > LIMIT_CONFIG_BYTES)
		return error_fail(error, ERROR_INPUT,
				  CONFIG_FILE
				  " must be a file of at most %zu MiB; check what is there",
				  LIMIT_CONFIG_BYTES / MIB);
	if (!g_file_get_contents(path, text, &length, error))
		return false;
	return strlen(*text) == length ||
	       error_fail(error, ERROR_INPUT,
			  CONFIG_FILE " has NUL bytes, as UTF-16 does; save it as UTF-8");
}

Config *config_load(const Repo *repo, GError **error)
{
	g_autofree char *path = repo_top_file(repo, CONFIG_FILE);
	return config_load_file(path, error);
}

Config *config_load_file(const char *path, GError **error)
{
	g_autoptr(Config) config = config_new();
	g_autofree char *text = NULL;
	config->present = path != NULL;
	if (!config->present)
		return g_steal_pointer(&config);
	if (!read_text(path, &text, error))
		return NULL;
	if (!syntax_read(text, load_entry, config, error)) {
		g_prefix_error(error, CONFIG_FILE ":");
		return NULL;
	}
	ptr_array_each (Summary, summary, config->summaries) {
		if (!link_summary(config, summary, error)) {
			if (summary->executor == EXECUTOR_UCI && !summary_has(summary, "executor"))
				g_prefix_error(error, CONFIG_FILE ": engine.%s: ",
					       summary->experiment->name);
			else
				g_prefix_error(error, CONFIG_FILE ": summary.%s: ", summary->name);
			return NULL;
		}
	}
	return g_steal_pointer(&config);
}

static bool check_selects(const GPtrArray *measurable, const char *name, GError **error)
{
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	ptr_array_each (Summary, summary, measurable) {
		if (series_selected((const char *[]){ name, NULL }, summary->name))
			return true;
		g_ptr_array_add(known, summary->name);
		g_ptr_array_add(known, summary->experiment->name);
	}
	g_ptr_array_add(known, NULL);
	return error_fail(error, ERROR_INPUT,
			  CONFIG_FILE " does not say how to measure '%s'; did you mean '%s'?", name,
			  text_nearest((const char *const *)known->pdata, name));
}

GPtrArray *config_select(const Config *config, const char *const *names, GError **error)
{
	g_autoptr(GPtrArray) selected = g_ptr_array_new();
	ptr_array_each (Summary, summary, config->summaries)
		if (summary->experiment)
			g_ptr_array_add(selected, summary);
	if (!selected->len) {
		error_set(error, ERROR_INPUT,
			  config->present
				  ? CONFIG_FILE " has nothing to measure; add an [experiment], and "
						"a [summary] with an executor"
				  : "there is no " CONFIG_FILE
				    " to say what to measure; 'git crucible init' writes one");
		return NULL;
	}
	for (const char *const *name = names; *name; name++)
		if (!check_selects(selected, *name, error))
			return NULL;
	for (guint i = selected->len; *names && i--;)
		if (!series_selected(names, ((Summary *)selected->pdata[i])->name))
			g_ptr_array_remove_index(selected, i);
	return g_steal_pointer(&selected);
}

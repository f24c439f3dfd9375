#include "config/config.h"

#include <fnmatch.h>
#include <git2.h>
#include <string.h>

#include "base/containers.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "config/syntax.h"
#include "git/objects.h"
#include "notes/measurement.h"

#define GLOB_MARKS "*?"

Config *config_new(void)
{
	Config *config = g_new(Config, 1);
	*config = (Config){ .branches = ptr_array_owning(g_free),
			    .experiments = ptr_array_owning(experiment_free),
			    .summaries = ptr_array_owning(summary_free),
			    .derived = string_table_new(summary_free) };
	return config;
}

Config *config_of_one(const char *series, GError **error)
{
	if (!series_check_name(series, error))
		return NULL;
	g_autofree char *experiment = g_strndup(series, strcspn(series, "/"));
	Config *config = config_new();
	Summary *summary = summary_new(series);
	summary->experiment = experiment_new(experiment);
	g_ptr_array_add(config->summaries, summary);
	g_ptr_array_add(config->experiments, summary->experiment);
	return config;
}

void config_free(Config *config)
{
	if (!config)
		return;
	g_ptr_array_unref(config->branches);
	g_ptr_array_unref(config->experiments);
	g_ptr_array_unref(config->summaries);
	g_hash_table_unref(config->derived);
	g_free(config->threshold);
	g_free(config);
}

Experiment *config_experiment(const Config *config, const char *name)
{
	ptr_array_each (Experiment, experiment, config->experiments)
		if (!strcmp(experiment->name, name))
			return experiment;
	return NULL;
}

static Summary *find_section(const Config *config, const char *name)
{
	ptr_array_each (Summary, summary, config->summaries)
		if (!strcmp(summary->name, name))
			return summary;
	return NULL;
}

Summary *config_report(const Config *config, const char *series)
{
	ptr_array_each (Summary, summary, config->summaries)
		if (summary->executor == EXECUTOR_REPORT &&
		    g_str_has_prefix(series, summary->name) && series[strlen(summary->name)] == '/')
			return summary;
	return NULL;
}

/* Whether any section gave it something. An engine's threshold is in Elo, so globs leave it alone.
 */
static bool inherit(const Config *config, Summary *summary)
{
	const Summary *report = config_report(config, summary->name);
	bool any = report;
	for (guint i = config->summaries->len; summary->executor != EXECUTOR_UCI && i--;) {
		const Summary *glob = config->summaries->pdata[i];
		if (glob->executor != EXECUTOR_NONE || !strpbrk(glob->name, GLOB_MARKS) ||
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

static Summary *declare_summary(Config *config, const char *name)
{
	Summary *summary = find_section(config, name);
	if (!summary)
		g_ptr_array_add(config->summaries, summary = summary_new(name));
	return summary;
}

static Summary *declare_engine(Config *config, const char *name)
{
	g_autofree char *series = g_strconcat(name, ENGINE_SUMMARY, NULL);
	Summary *summary = declare_summary(config, series);
	summary->executor = EXECUTOR_UCI;
	return summary;
}

static bool declare(const char *kind, const char *name, void *data, GError **error)
{
	enum { PROJECT, EXPERIMENT, SUMMARY, ENGINE };
	static const char *const kinds[] = { "crucible", "experiment", "summary", "engine", NULL };
	Config *config = data;
	int which = text_index(kinds, kind);
	if (!g_ascii_strncasecmp(kind, "include", strlen("include")))
		return error_fail(error, ERROR_INPUT,
				  "[%s] is not allowed; copy its keys into this file", kind);
	if (which < 0)
		return error_fail(error, ERROR_INPUT, "unknown section [%s]; did you mean [%s]?",
				  kind, text_nearest(kinds, kind));
	if (which == PROJECT)
		return !name || error_fail(error, ERROR_INPUT,
					   "[crucible] takes no name; remove \"%s\"", name);
	if (!name)
		return error_fail(error, ERROR_INPUT, "[%s] needs a name, as in [%s \"%s\"]", kind,
				  kind, which == SUMMARY ? "app/size" : "app");
	if (which != SUMMARY && !config_experiment(config, name))
		g_ptr_array_add(config->experiments, experiment_new(name));
	if (which == SUMMARY)
		declare_summary(config, name);
	if (which == ENGINE)
		declare_engine(config, name);
	return which == SUMMARY ? series_check_name(name, error)
				: experiment_check_name(name, error);
}

static bool set_project_key(Config *config, const char *key, const char *value, GError **error)
{
	static const char *const known[] = { "branch", "threshold", NULL };
	static const char *const personal[] = { "platform", "cachesize", "logsize", "jobs",
						"launcher", "remote",    NULL };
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

/* `full` is "section.key" or "section.name.key". */
static bool set_entry(Config *config, const char *full, const char *value, GError **error)
{
	const char *first = strchr(full, '.'), *last = strrchr(full, '.');
	if (!first)
		return error_fail(error, ERROR_INPUT,
				  "it is outside any section; put a header such as [experiment "
				  "\"app\"] above it");
	if (first == last)
		return set_project_key(config, last + 1, value, error);
	g_autofree char *name = g_strndup(first + 1, (gsize)(last - first - 1));
	Scope scope = g_str_has_prefix(full, "summary.") ? SCOPE_SUMMARY : SCOPE_EXPERIMENT;
	void *owner = scope == SCOPE_SUMMARY ? (void *)find_section(config, name)
					     : (void *)config_experiment(config, name);
	if (!owner)
		return error_fail(
			error, ERROR_INPUT,
			"its section's header cannot be read; give the header a line of its own");
	bool engine = g_str_has_prefix(full, "engine.");
	const Key *key =
		engine ? key_find_engine(last + 1, error) : key_find(scope, last + 1, error);
	if (engine && key && key->scope == SCOPE_SUMMARY)
		owner = declare_engine(config, name);
	return key && key_set(key, owner, value, error);
}

typedef struct {
	Config *config;
	GError **error;
} Loader;

static int load_entry(const git_config_entry *entry, void *data)
{
	const Loader *loader = data;
	if (set_entry(loader->config, entry->name, entry->value, loader->error))
		return 0;
	g_prefix_error(loader->error, CONFIG_FILE ": %s: ", entry->name);
	return GIT_EUSER;
}

static bool load_entries(Config *config, const char *path, GError **error)
{
	objects_start_library();
	git_config *file = NULL;
	int status = git_config_open_ondisk(&file, path);
	if (!status)
		status = git_config_foreach(file, load_entry, &(Loader){ config, error });
	if (status && status != GIT_EUSER)
		error_set(error, ERROR_INPUT,
			  CONFIG_FILE ": %s; 'git help config' gives the syntax",
			  git_error_last() ? git_error_last()->message : "cannot be read");
	git_config_free(file);
	return !status;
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
	if (!syntax_check(text, declare, config, error)) {
		g_prefix_error(error, CONFIG_FILE ":");
		return NULL;
	}
	if (!load_entries(config, path, error))
		return NULL;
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

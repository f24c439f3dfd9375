/* Today's `.crucible`, which measures every commit. */
#ifndef CRUCIBLE_CONFIG_CONFIG_H
#define CRUCIBLE_CONFIG_CONFIG_H

#include "config/recipe.h"
#include "git/repo.h"

#define CONFIG_FILE ".crucible"

/* [engine "NAME"] is an experiment, with one summary whose name ends in this. */
#define ENGINE_SUMMARY "/elo"

typedef struct {
	bool present;        /* the file exists */
	GPtrArray *branches; /* patterns of the tracked branches */
	char *threshold;     /* the project's own, or NULL */
	GPtrArray *experiments, *summaries;
	/* The rest is private. The first two map a name to its index plus 1. */
	GHashTable *experiment_places, *summary_places, *derived;
	GPtrArray *globs;
} Config;

Config *config_new(void);

/* One that has an empty summary of that name, and its experiment. */
Config *config_of_one(const char *series, GError **error);

/* Without the file, the config is empty. Errors give the file, the key and the fix. */
Config *config_load(const Repo *repo, GError **error);

/* The same from any file, or from none if `path` is NULL. */
Config *config_load_file(const char *path, GError **error);

void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* NULL if there is none of that name. */
Experiment *config_experiment(const Config *config, const char *name);

/*
 * The settings of a series: those of its own section, then of the sections whose glob matches it,
 * the last first, then of its report. NULL if there is none of these.
 */
Summary *config_summary(const Config *config, const char *name);

/* The `report` summary that would yield this series, or NULL; of several, the innermost. */
Summary *config_report(const Config *config, const char *series);

/*
 * The summaries that can be measured, borrowed: those that `names` name, themselves or by their
 * experiment, or all if `names` is empty. It is an error if a name, or the whole, selects none.
 */
GPtrArray *config_select(const Config *config, const char *const *names, GError **error);

/* Whether a branch of that name, such as "main", is tracked. */
bool config_tracks(const Config *config, const char *branch);

/* The threshold that applies to `summary`, which may be NULL. */
const char *config_threshold(const Config *config, const Summary *summary);

#endif

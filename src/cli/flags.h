/* The keys of `.crucible` as flags, which `bisect`, `compare` and `init` share. */
#ifndef CRUCIBLE_CLI_FLAGS_H
#define CRUCIBLE_CLI_FLAGS_H

#include "config/config.h"

typedef struct {
	const Key *key;
	char *value;
	char *flag; /* as typed; NULL if another flag implied the setting */
} Setting;

typedef struct {
	GArray *options;  /* GOptionEntry, whose callbacks need this struct as their data */
	GArray *settings; /* Setting, in the order given */
	/* A flag that says what to measure, such as --size, was given, so no config is needed. */
	bool complete;
	Executor executor;
	const char *target; /* that flag's value */
} RecipeFlags;

void recipe_flags_init(RecipeFlags *flags);
void recipe_flags_release(RecipeFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecipeFlags, recipe_flags_release)

const GOptionEntry *recipe_flags_options(const RecipeFlags *flags);

/* Lays the flags over a summary and its experiment. */
bool recipe_flags_apply(const RecipeFlags *flags, Summary *summary, GError **error);

/* From complete flags, a config of one summary. If `name` is NULL, the flags decide it. */
Config *recipe_flags_config(const RecipeFlags *flags, const char *name, GError **error);

/* The flags as they could be typed again, without this machine's paths. NULL if there are none. */
char *recipe_flags_describe(const RecipeFlags *flags, const Repo *repo);

/* The series that `--engine NAME` stands for, interned; NULL for NULL. */
const char *engine_series(const char *name);

#define OPTION_JOBS(target)                                                                        \
	OPTION_STRING("jobs", 'j', target, "N",                                                    \
		      "builds, games or workers at once (default: crucible.jobs)")

/* Reads "0.99" or "99%" into `*confidence`; NULL gives the default. */
bool confidence_parse(const char *text, double *confidence, GError **error);

#endif

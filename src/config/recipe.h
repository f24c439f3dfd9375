/* Experiments and summaries, and the keys that set them, from `.crucible` or from flags. */
#ifndef CRUCIBLE_CONFIG_RECIPE_H
#define CRUCIBLE_CONFIG_RECIPE_H

#include "chess/arena.h"
#include "formats/report.h"
#include "stats/criterion.h"
#include "stats/estimate.h"

typedef enum {
	EXECUTOR_FILESIZE,
	EXECUTOR_OUTPUT,
	EXECUTOR_TIME,
	EXECUTOR_INSTRUCTIONS,
	EXECUTOR_UCI,    /* it plays games: an engine */
	EXECUTOR_REPORT, /* a harness, with one series for each of its benchmarks */
	EXECUTOR_NONE,   /* its numbers come from `add` */
} Executor;

typedef enum { METRIC_WALL, METRIC_CPU, METRIC_RSS } Metric;
typedef enum { COUNTER_HARDWARE, COUNTER_CACHEGRIND } Counter;

/* In the order of the enums, NULL-terminated. */
extern const char *const executor_names[];
extern const char *const metric_names[];
extern const char *const counter_names[];

/* In a filter: the benchmarks as one regular expression, or as one word each. */
#define FILTER_REGEX "{regex}"
#define FILTER_NAMES "{names}"

/* Lists hold strings and are never NULL. A string that was not set is NULL. */
typedef struct {
	char *name;
	GPtrArray *build, *overlay, *path;
	char *fingerprint;
	double timeout; /* seconds for each step; 0: none */
	bool incremental;
} Experiment;

typedef struct {
	char *name;
	Experiment *experiment; /* borrowed; NULL with EXECUTOR_NONE */
	Executor executor;
	GPtrArray *file, *section;
	char *run, *pattern, *unit;
	Format format;
	char *filter;
	Metric metric;
	Counter counter;
	int samples;
	Aggregate aggregate;
	double timeout; /* seconds for each run; 0: none */
	Direction better;
	char *threshold, *limit;
	bool bisect;

	/* Of an engine. */
	char *binary, *tc, *movetime, *book;
	GPtrArray *option;
	int nodes, depth;
	bool chess960, adjudicate, trim;
	double margin, patience;
	double budget;         /* seconds, for a match or hunt that `run` starts; 0: no bound */
	Conditions conditions; /* worked out from the above, */
	int threads;           /* and the cores that one game keeps busy */

	guint64 given; /* a bit for each member of `keys` that was set */
} Summary;

Experiment *experiment_new(const char *name);
void experiment_free(Experiment *experiment);
Summary *summary_new(const char *name);
void summary_free(Summary *summary);

typedef enum { SCOPE_EXPERIMENT, SCOPE_SUMMARY } Scope;

typedef enum {
	KEY_COMMAND, /* or pattern: git's syntax must not alter it */
	KEY_PATH,    /* inside the work directory */
	KEY_TEXT,
	KEY_CHOICE,
	KEY_BOOL,
	KEY_COUNT,
	KEY_LARGE_COUNT,
	KEY_DURATION,
} KeyType;

typedef struct {
	const char *name;
	Scope scope;
	KeyType type;
	bool repeats;
	unsigned offset;
	unsigned executors; /* a bit for each that it applies to; 0: all */
	/* As a flag of `bisect` and `init`, if it is one. */
	const char *flag, *argument, *help;
	const char *const *choices;
} Key;

/* Ends with a NULL name. */
extern const Key keys[];

/* An [engine] section has the keys of both scopes, those of its experiment first. */
const Key *key_find_engine(const char *name, GError **error);

/* The error for an unknown key names the nearest. */
const Key *key_find(Scope scope, const char *name, GError **error);

/* Sets a key of an Experiment or a Summary, as its scope says. A NULL value is git's bare key. */
bool key_set(const Key *key, void *owner, const char *value, GError **error);

/*
 * Empties a key that repeats, or unsets a command, so that it can be given afresh. A limit on an
 * engine's search takes all others with it.
 */
void key_reset(const Key *key, void *owner);

bool summary_has(const Summary *summary, const char *key);

/* Gives `summary` the threshold, limit, direction and `bisect` of `from`, unless it has its own. */
void summary_inherit(Summary *summary, const Summary *from, bool with_direction);

/* Checks that the keys fit together, and fills in the defaults. */
bool summary_finish(Summary *summary, GError **error);

/* Fails if its values come in two units, and its threshold or limit could be in either. */
bool summary_check_units(const Summary *summary, const char *one, const char *other,
			 GError **error);

/* An engine's conditions, as in "tc 10+0.1, chess960". It joins the recipe, so its form is fixed.
 */
char *summary_describe_games(const Summary *summary);

/* The unit of its values, or NULL if only a run can tell. */
const char *summary_unit(const Summary *summary);

#endif

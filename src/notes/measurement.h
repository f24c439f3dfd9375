/* Samples in the notes, and what they come to when those of one commit are pooled. */
#ifndef CRUCIBLE_NOTES_MEASUREMENT_H
#define CRUCIBLE_NOTES_MEASUREMENT_H

#include "notes/store.h"
#include "stats/criterion.h"
#include "stats/estimate.h"

/* What a number is. Every string is interned, so equal means the same pointer. */
typedef struct {
	const char *name;
	const char *platform;
	const char *recipe; /* "" for a number measured elsewhere */
	const char *unit;
	Direction better;
} Series;

/* Whether `name` has the form "experiment/summary"; the error says why not. */
bool series_check_name(const char *name, GError **error);

/* Whether the two have one name and platform, whatever their recipes and units. */
bool series_same(const Series *a, const Series *b);

/* For tables keyed by a Series. */
guint series_hash(const void *series);

/* Whether values of the two can be compared, after converting units. */
bool series_comparable(const Series *a, const Series *b);

/* To and from the members "series", "platform", "recipe", "unit" and "better". */
void series_put(cJSON *record, const Series *series);
bool series_get(const cJSON *record, Series *series);

/*
 * One record, or several comparable ones pooled. One without samples is a rating, whose value is
 * NaN unless it comes from notes/rating.h.
 */
typedef struct {
	Series series;
	const char *cpu; /* interned */
	Aggregate aggregate;
	bool exact; /* it has no noise, so a later record supersedes an earlier one */
	GArray *samples;
	double value;
	char *time;         /* of the latest record */
	GPtrArray *ids;     /* of the records; may be NULL in a Measured */
	double margin;      /* of a rating: half its 95% interval, */
	const char *anchor; /* and the player that is at 0, interned */
} Measurement;

void measurement_free(Measurement *measurement);

/* Only `series`, `cpu`, `aggregate`, `exact` and `samples` go into a record. */
void measurement_put(cJSON *record, const Measurement *measurement);

/* Adds a record, and returns it as store_add() does. */
cJSON *measurement_add(Store *store, const char *commit, const Measurement *measurement);

/* Adds a record that withdraws all those pooled in `measurement`. `reason` may be NULL. */
void measurement_retract(Store *store, const char *commit, const Measurement *measurement,
			 const char *reason);

/*
 * The commit's measurements that stand, pooled, latest first. `names` selects series by name, or
 * by the part before one of its slashes; NULL takes all.
 */
GPtrArray *measurements_read(Store *store, const char *commit, const char *const *names,
			     GError **error);

/*
 * The same for all series, if the note holds nothing but sound measurements with distinct ids, so
 * that no series bears on another. Otherwise NULL.
 */
GPtrArray *measurements_read_plain(Store *store, const char *commit);

/* Past this, reading every series is quicker than comparing each with all the names. */
#define MANY_NAMES 256

/* Whether `names`, as above, selects the series called `name`. */
bool series_selected(const char *const *names, const char *name);

/*
 * The latest of `measurements` (which may be NULL) with the name and platform of `series`, and
 * with `comparable` its recipe and kind of unit too. NULL if there is none.
 */
Measurement *measurements_find(const GPtrArray *measurements, const Series *series,
			       bool comparable);

/* The same, for the recipe of `series` in whatever unit. */
Measurement *measurements_find_recipe(const GPtrArray *measurements, const Series *series);

/* Removes those of other platforms and recipes. Either is interned, or NULL for any. */
void measurements_keep(GPtrArray *measurements, const char *platform, const char *recipe);

/* The value in another unit. */
double measurement_in(const Measurement *measurement, const char *unit);

#endif

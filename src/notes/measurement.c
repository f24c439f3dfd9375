#include "notes/measurement.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"

#define EXACT_REPEATS 3
#define FEW_NAMES 8 /* past this, parsing a line is quicker than searching it for each */

bool series_check_name(const char *name, GError **error)
{
	const char *slash = strchr(name, '/');
	if (!text_is_plain(name, LIMIT_NAME_BYTES))
		return error_fail(
			error, ERROR_INPUT,
			"the series name '%.80s' is unfit; use at most %d bytes of UTF-8, "
			"without control characters",
			name, LIMIT_NAME_BYTES);
	if (!slash || slash == name || !slash[1])
		return error_fail(
			error, ERROR_INPUT,
			"'%s' is not a series name; write EXPERIMENT/SUMMARY, as in 'app/size'",
			name);
	return true;
}

bool series_same(const Series *a, const Series *b)
{
	return a->name == b->name && a->platform == b->platform;
}

guint series_hash(const void *series)
{
	return g_direct_hash(((const Series *)series)->name);
}

bool series_comparable(const Series *a, const Series *b)
{
	return series_same(a, b) && a->recipe == b->recipe &&
	       (a->unit == b->unit || unit_converts(a->unit, b->unit));
}

bool series_selected(const char *const *names, const char *name)
{
	for (const char *const *wanted = names; wanted && *wanted; wanted++) {
		size_t length = strlen(*wanted);
		if (!strncmp(name, *wanted, length) && (!name[length] || name[length] == '/'))
			return true;
	}
	return !names;
}

void series_put(cJSON *record, const Series *series)
{
	json_put_string(record, "series", series->name);
	json_put_string(record, "platform", series->platform);
	json_put_string(record, "recipe", series->recipe);
	json_put_string(record, "unit", series->unit);
	json_put_string(record, "better", direction_names[series->better]);
}

static const char *get_name(const cJSON *record, const char *key)
{
	const char *text = json_get_string(record, key, "");
	return strlen(text) <= LIMIT_NAME_BYTES ? text_intern_string(text) : NULL;
}

bool series_get(const cJSON *record, Series *series)
{
	int better = text_index(direction_names, json_get_string(record, "better", ""));
	*series = (Series){ get_name(record, "series"), get_name(record, "platform"),
			    get_name(record, "recipe"), get_name(record, "unit"), better };
	return better >= 0 && series->name && *series->name && series->platform &&
	       *series->platform && series->recipe && series->unit;
}

void measurement_free(Measurement *measurement)
{
	if (!measurement)
		return;
	g_array_unref(measurement->samples);
	g_ptr_array_unref(measurement->ids);
	g_free(measurement->time);
	g_free(measurement);
}

void measurement_put(cJSON *record, const Measurement *measurement)
{
	series_put(record, &measurement->series);
	json_put(record, "samples", json_numbers(measurement->samples));
	if (measurement->aggregate != AGGREGATE_MEDIAN)
		json_put_string(record, "aggregate", aggregate_names[measurement->aggregate]);
	if (measurement->exact)
		json_put_bool(record, "exact", true);
	json_put_string(record, "cpu", measurement->cpu);
}

cJSON *measurement_add(Store *store, const char *commit, const Measurement *measurement)
{
	cJSON *record = store_add(store, NOTES_MEASUREMENTS, commit, "measurement", NULL);
	measurement_put(record, measurement);
	return record;
}

void measurement_retract(Store *store, const char *commit, const Measurement *measurement,
			 const char *reason)
{
	cJSON *record = store_add(store, NOTES_MEASUREMENTS, commit, "retraction", NULL);
	json_put_string(record, "series", measurement->series.name);
	json_put(record, "retracts", json_strings(measurement->ids));
	if (reason)
		json_put_string(record, "reason", reason);
}

typedef struct {
	const char *const *names;
	GPtrArray *records;    /* Measurement, one record each */
	GHashTable *retracted; /* ids */
} Note;

static bool read_measurement(Note *note, const cJSON *record, bool rating)
{
	Series series;
	g_autoptr(GArray) samples =
		rating ? array_new(double) : json_get_numbers(record, "samples");
	int aggregate = text_index(aggregate_names, json_get_string(record, "aggregate", "median"));
	const char *cpu = get_name(record, "cpu");
	if (!series_get(record, &series) || !samples || !(rating || samples->len) ||
	    aggregate < 0 || !cpu)
		return false;
	array_each (double, sample, samples)
		if (fabs(*sample) > LIMIT_MAGNITUDE)
			return false;
	if (!series_selected(note->names, series.name))
		return true;
	Measurement *measurement = g_new(Measurement, 1);
	*measurement = (Measurement){ .series = series,
				      .cpu = cpu,
				      .aggregate = aggregate,
				      .exact = json_get_bool(record, "exact"),
				      .samples = g_steal_pointer(&samples),
				      .time = g_strdup(json_get_string(record, "time", "")),
				      .ids = ptr_array_owning(g_free) };
	g_ptr_array_add(measurement->ids, g_strdup(json_get_string(record, "id", "")));
	g_ptr_array_add(note->records, measurement);
	return true;
}

static bool read_record(cJSON **record, void *data)
{
	Note *note = data;
	const char *kind = json_get_string(*record, "kind", "");
	bool rating = !strcmp(kind, "match") || !strcmp(kind, "opponent");
	if (strcmp(kind, "retraction") != 0)
		return (rating || !strcmp(kind, "measurement")) &&
		       read_measurement(note, *record, rating);
	g_autoptr(GPtrArray) ids = json_get_strings(*record, "retracts");
	ptr_array_each (const char, id, ids)
		g_hash_table_add(note->retracted, g_strdup(id));
	return ids->len > 0;
}

static int latest_first(const void *a, const void *b)
{
	const Measurement *x = *(Measurement *const *)a, *y = *(Measurement *const *)b;
	int order = strcmp(y->time, x->time);
	return order ? order : strcmp(x->ids->pdata[0], y->ids->pdata[0]);
}

static double record_value(const Measurement *record)
{
	guint count = record->samples->len;
	return count ? estimate(record->aggregate, array_data(double, record->samples), count)
		     : NAN;
}

/* Whether we ran it ourselves, and it repeated exactly each time: then it has changed, not varied.
 */
static bool repeats_exactly(const GPtrArray *records)
{
	guint most = 0;
	ptr_array_each (const Measurement, record, records) {
		const double *samples = array_data(double, record->samples);
		guint count = record->samples->len;
		if (!count || !*record->series.recipe ||
		    estimate(AGGREGATE_MIN, samples, count) !=
			    estimate(AGGREGATE_MAX, samples, count))
			return false;
		most = MAX(most, count);
	}
	return most >= EXACT_REPEATS;
}

/*
 * Pools comparable records, given latest first, into the latest, and returns that. Digests keep
 * the result, so a change here needs a new DIGEST_FORMAT.
 */
static Measurement *pool(GPtrArray *records)
{
	Measurement *latest = records->pdata[0];
	latest->value = record_value(latest);
	if (records->len == 1)
		return latest;
	latest->exact |= repeats_exactly(records);
	g_autoptr(GArray) values = array_new(double);
	GArray *samples = array_new(double);
	for (guint i = records->len; i--;) {
		Measurement *record = records->pdata[i];
		array_each (double, sample, record->samples)
			*sample = quantity_in((Quantity){ *sample, record->series.unit },
					      latest->series.unit);
		g_array_append_vals(samples, record->samples->data, record->samples->len);
		g_array_append_val(values, (double){ record_value(record) });
		if (record != latest) {
			g_ptr_array_add(latest->ids, g_ptr_array_steal_index(record->ids, 0));
			measurement_free(record);
		}
	}
	g_array_unref(latest->samples);
	latest->samples = samples;
	/* Measuring twice must not double a sum. */
	if (latest->aggregate == AGGREGATE_SUM)
		latest->value = estimate(AGGREGATE_MEDIAN, array_data(double, values), values->len);
	else if (!latest->exact)
		latest->value = record_value(latest);
	return latest;
}

static gboolean equal_series(const void *a, const void *b)
{
	return series_comparable(a, b);
}

/* Takes the records that stand out of `records`. `left_out` holds the ids of retracted ones. */
static GPtrArray *pool_all(GPtrArray *records, GHashTable *left_out)
{
	g_ptr_array_sort(records, latest_first);
	g_autoptr(GHashTable) by_series = g_hash_table_new(series_hash, equal_series);
	g_autoptr(GPtrArray) groups = ptr_array_owning(g_ptr_array_unref);
	for (guint i = 0; i < records->len; i++) {
		Measurement *record = records->pdata[i];
		/* Adding each id as it is seen also leaves out repeated lines. A rating may rest on
		 * matches that sit elsewhere, so only its fit can tell if any stand. */
		if (!g_hash_table_add(left_out, g_strdup(record->ids->pdata[0])) &&
		    record->samples->len)
			continue;
		GPtrArray *group = g_hash_table_lookup(by_series, &record->series);
		if (!group) {
			g_ptr_array_add(groups, group = g_ptr_array_new());
			g_hash_table_insert(by_series, &record->series, group);
		}
		g_ptr_array_add(group, g_steal_pointer(&records->pdata[i]));
	}
	GPtrArray *pooled = ptr_array_owning(measurement_free);
	ptr_array_each (GPtrArray, group, groups)
		g_ptr_array_add(pooled, pool(group));
	return pooled;
}

GPtrArray *measurements_read(Store *store, const char *commit, const char *const *names,
			     GError **error)
{
	g_autoptr(GPtrArray) records = ptr_array_owning(measurement_free);
	g_autoptr(GHashTable) left_out = string_table_owning(NULL);
	bool few = names && g_strv_length((char **)names) <= FEW_NAMES;
	return store_read(store, NOTES_MEASUREMENTS, commit, few ? names : NULL, read_record,
			  &(Note){ names, records, left_out }, error)
		       ? pool_all(records, left_out)
		       : NULL;
}

static bool read_plain_record(cJSON **record, void *note)
{
	return !strcmp(json_get_string(*record, "kind", ""), "measurement") &&
	       read_measurement(note, *record, false);
}

GPtrArray *measurements_read_plain(Store *store, const char *commit)
{
	g_autoptr(GPtrArray) records = ptr_array_owning(measurement_free);
	g_autoptr(GHashTable) ids = string_table_owning(NULL);
	if (!store_try_read(store, NOTES_MEASUREMENTS, commit, read_plain_record,
			    &(Note){ NULL, records }))
		return NULL;
	g_autoptr(GPtrArray) pooled = pool_all(records, ids);
	return g_hash_table_size(ids) == records->len ? g_steal_pointer(&pooled) : NULL;
}

Measurement *measurements_find(const GPtrArray *measurements, const Series *series, bool comparable)
{
	for (guint i = 0; measurements && i < measurements->len; i++) {
		Measurement *found = measurements->pdata[i];
		if (series_same(&found->series, series) &&
		    (!comparable || series_comparable(&found->series, series)))
			return found;
	}
	return NULL;
}

Measurement *measurements_find_recipe(const GPtrArray *measurements, const Series *series)
{
	ptr_array_each (Measurement, found, measurements)
		if (series_same(&found->series, series) && found->series.recipe == series->recipe)
			return found;
	return NULL;
}

void measurements_keep(GPtrArray *measurements, const char *platform, const char *recipe)
{
	for (guint i = measurements->len; i--;) {
		const Series *series = &((Measurement *)measurements->pdata[i])->series;
		if ((platform && series->platform != platform) ||
		    (recipe && series->recipe != recipe))
			g_ptr_array_remove_index(measurements, i);
	}
}

double measurement_in(const Measurement *measurement, const char *unit)
{
	return quantity_in((Quantity){ measurement->value, measurement->series.unit }, unit);
}

#include "jobs/intake.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"

struct Intake {
	Store *store;
	Format format;
	GPtrArray *commits;
	GHashTable *seeds[NOTES_REFS]; /* commit to a GPtrArray of Arrival, or of Carried */
};

Intake *intake_new(Store *store, Format format)
{
	Intake *intake = g_new(Intake, 1);
	*intake = (Intake){ store, format, g_ptr_array_new() };
	for (int ref = 0; ref < NOTES_REFS; ref++)
		intake->seeds[ref] = string_table_new(g_ptr_array_unref);
	return intake;
}

void intake_free(Intake *intake)
{
	for (int ref = 0; ref < NOTES_REFS; ref++)
		g_hash_table_unref(intake->seeds[ref]);
	g_ptr_array_unref(intake->commits);
	g_free(intake);
}

static void add_seed(Intake *intake, NotesRef ref, const char *commit, void *seed)
{
	GPtrArray *seeds = g_hash_table_lookup(intake->seeds[ref], commit);
	if (!seeds && !g_hash_table_contains(intake->seeds[!ref], commit))
		g_ptr_array_add(intake->commits, (char *)commit);
	if (!seeds)
		g_hash_table_insert(intake->seeds[ref], (char *)commit, seeds = g_ptr_array_new());
	g_ptr_array_add(seeds, seed);
}

void intake_add(Intake *intake, Arrival *arrival)
{
	add_seed(intake, NOTES_MEASUREMENTS, arrival->commit, arrival);
}

void intake_carry(Intake *intake, Carried *record)
{
	add_seed(intake, record->ref, record->commit, record);
}

Aggregate arrival_aggregate(const Arrival *arrival)
{
	const Summary *summary = arrival->setting->summary;
	Aggregate own = arrival->result->aggregate;
	return summary && (own == AGGREGATE_MEDIAN || summary_has(summary, "aggregate"))
		       ? summary->aggregate
		       : own;
}

/* Not the clock or the processor: the same file must give the same id in any clone. */
static char *content_id(const Arrival *arrival)
{
	const Series *series = &arrival->setting->series;
	const Result *result = arrival->result;
	g_autoptr(GString) samples = g_string_new("");
	for (guint i = 0; i < result->count; i++) {
		guint64 bits;
		memcpy(&bits, &result->samples[i], sizeof bits);
		g_string_append_printf(samples, "%" G_GINT64_MODIFIER "x ", bits);
	}
	return text_digest(
		RECORD_ID_DIGITS,
		(const char *[]){ arrival->commit, series->name, series->platform, series->recipe,
				  series->unit, direction_names[series->better],
				  result->time ? result->time : "", samples->str, NULL });
}

static cJSON *make_measurement(const void *seed)
{
	const Arrival *arrival = seed;
	const Result *result = arrival->result;
	g_autofree char *time = result->time ? g_strdup(result->time) : text_now();
	g_autofree char *id = content_id(arrival);
	g_autoptr(GArray) samples = result_samples(result);
	const char *cpu = result->commit ? "" : arrival->setting->cpu;
	if (result->cpu && text_is_plain(result->cpu, LIMIT_NAME_BYTES))
		cpu = result->cpu;
	cJSON *record = record_new(NULL, id, arrival->commit, "measurement", time);
	measurement_put(record,
			&(Measurement){ arrival->setting->series, cpu, arrival_aggregate(arrival),
					result->exact, samples });
	return record;
}

static cJSON *make_carried(const void *seed)
{
	return record_import(seed);
}

/* Whether `export` wrote it from `held`, which may have gained samples since. */
static bool was_exported(const Arrival *arrival, const GPtrArray *held)
{
	const Series *series = &arrival->setting->series;
	const Measurement *own = measurements_find(held, series, true);
	const Result *result = arrival->result;
	int age = own ? strcmp(own->time, result->time) : -1;
	if (!age && result->count == 1 && *result->samples == own->value)
		return true;
	bool same = age >= 0 && result->count <= own->samples->len;
	for (guint i = 0; same && i < result->count; i++)
		same = quantity_in((Quantity){ result->samples[i], series->unit },
				   own->series.unit) == array_data(double, own->samples)[i];
	return same;
}

/* One commit's note, as far as it has had to be read. */
typedef struct {
	GHashTable *ids;
	bool is_empty;
	GPtrArray *measurements;
} Held;

static bool check_new(const Intake *intake, Held *held, const void *seed, bool *is_new,
		      GError **error)
{
	const Arrival *arrival = seed;
	bool carried = intake->format == FORMAT_JSONL;
	*is_new = g_hash_table_add(held->ids, carried ? g_strdup(((const Carried *)seed)->id)
						      : content_id(arrival));
	/* A row of ours pools records, so that its id is none of theirs. */
	if (!*is_new || held->is_empty || intake->format != FORMAT_CSV || !arrival->result->time)
		return true;
	if (!held->measurements)
		held->measurements = measurements_read(intake->store, arrival->commit, NULL, error);
	*is_new = !was_exported(arrival, held->measurements);
	return held->measurements != NULL;
}

/* Leaves in `seeds` those that the note lacks. */
static bool keep_new(const Intake *intake, NotesRef ref, const char *commit, GPtrArray *seeds,
		     GError **error)
{
	g_autoptr(GHashTable) ids = store_read_ids(intake->store, ref, commit, error);
	Held held = { ids, ids && !g_hash_table_size(ids) };
	bool sound = ids && interrupt_check(error);
	guint kept = 0;
	for (guint i = 0; sound && i < seeds->len; i++) {
		bool is_new;
		sound = check_new(intake, &held, seeds->pdata[i], &is_new, error);
		if (is_new)
			seeds->pdata[kept++] = seeds->pdata[i];
	}
	g_ptr_array_set_size(seeds, (int)kept);
	g_clear_pointer(&held.measurements, g_ptr_array_unref);
	return sound;
}

/* Plain measurements are the bulk of any import, and only they are made late. */
static void hand_over(const Intake *intake, const char *commit, GPtrArray *seeds)
{
	bool carried = intake->format == FORMAT_JSONL;
	g_autoptr(GPtrArray) late = carried ? g_ptr_array_new() : g_ptr_array_ref(seeds);
	for (guint i = 0; carried && i < seeds->len; i++) {
		Carried *record = seeds->pdata[i];
		if (record->is_measurement)
			g_ptr_array_add(late, record);
		else
			store_add_whole(intake->store, record->ref, record_import(record));
	}
	if (late->len)
		store_add_later(intake->store, commit, g_steal_pointer(&late),
				carried ? make_carried : make_measurement);
}

bool intake_finish(Intake *intake, bool dry_run, Tally *tally, GError **error)
{
	*tally = (Tally){ .commits = intake->commits->len };
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		g_autoptr(GPtrArray) commits = g_ptr_array_new();
		ptr_array_each (char, commit, intake->commits)
			if (g_hash_table_contains(intake->seeds[ref], commit))
				g_ptr_array_add(commits, commit);
		store_expect(intake->store, ref, commits);
		ptr_array_each (const char, commit, commits) {
			GPtrArray *seeds = g_hash_table_lookup(intake->seeds[ref], commit);
			guint offered = seeds->len;
			if (!keep_new(intake, ref, commit, seeds, error))
				return false;
			tally->added += seeds->len;
			tally->known += offered - seeds->len;
			if (!dry_run)
				hand_over(intake, commit, seeds);
		}
	}
	return true;
}

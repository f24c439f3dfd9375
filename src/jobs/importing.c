#include "jobs/importing.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "formats/records.h"
#include "git/history.h"
#include "jobs/choosing.h"
#include "jobs/sources.h"
#include "measure/machine.h"

#define ID_LENGTH 16
#define FEW_NAMES 8 /* past this, parsing a line is quicker than searching it for each */

typedef struct {
	ImportedSeries public; /* first: the two are freed as one */
	const Summary *summary;
	bool settled; /* its unit and direction are those that it had last */
} Plan;

/* A result on its way to the notes. */
typedef struct {
	const Source *source;
	const Result *result;
	const char *commit; /* interned */
	Plan *plan;
	Series series; /* its name is NULL if the result is left out */
} Item;

typedef struct {
	Session *session;
	const ImportRequest *request;
	Imported *imported;
	const char *platform, *cpu, *commit;
	GArray *items;
	GHashTable *plans;           /* Series to Plan */
	GHashTable *unknown;         /* commits that this clone lacks */
	GHashTable *commits;         /* those that results or records are about */
	GHashTable *ids[NOTES_REFS]; /* commit to the set of its records' ids */
} Import;

void imported_free(Imported *imported)
{
	if (!imported)
		return;
	g_ptr_array_unref(imported->series);
	g_array_unref(imported->omissions);
	g_ptr_array_unref(imported->touched);
	g_ptr_array_unref(imported->sources);
	g_free(imported);
}

static gboolean same_recipe(const void *a, const void *b)
{
	return series_same(a, b) && ((const Series *)a)->recipe == ((const Series *)b)->recipe;
}

static void import_release(Import *import)
{
	g_array_unref(import->items);
	g_hash_table_unref(import->plans);
	g_hash_table_unref(import->unknown);
	g_hash_table_unref(import->commits);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		g_hash_table_unref(import->ids[ref]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_release)

static bool collect_id(cJSON **record, void *ids)
{
	g_hash_table_add(ids, g_strdup(json_get_string(*record, "id", "")));
	return true;
}

/* Counts a record, and sets `*wanted` if it is to be added. `commit` is interned. */
static bool admit(Import *import, NotesRef ref, const char *commit, const char *id, bool *wanted,
		  GError **error)
{
	GHashTable *ids = g_hash_table_lookup(import->ids[ref], commit);
	if (!ids) {
		g_hash_table_insert(import->ids[ref], (char *)commit,
				    ids = string_table_owning(NULL));
		g_hash_table_add(import->commits, (char *)commit);
		if (!interrupt_check(error) ||
		    !store_read(import->session->store, ref, commit, NULL, collect_id, ids, error))
			return false;
	}
	bool is_new = g_hash_table_add(ids, g_strdup(id));
	import->imported->added += is_new;
	import->imported->known += !is_new;
	*wanted = is_new && !import->request->dry_run;
	return true;
}

static bool import_records(Import *import, const Source *source, GError **error)
{
	ptr_array_each (cJSON, record, source->report->records) {
		const char *commit = g_intern_string(json_get_string(record, "commit", ""));
		bool wanted;
		if (!admit(import, record_ref(record), commit, json_get_string(record, "id", ""),
			   &wanted, error))
			return false;
		if (wanted)
			record_import(record, import->session->store);
	}
	return true;
}

static const char *name_series(const Import *import, const Source *source, const Result *result,
			       GError **error)
{
	const char *prefix = import->request->prefix;
	if (!prefix && !source->report->named)
		prefix = format_names[import->request->format];
	g_autofree char *name = report_series_name(prefix, result);
	if (!strchr(name, '/'))
		error_set(
			error, ERROR_INPUT,
			"'%s' is not a series name; write EXPERIMENT/SUMMARY, as in 'app/size', or "
			"give the first part with --prefix",
			name);
	return strchr(name, '/') && series_check_name(name, error) ? g_intern_string(name) : NULL;
}

static Plan *plan_for(Import *import, const char *name, const Result *result)
{
	Series series = { name,
			  result->platform ? g_intern_string(result->platform) : import->platform,
			  g_intern_string(result->recipe ? result->recipe : "") };
	Plan *plan = g_hash_table_lookup(import->plans, &series);
	if (plan)
		return plan;
	plan = g_new(Plan, 1);
	/* Today's config need not describe what an earlier recipe measured. */
	*plan = (Plan){ { series },
			*series.recipe ? NULL : config_summary(import->session->config, name) };
	g_ptr_array_add(import->imported->series, plan);
	g_hash_table_insert(import->plans, &plan->public.series, plan);
	return plan;
}

static const char *commit_of(Import *import, const Source *source, const Result *result,
			     GError **error)
{
	const char *revision = import->request->revision;
	if (result->commit && revision)
		error_set(error, ERROR_INPUT, "it names its own commits; leave out --rev");
	if (result->commit)
		return revision ? NULL : g_hash_table_lookup(source->commits, result->commit);
	if (!import->commit) {
		g_autofree char *id =
			repo_resolve(import->session->repo, revision ? revision : "HEAD", error);
		import->commit = g_intern_string(id);
	}
	return import->commit;
}

static bool list_items(Import *import, Source *source, GError **error)
{
	bool keep = import->request->keep_unknown || source->report->history;
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	if (!source_resolve(source, import->session->repo, keep ? import->unknown : NULL, error))
		return false;
	ptr_array_each (const Result, result, source->report->results) {
		const char *name = g_hash_table_lookup(names, result->name);
		if (!name && !(name = name_series(import, source, result, error)))
			return source_blame(source, result, error);
		g_hash_table_insert(names, (char *)result->name, (char *)name);
		Item item = { source, result, commit_of(import, source, result, error),
			      plan_for(import, name, result) };
		if (!item.commit)
			return source_blame(source, NULL, error);
		g_array_append_val(import->items, item);
	}
	return true;
}

typedef struct {
	Store *store;
	GHashTable *plans; /* those that are not settled */
	GError *error;
} Search;

static bool settle_plans(const char *commit, const char *first_parent G_GNUC_UNUSED, void *data)
{
	Search *search = data;
	const char *names[FEW_NAMES + 1] = { NULL };
	guint count = 0;
	GHashTableIter iter;
	void *series;
	if (g_hash_table_size(search->plans) <= FEW_NAMES)
		for (g_hash_table_iter_init(&iter, search->plans);
		     g_hash_table_iter_next(&iter, &series, NULL);)
			names[count++] = ((Series *)series)->name;
	g_autoptr(GPtrArray) found =
		measurements_read(search->store, commit, count ? names : NULL, &search->error);
	if (!found)
		return false;
	ptr_array_each (const Measurement, measurement, found) {
		Plan *plan = g_hash_table_lookup(search->plans, &measurement->series);
		if (!plan)
			continue;
		plan->public.series = measurement->series;
		plan->settled = true;
		g_hash_table_remove(search->plans, &measurement->series);
	}
	return g_hash_table_size(search->plans) > 0;
}

/* Finds what each series had last: below the commit, or for many, below HEAD and the files' ends.
 */
static bool look_back(Import *import, GError **error)
{
	Store *store = import->session->store;
	const Item *items = array_data(Item, import->items);
	if (!import->items->len || store_is_empty(store, NOTES_MEASUREMENTS))
		return true;
	const char *first = items[0].commit, *last = items[import->items->len - 1].commit;
	g_autoptr(GHashTable) plans = g_hash_table_new(series_hash, same_recipe);
	ptr_array_each (Plan, plan, import->imported->series)
		g_hash_table_insert(plans, &plan->public.series, plan);
	Search search = { store, plans };
	g_autoptr(History) history =
		history_walk(GIT_ARGS("--ignore-missing", "--missing=allow-any", first, last,
				      first == last ? first : "HEAD", "--"),
			     settle_plans, &search, error);
	if (search.error)
		g_propagate_error(error, search.error);
	return history && !search.error;
}

static bool has_direction(const Import *import, const Item *item)
{
	const Plan *plan = item->plan;
	return item->result->certainty != DIRECTION_UNKNOWN || import->request->better ||
	       plan->settled || (plan->summary && summary_has(plan->summary, "better"));
}

static bool decide(Import *import, Item *item, GError **error)
{
	const Result *result = item->result;
	Plan *plan = item->plan;
	Series series = plan->public.series;
	if (!has_direction(import, item)) {
		Omission omission = { result->name,
				      "no direction is known; give one with --better" };
		g_array_append_val(import->imported->omissions, omission);
		return result->optional ||
		       error_fail(error, ERROR_INPUT,
				  "nothing says which way is better for '%s'; pass '--better "
				  "lower' or "
				  "'--better higher', or set 'better' in " CONFIG_FILE,
				  series.name);
	}
	const Series *last = plan->settled ? &plan->public.series : NULL;
	bool stated = result->certainty == DIRECTION_STATED;
	if (!choose_unit(&series, *result->unit ? result->unit : import->request->unit,
			 plan->summary, last, error) ||
	    !choose_direction(&series, stated ? NULL : import->request->better, plan->summary,
			      stated ? &(Series){ .better = result->better } : last, error))
		return false;
	item->series = plan->public.series = series;
	plan->settled = true;
	return true;
}

/* Not the clock or the processor: the same file must give the same id in any clone. */
static char *content_id(const Item *item)
{
	const Series *series = &item->series;
	const Result *result = item->result;
	g_autoptr(GString) samples = g_string_new("");
	array_each (double, sample, result->samples) {
		guint64 bits;
		memcpy(&bits, sample, sizeof bits);
		g_string_append_printf(samples, "%" G_GINT64_MODIFIER "x ", bits);
	}
	return text_digest(
		ID_LENGTH,
		(const char *[]){ item->commit, series->name, series->platform, series->recipe,
				  series->unit, direction_names[series->better],
				  result->time ? result->time : "", samples->str, NULL });
}

static void overwrite(cJSON *record, const char *key, const char *text)
{
	cJSON_SetValuestring(cJSON_GetObjectItemCaseSensitive(record, key), text);
}

static bool record(Import *import, const Item *item, GError **error)
{
	const Result *result = item->result;
	const Summary *summary = item->plan->summary;
	bool configured = summary && (summary_has(summary, "aggregate") ||
				      result->aggregate == AGGREGATE_MEDIAN);
	/* A history was not measured on this machine. */
	const char *cpu = result->cpu && text_is_plain(result->cpu, LIMIT_NAME_BYTES) ? result->cpu
			  : result->commit                                            ? ""
										      : import->cpu;
	Measurement measurement = { item->series, cpu,
				    configured ? summary->aggregate : result->aggregate,
				    result->exact, result->samples };
	item->plan->public.measurements++;
	item->plan->public.value = estimate(
		measurement.aggregate, array_data(double, result->samples), result->samples->len);
	g_autofree char *id = content_id(item);
	bool wanted;
	if (!admit(import, NOTES_MEASUREMENTS, item->commit, id, &wanted, error))
		return false;
	cJSON *added =
		wanted ? measurement_add(import->session->store, item->commit, &measurement) : NULL;
	if (added)
		overwrite(added, "id", id);
	if (added && result->time)
		overwrite(added, "time", result->time);
	return true;
}

static bool read_sources(Import *import, GError **error)
{
	const char *const *name = import->request->names;
	do {
		Source *source = source_read(import->request->format, *name, error);
		if (!source)
			return false;
		const GArray *omissions = source->report->omissions;
		g_ptr_array_add(import->imported->sources, source);
		g_array_append_vals(import->imported->omissions, omissions->data, omissions->len);
		if (!list_items(import, source, error))
			return false;
	} while (*name && *++name);
	return true;
}

static bool record_all(Import *import, GError **error)
{
	array_each (Item, item, import->items)
		if (!decide(import, item, error))
			return source_blame(item->source, item->result, error);
	array_each (Item, item, import->items)
		if (item->series.name && !record(import, item, error))
			return false;
	ptr_array_each (const Source, source, import->imported->sources)
		if (!import_records(import, source, error))
			return false;
	return import->imported->added || import->imported->known ||
	       error_fail(
		       error, ERROR_INPUT,
		       "nothing says which way is better for any result; pass '--better lower' or "
		       "'--better higher', or set 'better' in " CONFIG_FILE);
}

static void sum_up(Import *import)
{
	Imported *imported = import->imported;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) plans = imported->series;
	imported->series = ptr_array_owning(g_free);
	imported->commits = g_hash_table_size(import->commits);
	for (guint i = 0; i < plans->len; i++) {
		const ImportedSeries *series = plans->pdata[i];
		if (!series->measurements)
			continue;
		g_ptr_array_add(imported->series, g_steal_pointer(&plans->pdata[i]));
		if (g_hash_table_add(seen, (char *)series->series.name))
			g_ptr_array_add(imported->touched, (char *)series->series.name);
	}
	g_ptr_array_add(imported->touched, NULL);
	guint unknown = g_hash_table_size(import->unknown);
	if (unknown)
		session_say(import->session, SAY_WARNING,
			    "this clone lacks %u of the %zu commits; their values show once they "
			    "are fetched",
			    unknown, imported->commits);
}

static bool check_request(const ImportRequest *request, GError **error)
{
	const char *prefix = request->prefix;
	if (request->format == FORMAT_JSONL &&
	    (request->revision || prefix || request->unit || request->better))
		return error_fail(
			error, ERROR_INPUT,
			"jsonl records are imported as they are; leave out --rev, --prefix, "
			"--unit and --better");
	if (prefix && (!*prefix || *prefix == '/' || g_str_has_suffix(prefix, "/") ||
		       !text_is_plain(prefix, LIMIT_NAME_BYTES / 2)))
		return error_fail(error, ERROR_INPUT,
				  "'%.80s' cannot begin a series' name; write one such as 'app' or "
				  "'app/micro'",
				  prefix);
	return choose_check_better(request->better, error) &&
	       (!request->unit || unit_check(request->unit, error));
}

Imported *importing_run(Session *session, const ImportRequest *request, GError **error)
{
	const char *platform = machine_platform(session->repo, error);
	if (!platform || !check_request(request, error))
		return NULL;
	g_autoptr(Imported) imported = g_new(Imported, 1);
	*imported = (Imported){ .series = ptr_array_owning(g_free),
				.omissions = array_new(Omission),
				.touched = g_ptr_array_new(),
				.sources = ptr_array_owning(source_free) };
	g_auto(Import) import = { session,
				  request,
				  imported,
				  platform,
				  machine_cpu(),
				  .items = array_new(Item),
				  .plans = g_hash_table_new(series_hash, same_recipe),
				  .unknown = g_hash_table_new(NULL, NULL),
				  .commits = g_hash_table_new(NULL, NULL) };
	for (int ref = 0; ref < NOTES_REFS; ref++)
		import.ids[ref] =
			g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	g_autofree char *message = g_strconcat("Import ", format_names[request->format], NULL);
	if (!read_sources(&import, error) || !look_back(&import, error) ||
	    !record_all(&import, error) || !store_commit(session->store, message, error))
		return NULL;
	sum_up(&import);
	return g_steal_pointer(&imported);
}

#include "jobs/importing.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/choosing.h"
#include "jobs/sources.h"
#include "measure/machine.h"
#include "notes/measured.h"

typedef struct {
	ImportedSeries public; /* first: the two are freed as one */
	const Summary *summary;
	bool settled;           /* its unit and direction are those that it had last */
	const Setting *setting; /* of its latest result */
} Plan;

typedef struct {
	Arrival arrival; /* its setting is NULL until it is decided, and if it is left out */
	Plan *plan;
} Item;

typedef struct {
	Session *session;
	const ImportRequest *request;
	Imported *imported;
	const char *platform, *cpu, *commit;
	GPtrArray *sources;
	GArray *items;     /* one for each result of each source, in order */
	GHashTable *plans; /* Series to Plan */
	GPtrArray *settings;
	GHashTable *unknown; /* commits that this clone lacks */
	Intake *intake;
} Import;

void imported_free(Imported *imported)
{
	if (!imported)
		return;
	g_ptr_array_unref(imported->series);
	g_array_unref(imported->omissions);
	g_ptr_array_unref(imported->touched);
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
	g_ptr_array_unref(import->settings);
	g_ptr_array_unref(import->sources);
	intake_free(import->intake);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_release)

static void omit(const Import *import, const char *name, const char *reason)
{
	g_array_append_val(import->imported->omissions,
			   ((Omission){ text_intern_string(name), reason }));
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
	return strchr(name, '/') && series_check_name(name, error) ? text_intern_string(name)
								   : NULL;
}

static Plan *plan_for(Import *import, const char *name, const Result *result)
{
	Series series = { name,
			  result->platform ? text_intern_string(result->platform)
					   : import->platform,
			  text_intern_string(result->recipe ? result->recipe : "") };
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
		import->commit = text_intern_string(id);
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
		Item item = { { result, commit_of(import, source, result, error) },
			      plan_for(import, name, result) };
		if (!item.arrival.commit)
			return source_blame(source, NULL, error);
		g_array_append_val(import->items, item);
	}
	return true;
}

static bool settle_plans(const GPtrArray *found, void *unsettled)
{
	ptr_array_each (const Measurement, measurement, found) {
		Plan *plan = g_hash_table_lookup(unsettled, &measurement->series);
		if (!plan)
			continue;
		plan->public.series = measurement->series;
		plan->settled = true;
		g_hash_table_remove(unsettled, &measurement->series);
	}
	return !g_hash_table_size(unsettled);
}

/* Finds what each series had last: below the commit, or for many, below HEAD and the files' ends.
 */
static bool look_back(Import *import, GError **error)
{
	const Item *items = array_data(Item, import->items);
	if (!import->items->len || store_is_empty(import->session->store, NOTES_MEASUREMENTS))
		return true;
	const char *first = items[0].arrival.commit,
		   *last = items[import->items->len - 1].arrival.commit;
	g_autoptr(GHashTable) unsettled = g_hash_table_new(series_hash, same_recipe);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	ptr_array_each (Plan, plan, import->imported->series) {
		g_hash_table_insert(unsettled, &plan->public.series, plan);
		g_ptr_array_add(names, (char *)plan->public.series.name);
	}
	g_ptr_array_add(names, NULL);
	MeasuredQuery query = { GIT_ARGS("--ignore-missing", "--missing=allow-any", first, last,
					 first == last ? first : "HEAD", "--"),
				names->len > MANY_NAMES ? NULL : (const char *const *)names->pdata,
				.enough = G_MAXSIZE, .suffices = settle_plans, .data = unsettled };
	g_autoptr(Measured) measured = measured_walk(import->session->store, &query, error);
	return measured != NULL;
}

static const Setting *setting_for(const Import *import, Plan *plan)
{
	const Series *series = &plan->public.series;
	if (plan->setting && plan->setting->series.unit == series->unit &&
	    plan->setting->series.better == series->better)
		return plan->setting;
	Setting *setting = g_new(Setting, 1);
	*setting = (Setting){ *series, import->cpu, plan->summary };
	g_ptr_array_add(import->settings, setting);
	return plan->setting = setting;
}

static bool has_direction(const Import *import, const Item *item)
{
	const Plan *plan = item->plan;
	return item->arrival.result->certainty != DIRECTION_UNKNOWN || import->request->better ||
	       plan->settled || (plan->summary && summary_has(plan->summary, "better"));
}

static bool decide(Import *import, Item *item, GError **error)
{
	const Result *result = item->arrival.result;
	Plan *plan = item->plan;
	Series series = plan->public.series;
	if (!has_direction(import, item)) {
		omit(import, result->name, "no direction is known; give one with --better");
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
	plan->public.series = series;
	plan->settled = true;
	item->arrival.setting = setting_for(import, plan);
	plan->public.measurements++;
	plan->public.value =
		estimate(arrival_aggregate(&item->arrival), result->samples, result->count);
	intake_add(import->intake, &item->arrival);
	return true;
}

static bool read_sources(Import *import, GError **error)
{
	const char *const *name = import->request->names;
	do {
		Source *source = source_read(import->request->format, *name, error);
		if (!source)
			return false;
		g_ptr_array_add(import->sources, source);
		array_each (Omission, omission, source->report->omissions)
			omit(import, omission->name, omission->reason);
		if (!list_items(import, source, error))
			return false;
	} while (*name && *++name);
	return true;
}

static bool record_all(Import *import, GError **error)
{
	Item *item = array_data(Item, import->items);
	ptr_array_each (const Source, source, import->sources) {
		ptr_array_each (const Result, result, source->report->results)
			if (!decide(import, item++, error))
				return source_blame(source, result, error);
		array_each (Carried, record, source->report->records)
			intake_carry(import->intake, record);
	}
	Tally *tally = &import->imported->tally;
	if (!intake_finish(import->intake, import->request->dry_run, tally, error))
		return false;
	return tally->added || tally->known ||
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
			    unknown, imported->tally.commits);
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
				.touched = g_ptr_array_new() };
	g_auto(Import) import = { session,
				  request,
				  imported,
				  platform,
				  machine_cpu(),
				  .sources = ptr_array_owning(source_free),
				  .items = array_new(Item),
				  .plans = g_hash_table_new(series_hash, same_recipe),
				  .settings = ptr_array_owning(g_free),
				  .unknown = g_hash_table_new(NULL, NULL),
				  .intake = intake_new(session->store, request->format) };
	g_autofree char *message = g_strconcat("Import ", format_names[request->format], NULL);
	if (!read_sources(&import, error) || !look_back(&import, error) ||
	    !record_all(&import, error) || !store_commit(session->store, message, error))
		return NULL;
	sum_up(&import);
	return g_steal_pointer(&imported);
}

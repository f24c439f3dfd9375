#include "notes/ledger.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "notes/group.h"

#define SHORTEST_ID 4

/* The events, and those that are detections already parsed. */
typedef struct {
	GPtrArray *events;
	GHashTable *detections; /* event to Regression */
} Collection;

static bool collect(cJSON **event, void *data)
{
	static const char *const kinds[] = { "detected", "resolved", "reopened", "started",
					     "probe",    "culprit",  "ended",    NULL };
	const Collection *collection = data;
	if (!g_strv_contains(kinds, json_get_string(*event, "kind", "")) ||
	    !json_get_string(*event, "regression", NULL) ||
	    (record_is(*event, "ended") &&
	     text_index(hunt_state_names, json_get_string(*event, "state", NULL)) < 0))
		return false;
	if (record_is(*event, "detected")) {
		Regression *regression = regression_parse(*event);
		if (!regression)
			return false;
		g_hash_table_insert(collection->detections, *event, regression);
	}
	g_ptr_array_add(collection->events, g_steal_pointer(event));
	return true;
}

static int latest_sitting_first(const void *a, const void *b)
{
	const HuntRecord *x = *(HuntRecord *const *)a, *y = *(HuntRecord *const *)b;
	return x->sitting != y->sitting ? y->sitting - x->sitting : strcmp(x->id, y->id);
}

static Regression *fold_detection(Ledger *ledger, GHashTable *by_id, Regression *regression)
{
	Regression *known = g_hash_table_lookup(by_id, regression->id);
	if (known) {
		known->move = regression->move;
		known->last_seen = regression->last_seen;
		regression_free(regression);
		return known;
	}
	g_hash_table_insert(by_id, (char *)regression->id, regression);
	g_ptr_array_add(ledger->all, regression);
	return regression;
}

/* The latest event wins, so successors form no cycle. */
static void fold_replacement(Regression *regression, GHashTable *by_id, const cJSON *event)
{
	Regression *replaced = g_hash_table_lookup(by_id, json_get_string(event, "replaces", ""));
	if (!replaced || !series_same(&replaced->move.series, &regression->move.series))
		return;
	replaced->successor = regression;
	regression->successor = NULL;
}

static void fold_hunts(Ledger *ledger, const GPtrArray *events, GHashTable *by_id)
{
	g_autoptr(GHashTable) by_hunt = string_table_new(g_ptr_array_unref);
	ptr_array_each (cJSON, event, events) {
		const char *id = json_get_string(event, "hunt", NULL);
		if (id)
			g_ptr_array_add(table_list(by_hunt, id), event);
	}
	GHashTableIter iter;
	void *own;
	for (g_hash_table_iter_init(&iter, by_hunt); g_hash_table_iter_next(&iter, NULL, &own);) {
		HuntRecord *hunt = hunt_record_fold(own);
		if (hunt)
			g_ptr_array_add(ledger->hunts, hunt);
	}
	g_ptr_array_sort(ledger->hunts, latest_sitting_first);
	ptr_array_each (HuntRecord, hunt, ledger->hunts) {
		Regression *regression = g_hash_table_lookup(by_id, hunt->regression);
		if (regression)
			g_ptr_array_add(regression->hunts, hunt);
	}
}

static void fold(Ledger *ledger, GHashTable *detections)
{
	g_autoptr(GHashTable) seen = string_table_new(NULL);
	g_autoptr(GHashTable) by_id = string_table_new(NULL);
	g_autoptr(GPtrArray) events = g_ptr_array_new();
	g_ptr_array_sort(ledger->events, record_compare);
	ptr_array_each (cJSON, event, ledger->events) {
		if (!g_hash_table_add(seen, (char *)json_get_string(event, "id", "")))
			continue;
		void *detection;
		if (g_hash_table_steal_extended(detections, event, NULL, &detection))
			fold_replacement(fold_detection(ledger, by_id, detection), by_id, event);
		else
			g_ptr_array_add(events, event);
	}
	ptr_array_each (cJSON, event, events) {
		Regression *regression =
			g_hash_table_lookup(by_id, json_get_string(event, "regression", ""));
		if (regression && json_get(event, "answers") &&
		    (record_is(event, "resolved") || record_is(event, "reopened")))
			g_ptr_array_add(regression->decisions, event);
	}
	ptr_array_each (Regression, regression, ledger->all)
		regression_settle_decisions(regression);
	fold_hunts(ledger, events, by_id);
}

/* One that is replaced joins its successor's group, and has no say in it. */
static bool group(const Repo *repo, const Ledger *ledger, GError **error)
{
	g_autoptr(GPtrArray) current = g_ptr_array_new();
	ptr_array_each (Regression, regression, ledger->all)
		if (!regression->successor)
			g_ptr_array_add(current, regression);
	if (!group_regressions(repo, current, error))
		return false;
	ptr_array_each (Regression, regression, ledger->all) {
		const Regression *latest = regression;
		while (latest->successor)
			latest = latest->successor;
		regression->lead = latest->lead;
		if (latest != regression)
			g_ptr_array_add(latest->lead->members, regression);
	}
	return true;
}

Ledger *ledger_load(Store *store, GError **error)
{
	g_autoptr(Ledger) ledger = g_new(Ledger, 1);
	*ledger = (Ledger){ g_ptr_array_new(), ptr_array_owning(regression_free),
			    ptr_array_owning(hunt_record_free), ptr_array_owning(cJSON_Delete),
			    store_repo(store) };
	g_autoptr(GHashTable) detections =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)regression_free);
	if (!store_read(store, NOTES_REGRESSIONS, NULL, NULL, collect,
			&(Collection){ ledger->events, detections }, error))
		return NULL;
	fold(ledger, detections);
	if (!group(store_repo(store), ledger, error))
		return NULL;
	for (guint i = ledger->all->len; i--;) {
		Regression *regression = ledger->all->pdata[i];
		if (regression->lead == regression)
			g_ptr_array_add(ledger->regressions, regression);
	}
	return g_steal_pointer(&ledger);
}

void ledger_free(Ledger *ledger)
{
	if (!ledger)
		return;
	g_ptr_array_unref(ledger->regressions);
	g_ptr_array_unref(ledger->all);
	g_ptr_array_unref(ledger->hunts);
	g_ptr_array_unref(ledger->events);
	g_free(ledger);
}

const Regression *ledger_get(const Ledger *ledger, const char *id)
{
	ptr_array_each (const Regression, regression, ledger->all)
		if (!strcmp(regression->id, id))
			return regression;
	return NULL;
}

bool ledger_is_id(const char *name)
{
	return *name == 'r' && text_is_hex(name + 1, SHORTEST_ID);
}

const Regression *ledger_find(const Ledger *ledger, const char *name, GError **error)
{
	const Regression *found = NULL;
	ptr_array_each (const Regression, regression, ledger->all) {
		if (!ledger_is_id(name) || !g_str_has_prefix(regression->id, name))
			continue;
		if (found && found->lead != regression->lead) {
			error_set(error, ERROR_INPUT, "'%s' could be %s or %s; give more of the id",
				  name, found->id, regression->id);
			return NULL;
		}
		found = regression;
	}
	if (!found)
		error_set(error, ERROR_INPUT,
			  "there is no regression '%s'; 'git crucible regressions --all' lists "
			  "their ids",
			  name);
	return found;
}

#include "notes/hunt_record.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "git/objects.h"

HuntRecord *hunt_record_new(void)
{
	HuntRecord *hunt = g_new(HuntRecord, 1);
	*hunt = (HuntRecord){ .culprits = array_new(Blame),
			      .suspects = g_ptr_array_new(),
			      .probes = array_new(ProbeRecord),
			      .runs = array_new(RunRecord) };
	return hunt;
}

void hunt_record_free(HuntRecord *hunt)
{
	if (!hunt)
		return;
	g_array_unref(hunt->culprits);
	g_ptr_array_unref(hunt->suspects);
	g_array_unref(hunt->probes);
	g_array_unref(hunt->runs);
	g_free(hunt);
}

void value_put(cJSON *object, const char *key, double value)
{
	json_put_number(object, key, value);
	if (isinf(value))
		json_put_bool(object, "timed_out", true);
}

double value_get(const cJSON *object, const char *key)
{
	return json_get_number(object, key, json_get_bool(object, "timed_out") ? INFINITY : NAN);
}

void blame_put(cJSON *object, const char *commit_key, const Blame *blame)
{
	json_put_string(object, commit_key, blame->commit);
	json_put_number(object, "change", blame->after - blame->before);
	json_put_number(object, "before", blame->before);
	value_put(object, "after", blame->after);
	json_put_number(object, "margin", blame->margin);
	json_put_number(object, "confidence", blame->confidence);
}

void probe_put(cJSON *object, const char *commit_key, const ProbeRecord *probe)
{
	json_put_string(object, commit_key, probe->commit);
	json_put_string(object, "verdict", verdict_names[probe->verdict]);
	value_put(object, "value", probe->value);
	json_put_number(object, "runs", probe->runs);
}

void cost_put(cJSON *object, const Cost *cost)
{
	cJSON *member = json_put_object(object, "cost");
	json_put_number(member, "builds", cost->builds);
	json_put_number(member, "runs", cost->runs);
	json_put_number(member, "games", cost->games);
	json_put_number(member, "seconds", round(cost->seconds * 1000) / 1000);
}

static cJSON *add_event(Store *store, const HuntRecord *hunt, const char *commit, const char *kind,
			const char *text)
{
	cJSON *event = store_add(store, NOTES_REGRESSIONS, commit, kind, text);
	json_put_string(event, "regression", hunt->regression);
	json_put_string(event, "hunt", hunt->id);
	json_put_number(event, "sitting", hunt->sitting);
	return event;
}

void hunt_record_add_start(Store *store, const HuntRecord *hunt)
{
	g_autofree char *text =
		g_strdup_printf("hunt %s searches " SHORT_ID ".." SHORT_ID " for %s", hunt->id,
				hunt->good, hunt->bad, hunt->series.name);
	cJSON *event = add_event(store, hunt, hunt->bad, "started", text);
	series_put(event, &hunt->series);
	json_put_string(event, "good", hunt->good);
	json_put_bool(event, "first_parent", hunt->first_parent);
	json_put_string(event, "strategy", hunt->strategy);
	json_put_string(event, "cpu", hunt->cpu);
	if (hunt->command)
		json_put_string(event, "command", hunt->command);
}

void hunt_record_add_probe(Store *store, const HuntRecord *hunt, const ProbeRecord *probe,
			   const GArray *runs, const char *job)
{
	g_autofree char *value = unit_format(probe->value, hunt->series.unit);
	g_autofree char *text = g_strdup_printf("probe " SHORT_ID " is %s: %s", probe->commit,
						verdict_names[probe->verdict],
						isnan(probe->value) ? "it fails" : value);
	cJSON *event = add_event(store, hunt, hunt->bad, "probe", text);
	probe_put(event, "probe", probe);
	json_put_string(event, "job", job);
	cJSON *readings = json_put(event, "readings", cJSON_CreateArray());
	array_each (RunRecord, run, runs) {
		if (strcmp(run->commit, probe->commit) != 0)
			continue;
		cJSON *reading = json_append_object(readings);
		json_put_number(reading, "order", run->order);
		value_put(reading, "value", run->value);
	}
}

static void add_culprit(Store *store, const HuntRecord *hunt, const Blame *blame,
			const char *commit)
{
	g_autofree char *change =
		unit_format_change(blame->before, blame->after, hunt->series.unit);
	g_autofree char *text =
		g_strdup_printf("culprit " SHORT_ID ": %s %s, regression %s", blame->commit,
				hunt->series.name, change, hunt->regression);
	cJSON *event = add_event(store, hunt, commit, "culprit", text);
	series_put(event, &hunt->series);
	blame_put(event, "culprit", blame);
}

void hunt_record_add_end(Store *store, const HuntRecord *hunt)
{
	array_each (Blame, blame, hunt->culprits) {
		add_culprit(store, hunt, blame, hunt->bad);
		if (strcmp(blame->commit, hunt->bad) != 0)
			add_culprit(store, hunt, blame, blame->commit);
	}
	g_autofree char *text =
		g_strdup_printf("hunt %s ended: %s", hunt->id, hunt_state_names[hunt->state]);
	cJSON *event = add_event(store, hunt, hunt->bad, "ended", text);
	json_put_string(event, "state", hunt_state_names[hunt->state]);
	cJSON *suspects = json_put(event, "suspects", cJSON_CreateArray());
	for (guint i = 0; i < MIN(hunt->suspects->len, LIMIT_HUNT_LISTED); i++)
		cJSON_AddItemToArray(suspects, json_string(hunt->suspects->pdata[i]));
	cJSON *probes = json_put(event, "probes", cJSON_CreateArray());
	for (guint i = 0; i < MIN(hunt->probes->len, LIMIT_HUNT_LISTED); i++)
		probe_put(json_append_object(probes), "probe",
			  &array_data(ProbeRecord, hunt->probes)[i]);
	if (hunt->job)
		json_put_string(event, "job", hunt->job);
	cost_put(event, &hunt->cost);
}

static void read_start(HuntRecord *hunt, const cJSON *event)
{
	Series series;
	const char *good = json_get_string(event, "good", NULL);
	if (json_get_count(event, "sitting") <= hunt->sitting || !series_get(event, &series) ||
	    !id_is_valid(good))
		return;
	hunt->id = json_get_string(event, "hunt", "");
	hunt->regression = json_get_string(event, "regression", "");
	hunt->sitting = json_get_count(event, "sitting");
	hunt->series = series;
	hunt->good = good;
	hunt->bad = json_get_string(event, "commit", "");
	hunt->first_parent = json_get_bool(event, "first_parent");
	hunt->strategy = json_get_string(event, "strategy", "");
	hunt->cpu = json_get_string(event, "cpu", NULL);
	hunt->command = json_get_string(event, "command", NULL);
}

/* `places` maps a commit to one more than its index in the hunt's probes. */
static const char *read_probe(HuntRecord *hunt, GHashTable *places, const cJSON *object)
{
	int verdict = text_index(verdict_names, json_get_string(object, "verdict", NULL));
	ProbeRecord probe = { json_get_string(object, "probe", NULL), verdict,
			      value_get(object, "value"), json_get_count(object, "runs") };
	if (verdict < 0 || !id_is_valid(probe.commit))
		return NULL;
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, probe.commit));
	if (!place) {
		place = g_array_set_size(hunt->probes, hunt->probes->len + 1)->len;
		g_hash_table_insert(places, (char *)probe.commit, GUINT_TO_POINTER(place));
	}
	array_data(ProbeRecord, hunt->probes)[place - 1] = probe;
	return probe.commit;
}

static void read_readings(HuntRecord *hunt, GHashTable *places, const cJSON *event)
{
	const char *commit = read_probe(hunt, places, event);
	const cJSON *readings = commit ? json_get(event, "readings") : NULL, *reading;
	cJSON_ArrayForEach (reading, readings)
		g_array_append_val(hunt->runs, ((RunRecord){ commit, value_get(reading, "value"),
							     json_get_count(event, "sitting"),
							     json_get_count(reading, "order") }));
}

static void read_culprit(HuntRecord *hunt, const cJSON *event)
{
	Blame blame = { json_get_string(event, "culprit", NULL), value_get(event, "before"),
			value_get(event, "after"), json_get_number(event, "margin", 0),
			json_get_number(event, "confidence", NAN) };
	if (id_is_valid(blame.commit) && !strcmp(json_get_string(event, "commit", ""), hunt->bad))
		g_array_append_val(hunt->culprits, blame);
}

static void read_end(HuntRecord *hunt, GHashTable *places, const cJSON *event)
{
	const cJSON *cost = json_get(event, "cost"), *probes = json_get(event, "probes"), *probe;
	hunt->state = MAX(0, text_index(hunt_state_names, json_get_string(event, "state", NULL)));
	hunt->job = json_get_string(event, "job", NULL);
	hunt->cost = (Cost){ json_get_count(cost, "builds"), json_get_count(cost, "runs"),
			     json_get_number(cost, "seconds", 0), json_get_count(cost, "games") };
	g_autoptr(GPtrArray) suspects = json_get_strings(event, "suspects");
	ptr_array_each (char, commit, suspects)
		if (id_is_valid(commit))
			g_ptr_array_add(hunt->suspects, commit);
	cJSON_ArrayForEach (probe, probes)
		read_probe(hunt, places, probe);
}

static int in_order(const void *a, const void *b)
{
	const RunRecord *x = a, *y = b;
	return x->sitting != y->sitting ? x->sitting - y->sitting : x->order - y->order;
}

HuntRecord *hunt_record_fold(const GPtrArray *events)
{
	g_autoptr(HuntRecord) hunt = hunt_record_new();
	g_autoptr(GHashTable) places = string_table_new(NULL);
	ptr_array_each (const cJSON, event, events) {
		if (record_is(event, "started"))
			read_start(hunt, event);
		else if (record_is(event, "probe"))
			read_readings(hunt, places, event);
	}
	if (!hunt->id)
		return NULL;
	g_array_sort(hunt->runs, in_order);
	ptr_array_each (const cJSON, event, events) {
		if (json_get_count(event, "sitting") != hunt->sitting)
			continue;
		if (record_is(event, "culprit"))
			read_culprit(hunt, event);
		else if (record_is(event, "ended"))
			read_end(hunt, places, event);
	}
	return g_steal_pointer(&hunt);
}

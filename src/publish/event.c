#include "publish/event.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/commit.h"
#include "notes/measurement.h"
#include "publish/escape.h"

#define TEXT_BYTES 300

const char *const event_type_names[] = { "culprit.found",
					 "regression.detected",
					 "hunt.failed",
					 "job.failed",
					 "regression.reopened",
					 "regression.resolved",
					 "measurements.recorded",
					 "webhook.test",
					 NULL };

/* The members of a record that its item repeats. */
static const char *const told_members[] = {
	"commit", "regression", "hunt",      "series",   "platform",   "unit",
	"better", "threshold",  "limit",     "baseline", "detected",   "before",
	"after",  "change",     "timed_out", "margin",   "confidence", "job",
	"how",    "who",        "why",       NULL,
};

static EventType record_type(const cJSON *record)
{
	const char *kind = json_get_string(record, "kind", "");
	if (!strcmp(kind, "measurement") || !strcmp(kind, "match"))
		return EVENT_MEASURED;
	if (!strcmp(kind, "detected"))
		return EVENT_DETECTED;
	if (!strcmp(kind, "resolved"))
		return EVENT_RESOLVED;
	if (!strcmp(kind, "reopened"))
		return EVENT_REOPENED;
	if (!strcmp(kind, "ended") && !strcmp(json_get_string(record, "state", ""), "failed"))
		return EVENT_HUNT_FAILED;
	/* A culprit is written on the bad end too. */
	bool own = !strcmp(json_get_string(record, "culprit", ""),
			   json_get_string(record, "commit", ""));
	return !strcmp(kind, "culprit") && own ? EVENT_CULPRIT : EVENT_TYPES;
}

/* Puts the record's value in the item, and gives its text. */
static char *describe_measurement(const cJSON *record, cJSON *item)
{
	/* The numbers of a record that we made can only be printed. */
	g_autofree char *line = json_print(record);
	g_autoptr(cJSON) parsed = json_parse(line, strlen(line));
	g_autoptr(GArray) samples = json_get_numbers(parsed, "samples");
	const char *series = json_get_string(record, "series", "");
	int aggregate = text_index(aggregate_names, json_get_string(record, "aggregate", "median"));
	double value = samples && samples->len && aggregate >= 0
			       ? estimate(aggregate, array_data(double, samples), samples->len)
			       : NAN;
	json_put_number(item, "value", value);
	g_autofree char *amount = unit_format(value, json_get_string(record, "unit", ""));
	return isnan(value) ? g_strdup_printf("%s has played games", series)
			    : g_strdup_printf("%s is %s", series, amount);
}

static cJSON *item_from_record(const cJSON *record, EventType type)
{
	cJSON *item = cJSON_CreateObject();
	for (const char *const *key = told_members; *key; key++)
		if (json_get(record, *key))
			json_put(item, *key, cJSON_Duplicate(json_get(record, *key), true));
	g_autofree char *text = type == EVENT_MEASURED
					? describe_measurement(record, item)
					: g_strdup(json_get_string(record, "text", ""));
	json_put_string(item, "text", text);
	return item;
}

static void put_line(cJSON *item, const char *key, const char *text)
{
	g_autofree char *line = escape_line(text, TEXT_BYTES);
	json_put_string(item, key, line);
}

static cJSON *items_of(const cJSON *event)
{
	return cJSON_GetObjectItemCaseSensitive(json_get(event, "data"), "items");
}

/* Adds each item's subject and author, if git can tell them. */
static void describe_commits(const GPtrArray *events)
{
	g_autoptr(GPtrArray) items = g_ptr_array_new();
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	ptr_array_each (const cJSON, event, events) {
		cJSON *item;
		cJSON_ArrayForEach (item, items_of(event)) {
			if (!json_get_string(item, "commit", NULL))
				continue;
			g_ptr_array_add(items, item);
			g_ptr_array_add(ids, (char *)json_get_string(item, "commit", ""));
		}
	}
	g_autoptr(GHashTable) commits = commits_describe(ids, NULL);
	for (guint i = 0; commits && i < items->len; i++) {
		const Commit *commit = commits_find(commits, ids->pdata[i]);
		put_line(items->pdata[i], "subject", commit->subject);
		put_line(items->pdata[i], "author", commit->author);
	}
}

/* The name of the clone's folder, and never its path. */
static char *repository_name(const Repo *repo)
{
	g_autofree char *path = g_strdup(repo->common_dir);
	if (g_str_has_suffix(path, ".git"))
		path[strlen(path) - strlen(".git")] = '\0';
	return g_path_get_basename(path);
}

static cJSON *event_new(const Repo *repo, EventType type, guint count)
{
	g_autofree char *now = text_now();
	g_autofree char *name = repository_name(repo);
	cJSON *event = cJSON_CreateObject();
	json_put_string(event, "type", event_type_names[type]);
	json_put_string(event, "timestamp", now);
	cJSON *data = json_put_object(event, "data");
	json_put_number(data, "version", EVENT_FORMAT);
	json_put_string(data, "repository", name);
	json_put_number(data, "count", count);
	json_put(data, "items", cJSON_CreateArray());
	return event;
}

static void add_events(GPtrArray *events, const Repo *repo, EventType type,
		       const GPtrArray *records, guint more)
{
	for (guint first = 0, count; first < records->len; first += count) {
		guint listed = MIN(records->len - first, LIMIT_EVENT_ITEMS);
		count = type == EVENT_MEASURED ? records->len + more : listed;
		cJSON *event = event_new(repo, type, count);
		for (guint i = first; i < first + listed; i++)
			cJSON_AddItemToArray(items_of(event),
					     item_from_record(records->pdata[i], type));
		g_ptr_array_add(events, event);
	}
}

GPtrArray *events_from_records(const Repo *repo, const GPtrArray *records, guint more,
			       unsigned wanted)
{
	GPtrArray *events = ptr_array_owning(cJSON_Delete);
	/* Causes before their consequences. */
	for (int type = EVENT_MEASURED; type >= 0; type--) {
		g_autoptr(GPtrArray) chosen = g_ptr_array_new();
		for (guint i = 0; wanted & 1U << type && i < records->len; i++)
			if ((int)record_type(records->pdata[i]) == type)
				g_ptr_array_add(chosen, records->pdata[i]);
		add_events(events, repo, type, chosen, more);
	}
	describe_commits(events);
	return events;
}

cJSON *event_of_item(const Repo *repo, EventType type, cJSON *item)
{
	cJSON *event = event_new(repo, type, 1);
	g_autoptr(GPtrArray) events = g_ptr_array_new();
	cJSON_AddItemToArray(items_of(event), item);
	g_ptr_array_add(events, event);
	describe_commits(events);
	return event;
}

EventType event_type(const cJSON *event)
{
	int type = text_index(event_type_names, json_get_string(event, "type", NULL));
	return type < 0 ? EVENT_TYPES : (EventType)type;
}

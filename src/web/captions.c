#include "web/captions.h"

#include <math.h>
#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "base/units.h"
#include "git/commit.h"
#include "git/objects.h"

void change_put(cJSON *object, double before, double after, const char *unit)
{
	json_put_number(object, "change", after - before);
	json_put_number(object, "relative", unit_relative_change(before, after, unit));
}

/* NULL if the member is no amount. */
static char *spell(const cJSON *object, const cJSON *member, const char *unit)
{
	static const char *const amounts[] = {
		"value", "before", "after", "margin", "limit", NULL
	};
	const char *key = member->string;
	if (cJSON_IsNull(member) && (!strcmp(key, "value") || !strcmp(key, "after")))
		return json_get_bool(object, "timed_out") ? unit_format(INFINITY, unit) : NULL;
	if (!cJSON_IsRaw(member) && !cJSON_IsNumber(member))
		return NULL;
	double value = cJSON_IsRaw(member) ? g_ascii_strtod(member->valuestring, NULL)
					   : member->valuedouble;
	if (!strcmp(key, "change"))
		return unit_format_signed(value, unit);
	if (!strcmp(key, "relative"))
		return unit_format_percent(value);
	if (!strcmp(key, "seconds"))
		return unit_format(value >= 1 ? round(value) : value, "s");
	return text_index(amounts, key) >= 0 ? unit_format(value, unit) : NULL;
}

static void visit(cJSON *json, const char *unit, GHashTable *named)
{
	if (cJSON_IsString(json) && id_is_valid(json->valuestring))
		g_hash_table_add(named, json->valuestring);
	unit = json_get_string(json, "unit", unit);
	for (cJSON *member = json->child; member; member = member->next) {
		g_autofree char *text = member->string ? spell(json, member, unit) : NULL;
		if (text)
			json_put_string(json, text_intern("%s_text", member->string), text);
		visit(member, unit, named);
	}
}

static cJSON *describe(GHashTable *named, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	g_autofree void **keys = g_hash_table_get_keys_as_array(named, NULL);
	for (void **id = keys; *id; id++)
		g_ptr_array_add(ids, *id);
	g_ptr_array_sort(ids, text_compare);
	g_autoptr(GHashTable) commits = commits_describe(ids, error);
	if (!commits)
		return NULL;
	cJSON *table = cJSON_CreateObject();
	ptr_array_each (const char, id, ids) {
		const Commit *commit = commits_find(commits, id);
		cJSON *entry = cJSON_AddObjectToObject(table, id);
		json_put_string(entry, "subject", commit->subject);
		json_put_string(entry, "author", commit->author);
		json_put_string(entry, "date", commit->date);
	}
	return table;
}

cJSON *captions_add(cJSON *document, GError **error)
{
	g_autoptr(cJSON) whole = cJSON_CreateObject();
	g_autoptr(GHashTable) named = string_table_new(NULL);
	visit(json_put(whole, "document", document), "", named);
	cJSON *commits = describe(named, error);
	if (!commits)
		return NULL;
	json_put(whole, "commits", commits);
	return g_steal_pointer(&whole);
}

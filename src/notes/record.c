#include "notes/record.h"

#include <string.h>

#include "base/limits.h"

cJSON *record_new(const char *text, const char *id, const char *commit, const char *kind,
		  const char *time)
{
	cJSON *record = cJSON_CreateObject();
	if (text)
		json_put_string(record, "text", text);
	json_put_number(record, "v", NOTES_FORMAT);
	json_put_string(record, "id", id);
	json_put_string(record, "commit", commit);
	json_put_string(record, "kind", kind);
	json_put_string(record, "time", time);
	return record;
}

cJSON *record_parse(const char *commit, const char *line, size_t length)
{
	g_autoptr(cJSON) record = length <= LIMIT_NOTE_LINE_BYTES ? json_parse(line, length) : NULL;
	bool sound = json_get_number(record, "v", 0) == NOTES_FORMAT &&
		     !strcmp(json_get_string(record, "commit", ""), commit) &&
		     *json_get_string(record, "id", "") && *json_get_string(record, "kind", "");
	return sound ? g_steal_pointer(&record) : NULL;
}

bool record_is(const cJSON *record, const char *kind)
{
	return !strcmp(json_get_string(record, "kind", ""), kind);
}

int record_compare(const void *a, const void *b)
{
	const cJSON *x = *(cJSON *const *)a, *y = *(cJSON *const *)b;
	int order = strcmp(json_get_string(x, "time", ""), json_get_string(y, "time", ""));
	return order ? order : strcmp(json_get_string(x, "id", ""), json_get_string(y, "id", ""));
}

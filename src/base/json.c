#include "base/json.h"

#include <math.h>
#include <string.h>

#include "base/containers.h"
#include "base/decimal.h"
#include "base/limits.h"

G_STATIC_ASSERT(CJSON_NESTING_LIMIT == LIMIT_JSON_DEPTH);

cJSON *json_parse(const char *text, size_t length)
{
	const char *end = NULL;
	g_autoptr(cJSON) json = cJSON_ParseWithLengthOpts(text, length, &end, false);
	while (json && end < text + length)
		if (!g_ascii_isspace(*end++))
			return NULL;
	return g_steal_pointer(&json);
}

char *json_print(const cJSON *json)
{
	return cJSON_PrintUnformatted(json);
}

cJSON *json_number(double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	return isfinite(value) ? cJSON_CreateRaw(decimal_spell(text, value)) : cJSON_CreateNull();
}

void json_write(GString *out, cJSON *json)
{
	g_autofree char *text = json_print(json);
	cJSON_Delete(json);
	g_string_append(out, text);
}

void json_write_number(GString *out, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	g_string_append(out, isfinite(value) ? decimal_spell(text, value) : "null");
}

void json_write_string(GString *out, const char *text)
{
	const char *end = text;
	while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
		end++;
	if (*end) {
		json_write(out, json_string(text));
		return;
	}
	g_string_append_c(out, '"');
	g_string_append_len(out, text, end - text);
	g_string_append_c(out, '"');
}

void json_keep_exact(cJSON *json)
{
	for (cJSON *item = json->child, *next; item; item = next) {
		next = item->next;
		json_keep_exact(item);
		if (!cJSON_IsNumber(item))
			continue;
		cJSON *exact = json_number(item->valuedouble);
		exact->string = g_steal_pointer(&item->string);
		exact->type |= item->type & cJSON_StringIsConst;
		cJSON_ReplaceItemViaPointer(json, item, exact);
	}
}

cJSON *json_numbers(const GArray *doubles)
{
	cJSON *array = cJSON_CreateArray();
	array_each (double, value, doubles)
		cJSON_AddItemToArray(array, json_number(*value));
	return array;
}

cJSON *json_string(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
	return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

cJSON *json_strings(const GPtrArray *strings)
{
	cJSON *array = cJSON_CreateArray();
	ptr_array_each (const char, text, strings)
		cJSON_AddItemToArray(array, json_string(text));
	return array;
}

cJSON *json_put(cJSON *object, const char *key, cJSON *value)
{
	cJSON_AddItemToObjectCS(object, key, value);
	return value;
}

void json_put_number(cJSON *object, const char *key, double value)
{
	json_put(object, key, json_number(value));
}

void json_put_string(cJSON *object, const char *key, const char *text)
{
	json_put(object, key, json_string(text));
}

void json_put_bool(cJSON *object, const char *key, bool value)
{
	json_put(object, key, cJSON_CreateBool(value));
}

cJSON *json_put_object(cJSON *object, const char *key)
{
	return json_put(object, key, cJSON_CreateObject());
}

cJSON *json_append_object(cJSON *array)
{
	cJSON *object = cJSON_CreateObject();
	cJSON_AddItemToArray(array, object);
	return object;
}

const cJSON *json_get(const cJSON *object, const char *key)
{
	/* Reading the notes is largely this loop, and first letters settle most of it. */
	for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
	     member = member->next)
		if (member->string && *member->string == *key && !strcmp(member->string, key))
			return member;
	return NULL;
}

const char *json_get_string(const cJSON *object, const char *key, const char *fallback)
{
	const cJSON *member = json_get(object, key);
	return member && cJSON_IsString(member) ? member->valuestring : fallback;
}

static bool is_finite_number(const cJSON *json)
{
	return json && cJSON_IsNumber(json) && isfinite(json->valuedouble);
}

double json_get_number(const cJSON *object, const char *key, double fallback)
{
	const cJSON *member = json_get(object, key);
	return is_finite_number(member) ? member->valuedouble : fallback;
}

int json_get_count(const cJSON *object, const char *key)
{
	double count = json_get_number(object, key, 0);
	return count >= 1 && count <= 1e9 ? (int)count : 0;
}

bool json_get_bool(const cJSON *object, const char *key)
{
	return cJSON_IsTrue(json_get(object, key));
}

GArray *json_get_numbers(const cJSON *object, const char *key)
{
	const cJSON *array = json_get(object, key), *item;
	if (!cJSON_IsArray(array))
		return NULL;
	g_autoptr(GArray) numbers = array_new(double);
	cJSON_ArrayForEach (item, array) {
		if (!is_finite_number(item))
			return NULL;
		g_array_append_val(numbers, item->valuedouble);
	}
	return g_steal_pointer(&numbers);
}

GPtrArray *json_get_strings(const cJSON *object, const char *key)
{
	const cJSON *array = json_get(object, key), *item;
	GPtrArray *strings = g_ptr_array_new();
	cJSON_ArrayForEach (item, array)
		if (cJSON_IsString(item))
			g_ptr_array_add(strings, item->valuestring);
	return strings;
}

void json_put_bytes(cJSON *object, const char *key, const char *bytes, size_t length)
{
	g_autofree char *text = g_base64_encode((const guchar *)bytes, length);
	json_put(object, key, cJSON_CreateString(text));
}

GBytes *json_get_bytes(const cJSON *object, const char *key)
{
	const char *text = json_get_string(object, key, NULL);
	gsize length = 0;
	guchar *bytes = text ? g_base64_decode(text, &length) : NULL;
	return text ? g_bytes_new_take(bytes, length) : NULL;
}

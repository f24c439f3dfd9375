/* JSON as harnesses print it: among other output, and with numbers that JSON lacks. */
#include "formats/reader.h"

static size_t length_of_non_number(const char *text)
{
	static const char *const words[] = { "NaN", "-NaN", "Infinity", "-Infinity" };
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (!strncmp(text, words[i], strlen(words[i])))
			return strlen(words[i]);
	return 0;
}

void reader_expect_json(Reader *reader)
{
	GString *mended = g_string_sized_new(strlen(reader->text));
	size_t values = 0;
	bool quoted = false;
	for (const char *at = reader->text; *at; at++) {
		size_t length = !quoted && strchr("NI-", *at) ? length_of_non_number(at) : 0;
		if (length) {
			g_string_append(mended, "null");
			at += length - 1;
			continue;
		}
		values += !quoted && (*at == ',' || *at == '[' || *at == '{');
		g_string_append_c(mended, *at);
		if (quoted && *at == '\\' && at[1])
			g_string_append_c(mended, *++at);
		else if (*at == '"' || *at == '\n')
			quoted = !quoted && *at == '"';
	}
	if (values > LIMIT_REPORT_JSON_VALUES)
		reader_fail(reader, "there are more than %d JSON values; split the file",
			    LIMIT_REPORT_JSON_VALUES);
	reader_replace_text(reader, g_string_free(mended, FALSE));
}

static bool begins_document(const char *at)
{
	const char *next = at + 1 + strspn(at + 1, SPACE);
	return !*next || *next == (*at == '{' ? '"' : '{');
}

/* Roughly, since brackets in strings count too: it only chooses a message. */
static int depth_at(const char *at, const char *end)
{
	int depth = 0;
	for (; at < end; at++)
		depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
	return depth;
}

cJSON *reader_json(Reader *reader, const char **at)
{
	const char *start = *at, *end = NULL;
	cJSON *json =
		cJSON_ParseWithLengthOpts(start, (size_t)(reader->end - start) + 1, &end, false);
	/* Going on from where it failed keeps the time linear. */
	*at = MAX(end, start + 1);
	if (json || !begins_document(start))
		return json;
	reader->line = 1;
	for (const char *p = reader->text; p < end; p++)
		reader->line += *p == '\n';
	if (depth_at(start, end) >= LIMIT_JSON_DEPTH)
		reader_fail(reader,
			    "the JSON is nested more than %d deep; check that it is a report",
			    LIMIT_JSON_DEPTH);
	else
		reader_fail(reader, BROKEN_JSON);
	return NULL;
}

void reader_documents(Reader *reader, void (*visit)(Reader *reader, const cJSON *document))
{
	reader_expect_json(reader);
	for (const char *at = reader->text; *(at += strspn(at, SPACE)) && !reader->error;) {
		g_autoptr(cJSON) document = strchr("{[", *at) ? reader_json(reader, &at) : NULL;
		if (document)
			visit(reader, document);
		else if (at == reader->text || at[-1] != '\n' || !strchr("{[", *at))
			at = strchrnul(at, '\n');
	}
}

static void fail_member(Reader *reader, const cJSON *object, const char *key, const char *type)
{
	const char *name = json_get_string(object, "name", object ? object->string : NULL);
	reader_fail(reader,
		    "%s%.200s%s has no %s called \"%s\"; check the file, and that it is %s output",
		    name ? "'" : "", name ? name : "an entry", name ? "'" : "", type, key,
		    format_names[reader->report->format]);
}

const char *reader_string(Reader *reader, const cJSON *object, const char *key)
{
	const char *text = json_get_string(object, key, NULL);
	if (!text)
		fail_member(reader, object, key, "string");
	return text ? text : "";
}

double json_loose_number(const cJSON *json)
{
	return cJSON_IsString(json) ? word_number(json->valuestring) : cJSON_GetNumberValue(json);
}

double reader_number(Reader *reader, const cJSON *object, const char *key)
{
	double value = json_loose_number(json_get(object, key));
	if (!isfinite(value))
		fail_member(reader, object, key, "finite number");
	return value;
}

const cJSON *json_get_array(const cJSON *object, const char *key)
{
	const cJSON *member = json_get(object, key);
	return cJSON_IsArray(member) ? member : NULL;
}

char *json_describe_parameters(const cJSON *object)
{
	GString *text = g_string_new("");
	const cJSON *member;
	cJSON_ArrayForEach (member, object)
		if (member->string && cJSON_IsString(member))
			g_string_append_printf(text, "%s%s=%s", text->len ? "," : "",
					       member->string, member->valuestring);
	return g_string_free(text, !text->len);
}

/* github-action-benchmark: the JSON that its custom tools take, and data.js, its history. */
#include "base/text.h"
#include "formats/reader.h"

#define SCRIPT_PREFIX "window.BENCHMARK_DATA"

static void read_custom(Reader *reader, const cJSON *entries)
{
	const cJSON *entry;
	cJSON_ArrayForEach (entry, entries) {
		Result like = { reader_string(reader, entry, "name"),
				.unit = json_get_string(entry, "unit", "") };
		/* A size may be memory used, or memory free. */
		bool clear = unit_is_rate(like.unit) || unit_is_duration(like.unit);
		like.better = direction_of_unit(like.unit);
		like.certainty = clear ? DIRECTION_GUESSED : DIRECTION_UNKNOWN;
		reader_add(reader, &like, reader_number(reader, entry, "value"));
	}
}

static char *unit_of(const cJSON *bench, const char *tool)
{
	char *unit = g_strstrip(g_strdup(json_get_string(bench, "unit", "")));
	/* For Go, the action keeps the rest of the line there. */
	if (!strcmp(tool, "go"))
		unit[strcspn(unit, " \t")] = '\0';
	/* As Google Benchmark has it, so that its own output continues the series. */
	if (!strcmp(tool, "googlecpp") && g_str_has_suffix(unit, "/iter"))
		*strrchr(unit, '/') = '\0';
	return unit;
}

static void read_bench(Reader *reader, Result like, const char *tool, const cJSON *bench)
{
	const char *own = reader_string(reader, bench, "name");
	g_autofree char *name = g_strconcat(like.name, "/", own, NULL);
	g_autofree char *unit = unit_of(bench, tool);
	g_autofree char *kind = unit_base(unit);
	like.name = name;
	like.unit = unit;
	like.variant = kind;
	/* The action has one direction for a tool, which is wrong for Go's and JMH's rates. */
	like.better = !strcmp(tool, "customBiggerIsBetter")    ? BETTER_HIGHER
		      : !strcmp(tool, "customSmallerIsBetter") ? BETTER_LOWER
							       : direction_of_unit(unit);
	double value = json_loose_number(json_get(bench, "value"));
	if (!strcmp(tool, "go") && g_str_has_suffix(own, " - ns/op"))
		reader_omit(reader, name, "the same as the row without ' - ns/op'");
	else if (!strcmp(tool, "googlecpp") && google_benchmark_is_aggregate(own) &&
		 !g_str_has_suffix(own, "_median"))
		reader_omit(reader, name, REASON_AGGREGATE);
	else
		reader_add(reader, &like, value);
}

static void read_run(Reader *reader, const char *suite, const cJSON *run)
{
	g_autofree char *time = text_time_at(json_get_number(run, "date", 0) / 1000);
	Result like = { reader_keep(reader, suite), .time = time,
			.commit = reader_string(reader, json_get(run, "commit"), "id") };
	const char *tool = reader_string(reader, run, "tool");
	const cJSON *benches = json_get_array(run, "benches"), *bench;
	cJSON_ArrayForEach (bench, benches)
		read_bench(reader, like, tool, bench);
}

static void read_document(Reader *reader, const cJSON *document)
{
	const cJSON *suites = json_get(document, "entries"), *suite, *run;
	if (cJSON_IsArray(document) &&
	    (json_get(document->child, "name") || json_get(document->child, "value")))
		read_custom(reader, document);
	if (!cJSON_IsObject(suites))
		return;
	reader->report->named = reader->report->history = true;
	cJSON_ArrayForEach (suite, suites)
		cJSON_ArrayForEach (run, suite)
			read_run(reader, suite->string, run);
}

void read_action(Reader *reader)
{
	char *start = reader->text + strspn(reader->text, SPACE);
	if (g_str_has_prefix(start, SCRIPT_PREFIX))
		memset(start, ' ', strcspn(start, "{\n"));
	reader_documents(reader, read_document);
}

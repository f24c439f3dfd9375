/* Bencher Metric Format: benchmark, measure, value. It has neither units nor directions. */
#include "formats/reader.h"

/* How the names of Bencher's own measures end. */
static const struct {
	const char *ending, *unit;
} measures[] = { { "latency", "ns" },    { "throughput", "ops/s" }, { "build-time", "s" },
		 { "file-size", "B" },   { "bytes", "B" },          { "blocks", "" },
		 { "instructions", "" }, { "cycles", "" },          { "accesses", "" },
		 { "misses", "" } };

static void read_measure(Reader *reader, const char *benchmark, const cJSON *measure)
{
	g_autofree char *slug = g_strdelimit(g_ascii_strdown(measure->string, -1), " _", '-');
	Result like = { benchmark, .unit = "", .certainty = DIRECTION_UNKNOWN };
	for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
		/* "p99-latency" may be in any unit. */
		bool timed = unit_is_duration(measures[i].unit) || unit_is_rate(measures[i].unit);
		if (g_str_has_suffix(slug, measures[i].ending))
			like = (Result){ benchmark,
					 .unit = timed && strcmp(slug, measures[i].ending) != 0
							 ? ""
							 : measures[i].unit,
					 .better = direction_of_unit(measures[i].unit) };
	}
	double value = reader_number(reader, measure, "value");
	if (!strcmp(slug, "latency"))
		reader_add(reader, &like, value);
	else
		reader_add_metric(reader, like, measure->string, value);
}

static void read_document(Reader *reader, const cJSON *document)
{
	const cJSON *benchmark, *measure;
	bool recognised = false;
	cJSON_ArrayForEach (benchmark, document)
		recognised |= cJSON_IsObject(benchmark) && json_get(benchmark->child, "value");
	if (!recognised || !cJSON_IsObject(document))
		return;
	cJSON_ArrayForEach (benchmark, document) {
		if (!cJSON_IsObject(benchmark)) {
			reader_fail(reader,
				    "'%.200s' has no measures; write {\"latency\": {\"value\": 1}}",
				    benchmark->string);
			return;
		}
		cJSON_ArrayForEach (measure, benchmark)
			read_measure(reader, benchmark->string, measure);
	}
}

void read_bencher(Reader *reader)
{
	reader_documents(reader, read_document);
}

/* pytest-benchmark's JSON, which is always in seconds. */
#include "formats/reader.h"

static void read_document(Reader *reader, const cJSON *document)
{
	const cJSON *entries = json_get_array(document, "benchmarks"), *entry;
	const cJSON *cpu = json_get(json_get(document, "machine_info"), "cpu");
	cJSON_ArrayForEach (entry, entries) {
		const cJSON *stats = json_get(entry, "stats");
		g_autoptr(GArray) data = json_get_numbers(stats, "data");
		Result like = { reader_string(reader, entry, "fullname"), .unit = "s",
				.cpu = json_get_string(cpu, "brand_raw", NULL) };
		if (data && data->len && data->len <= LIMIT_SAMPLES &&
		    (int)data->len == json_get_count(stats, "rounds"))
			reader_add_all(reader, &like, data);
		else
			reader_add(reader, &like, reader_number(reader, stats, "median"));
	}
}

void read_pytest_benchmark(Reader *reader)
{
	reader_documents(reader, read_document);
}

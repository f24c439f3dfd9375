/* Google Benchmark: its JSON, or else the console's table. */
#include "base/text.h"
#include "formats/reader.h"

/* Every other number in a row is a counter. */
static const char *const row_members[] = { "family_index",
					   "per_family_instance_index",
					   "repetitions",
					   "repetition_index",
					   "threads",
					   "iterations",
					   "real_time",
					   "cpu_time",
					   NULL };

static const struct {
	const char *name, *unit;
} known_counters[] = { { "bytes_per_second", "B/s" },
		       { "items_per_second", "items/s" },
		       { "allocs_per_iter", "allocs/op" },
		       { "max_bytes_used", "B" } };

bool google_benchmark_is_aggregate(const char *name)
{
	static const char *const suffixes[] = { "mean", "median", "stddev", "cv",
						"BigO", "RMS",    NULL };
	const char *suffix = strrchr(name, '_');
	return suffix && g_strv_contains(suffixes, suffix + 1);
}

/* With --benchmark_report_aggregates_only, the median stands in for the repetitions. */
static char *name_to_record(Reader *reader, const char *name, bool aggregate)
{
	if (!aggregate)
		return g_strdup(name);
	g_autofree char *own = g_str_has_suffix(name, "_median")
				       ? g_strndup(name, strlen(name) - strlen("_median"))
				       : NULL;
	if (own && !reader_has(reader, own))
		return g_steal_pointer(&own);
	reader_omit(reader, name, REASON_AGGREGATE);
	return NULL;
}

static void read_counter(Reader *reader, const char *name, const cJSON *counter)
{
	Result like = { name, .unit = "", .certainty = DIRECTION_UNKNOWN, .optional = true };
	for (size_t i = 0; i < G_N_ELEMENTS(known_counters); i++)
		if (!strcmp(counter->string, known_counters[i].name))
			like = (Result){ name, .unit = known_counters[i].unit,
					 .better = direction_of_unit(known_counters[i].unit) };
	reader_add_metric(reader, like, counter->string, cJSON_GetNumberValue(counter));
}

static void read_row(Reader *reader, const cJSON *row)
{
	const char *title = json_get_string(row, "name", ""),
		   *type = json_get_string(row, "run_type", NULL);
	if (json_get_bool(row, "error_occurred") || json_get(row, "error_message") ||
	    json_get_bool(row, "skipped")) {
		reader_omit(reader, title,
			    json_get(row, "skipped") ? REASON_SKIPPED : REASON_FAILED);
		return;
	}
	g_autofree char *name = name_to_record(reader, title,
					       type ? !strcmp(type, "aggregate")
						    : google_benchmark_is_aggregate(title));
	if (!name)
		return;
	bool finite = !cJSON_IsNull(json_get(row, "real_time"));
	reader_add(reader, &(Result){ name, .unit = reader_string(reader, row, "time_unit") },
		   finite ? reader_number(reader, row, "real_time") : NAN);
	const cJSON *member;
	cJSON_ArrayForEach (member, row)
		if ((cJSON_IsNumber(member) || cJSON_IsNull(member)) &&
		    text_index(row_members, member->string) < 0)
			read_counter(reader, name, member);
}

static bool ends_rows(const char *at)
{
	at += 1 + strspn(at + 1, SPACE);
	return *at == '}' || (*at == ',' && at[1 + strspn(at + 1, SPACE)] == '"');
}

/* What benchmarks print lands between the rows, so the array is not parsed as a whole. */
static const char *read_rows(Reader *reader, const char *at)
{
	while (*(at += strcspn(at, "{]")) && !reader->error) {
		if (*at == ']' && ends_rows(at))
			return at;
		if (*at == ']') {
			at++;
			continue;
		}
		g_autoptr(cJSON) row = reader_json(reader, &at);
		if (json_get_string(row, "name", NULL))
			read_row(reader, row);
	}
	reader_fail(reader, BROKEN_JSON);
	return at;
}

/* NAME TIME UNIT CPU UNIT ITERATIONS, then counters that have lost their digits. */
static void read_table_row(Reader *reader, char *line)
{
	char *stop = strstr(line, " ERROR OCCURRED: ");
	const char *reason = stop ? REASON_FAILED : REASON_SKIPPED;
	if (stop || (stop = strstr(line, " SKIPPED: "))) {
		*stop = '\0';
		reader_omit(reader, g_strstrip(line), reason);
		return;
	}
	Quantity time;
	if (!words_find(line, "nunun", &time))
		return;
	g_autofree char *name = name_to_record(reader, line, google_benchmark_is_aggregate(line));
	if (name)
		reader_add(reader, &(Result){ name, .unit = time.unit }, time.value);
}

static void read_table(Reader *reader)
{
	bool begun = false;
	for (char *line; (line = reader_line(reader));)
		if (g_str_has_prefix(line, "Benchmark ") && strstr(line, " CPU ") &&
		    strstr(line, " Iterations"))
			begun = true;
		else if (begun)
			read_table_row(reader, line);
}

void read_google_benchmark(Reader *reader)
{
	const char *key = "\"benchmarks\"";
	if (!strstr(reader->text, key)) {
		read_table(reader);
		return;
	}
	reader_expect_json(reader);
	for (const char *at = reader->text; !reader->error && (at = strstr(at, key));) {
		at += strlen(key);
		at += strspn(at, SPACE ":");
		if (*at == '[')
			at = read_rows(reader, at);
	}
}

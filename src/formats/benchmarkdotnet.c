/* BenchmarkDotNet's JSON, brief or full, which is always in nanoseconds. */
#include "formats/reader.h"

static char *name_of(Reader *reader, const cJSON *entry)
{
	const char *full = json_get_string(entry, "FullName", NULL);
	const char *space = json_get_string(entry, "Namespace", "");
	const char *parameters = json_get_string(entry, "Parameters", "");
	if (full)
		return g_strdup(full);
	return g_strdup_printf(*parameters ? "%s%s%s.%s(%s)" : "%s%s%s.%s%s", space,
			       *space ? "." : "", reader_string(reader, entry, "Type"),
			       reader_string(reader, entry, "Method"), parameters);
}

/* From "Type.Method: JOB [PARAMETERS]". An unnamed job has a random "Job-ABCDEF" before its traits.
 */
static char *job_of(const cJSON *entry)
{
	const char *job = strstr(json_get_string(entry, "DisplayInfo", ""), ": ");
	if (!job)
		return NULL;
	job += strlen(": ");
	if (g_str_has_prefix(job, "Job-") && strchr(job, '('))
		return g_strndup(strchr(job, '(') + 1, strcspn(strchr(job, '(') + 1, ")"));
	return g_strchomp(g_strndup(job, strcspn(job, "([")));
}

static void read_entry(Reader *reader, const cJSON *entry)
{
	const cJSON *statistics = json_get(entry, "Statistics");
	g_autofree char *name = name_of(reader, entry);
	g_autofree char *job = job_of(entry);
	g_autoptr(GArray) samples = json_get_numbers(statistics, "OriginalValues");
	Result like = { name, .variant = job, .unit = "ns", .aggregate = AGGREGATE_MEAN };
	if (!cJSON_IsObject(statistics)) {
		reader_omit(reader, name, REASON_FAILED);
		return;
	}
	if (samples && samples->len)
		reader_add_all(reader, &like, samples);
	else
		reader_add(reader, &like, reader_number(reader, statistics, "Mean"));
	double bytes =
		json_get_number(json_get(entry, "Memory"), "BytesAllocatedPerOperation", NAN);
	like.unit = "B/op";
	if (!isnan(bytes))
		reader_add_metric(reader, like, like.unit, bytes);
}

static void read_document(Reader *reader, const cJSON *document)
{
	const cJSON *entries = json_get_array(document, "Benchmarks"), *entry;
	cJSON_ArrayForEach (entry, entries)
		read_entry(reader, entry);
}

void read_benchmarkdotnet(Reader *reader)
{
	reader_documents(reader, read_document);
}

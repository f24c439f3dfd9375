/* JMH's JSON. A score is the mean of the iterations of all forks. */
#include "formats/reader.h"

/* Empty if there is only a histogram, or an iteration is not finite. */
static GArray *iterations_of(const cJSON *metric)
{
	const cJSON *forks = json_get_array(metric, "rawData"), *fork, *iteration;
	GArray *samples = array_new(double);
	cJSON_ArrayForEach (fork, forks)
		cJSON_ArrayForEach (iteration, fork) {
			double value = cJSON_GetNumberValue(iteration);
			if (!isfinite(value) || samples->len == LIMIT_SAMPLES)
				return g_array_set_size(samples, 0);
			g_array_append_val(samples, value);
		}
	return samples;
}

static void read_primary(Reader *reader, Result like, const cJSON *metric)
{
	g_autoptr(GArray) samples = iterations_of(metric);
	like.unit = reader_string(reader, metric, "scoreUnit");
	if (samples->len)
		reader_add_all(reader, &like, samples);
	else
		reader_add(reader, &like, json_get_number(metric, "score", NAN));
}

/* Profilers sum, average or take the most of their iterations, so only the score is kept. */
static void read_secondary(Reader *reader, Result like, const cJSON *metric)
{
	const char *name = metric->string;
	like.unit = json_get_string(metric, "scoreUnit", "");
	like.better = BETTER_LOWER;
	like.optional = strcmp(like.unit, "B/op") != 0;
	like.certainty = like.optional ? DIRECTION_UNKNOWN : DIRECTION_STATED;
	/* Older versions put a middle dot before a profiler's names. */
	if (g_str_has_prefix(name, "·"))
		name += strlen("·");
	if (unit_check(like.unit, NULL))
		reader_add_metric(reader, like, name, json_get_number(metric, "score", NAN));
}

static void read_entry(Reader *reader, const cJSON *entry)
{
	const char *benchmark = reader_string(reader, entry, "benchmark");
	const char *mode = reader_string(reader, entry, "mode");
	g_autofree char *parameters = json_describe_parameters(json_get(entry, "params"));
	g_autofree char *name = g_strjoin("/", benchmark, parameters, NULL);
	g_autofree char *variant =
		g_strdup_printf("%s,threads=%d", mode, json_get_count(entry, "threads"));
	Result like = { name, benchmark, variant, .aggregate = AGGREGATE_MEAN,
			.better = strcmp(mode, "thrpt") ? BETTER_LOWER : BETTER_HIGHER };
	read_primary(reader, like, json_get(entry, "primaryMetric"));
	const cJSON *metrics = json_get(entry, "secondaryMetrics"), *metric;
	cJSON_ArrayForEach (metric, metrics)
		if (metric->string)
			read_secondary(reader, like, metric);
}

static void read_document(Reader *reader, const cJSON *document)
{
	const cJSON *entry;
	if (cJSON_IsArray(document) && json_get(document->child, "primaryMetric"))
		cJSON_ArrayForEach (entry, document)
			read_entry(reader, entry);
}

void read_jmh(Reader *reader)
{
	reader_documents(reader, read_document);
}

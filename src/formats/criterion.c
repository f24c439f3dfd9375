/* Rust's criterion: the messages of cargo-criterion, or else what it prints for people. */
#include "formats/reader.h"

/* criterion never takes fewer, so a shorter list has been cut. */
#define FEWEST_SAMPLES 10

/* The time of one iteration in each sample, or NULL. */
static GArray *samples_of(const cJSON *message)
{
	g_autoptr(GArray) totals = json_get_numbers(message, "measured_values");
	g_autoptr(GArray) counts = json_get_numbers(message, "iteration_count");
	if (!totals || !counts || totals->len != counts->len || totals->len < FEWEST_SAMPLES ||
	    totals->len > LIMIT_SAMPLES)
		return NULL;
	for (guint i = 0; i < totals->len; i++) {
		if (array_data(double, counts)[i] < 1)
			return NULL;
		array_data(double, totals)[i] /= array_data(double, counts)[i];
	}
	return g_steal_pointer(&totals);
}

static void read_message(Reader *reader, const cJSON *message)
{
	if (strcmp(json_get_string(message, "reason", ""), "benchmark-complete") != 0)
		return;
	const cJSON *typical = json_get(message, "typical");
	g_autoptr(GArray) samples = samples_of(message);
	Result like = { reader_string(reader, message, "id"),
			.unit = reader_string(reader, samples ? message : typical, "unit") };
	if (samples)
		reader_add_all(reader, &like, samples);
	else
		reader_add(reader, &like, reader_number(reader, typical, "estimate"));
}

/* "LOW UNIT ESTIMATE UNIT HIGH UNIT]". A change has percentages instead, with no units. */
static void read_interval(Reader *reader, const char *name, char *rest)
{
	char *words[6];
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (!(words[i] = word_take(&rest)) || (i % 2 == 0 && isnan(word_number(words[i]))))
			return;
	reader_add(reader, &(Result){ name, .unit = words[3] }, word_number(words[2]));
}

static void read_text(Reader *reader)
{
	const char *above = "", *running = NULL;
	for (char *line; (line = reader_line(reader));) {
		char *label = g_strrstr(g_strstrip(line), "time:");
		char *bracket = label ? label + strlen("time:") : NULL;
		if (bracket && *(bracket += strspn(bracket, " \t")) == '[') {
			*label = '\0';
			/* A long name has a line of its own. */
			read_interval(reader, *g_strchomp(line) ? line : above, bracket + 1);
			running = NULL;
		} else if (g_str_has_prefix(line, "Benchmarking ")) {
			running = running ? running : line + strlen("Benchmarking ");
		} else if (strstr(line, "panicked at")) {
			reader_omit(reader, running ? running : "?", "the run panicked there");
			running = NULL;
		} else if (*line) {
			above = line;
		}
	}
}

void read_criterion(Reader *reader)
{
	if (strstr(reader->text, "\"benchmark-complete\""))
		reader_documents(reader, read_message);
	else
		read_text(reader);
}

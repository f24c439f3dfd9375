/* hyperfine: its JSON, or else what it prints for people. */
#include "formats/reader.h"

static bool has_failed(const cJSON *entry)
{
	const cJSON *codes = json_get_array(entry, "exit_codes"), *code;
	/* A signal leaves null. */
	cJSON_ArrayForEach (code, codes)
		if (json_loose_number(code) != 0)
			return true;
	return false;
}

static void read_entry(Reader *reader, const cJSON *entry)
{
	g_autofree char *parameters = json_describe_parameters(json_get(entry, "parameters"));
	g_autoptr(GArray) times = json_get_numbers(entry, "times");
	Result like = { reader_string(reader, entry, "command"), .variant = parameters,
			.unit = "s" };
	if (has_failed(entry))
		reader_omit(reader, like.name, REASON_FAILED);
	else if (times && times->len && times->len <= LIMIT_SAMPLES)
		reader_add_all(reader, &like, times);
	else
		reader_add(reader, &like, reader_number(reader, entry, "median"));
}

static void read_document(Reader *reader, const cJSON *document)
{
	const cJSON *entries = json_get_array(document, "results"), *entry;
	cJSON_ArrayForEach (entry, entries)
		read_entry(reader, entry);
}

typedef struct {
	const char *name, *unit;
	double mean;
	bool failed;
} Section;

static void end_section(Reader *reader, const Section *section)
{
	if (section->name && (section->failed || !section->unit))
		reader_omit(reader, section->name, REASON_FAILED);
	else if (section->name)
		reader_add(reader, &(Result){ section->name, .unit = section->unit },
			   section->mean);
}

/* The command in "Benchmark 1: COMMAND", which older versions number "#1". */
static const char *heading(const char *line)
{
	if (!g_str_has_prefix(line, "Benchmark "))
		return NULL;
	const char *number = line + strlen("Benchmark ");
	size_t length = strspn(number, "#" G_CSET_DIGITS);
	return length && !strncmp(number + length, ": ", 2) ? number + length + 2 : NULL;
}

static void read_text(Reader *reader)
{
	Section section = { 0 };
	for (char *line; (line = reader_line(reader));) {
		char *rest = strstr(g_strstrip(line), "):");
		if (heading(line)) {
			end_section(reader, &section);
			section = (Section){ heading(line) };
		} else if (rest && (g_str_has_prefix(line, "Time (mean ") ||
				    g_str_has_prefix(line, "Time (abs "))) {
			rest += strlen("):");
			section.mean = word_number(word_take(&rest));
			section.unit = word_take(&rest);
		} else if (g_str_has_prefix(line, "Warning: Ignoring non-zero exit code")) {
			section.failed = true;
		}
	}
	end_section(reader, &section);
}

void read_hyperfine(Reader *reader)
{
	if (strstr(reader->text, "\"results\""))
		reader_documents(reader, read_document);
	else
		read_text(reader);
}

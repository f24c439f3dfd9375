#include "formats/report.h"

#include "base/text.h"
#include "formats/reader.h"
#include "formats/records.h"

#define NAMES_SHOWN 3
#define GUESS_BYTES (4 * MIB) /* of a file that is tried as every other format */
#define DIGEST_DIGITS 12

const char *const format_names[] = { "google-benchmark",
				     "hyperfine",
				     "go",
				     "libtest",
				     "criterion",
				     "pytest-benchmark",
				     "jmh",
				     "benchmarkdotnet",
				     "catch2",
				     "junit",
				     "bencher",
				     "github-action-benchmark",
				     "csv",
				     "jsonl",
				     "git-perf",
				     NULL };

static const struct {
	void (*read)(Reader *reader);
	const char *source; /* what it reads */
} formats[FORMATS] = {
	{ read_google_benchmark, "what --benchmark_format=json prints, or the console's table" },
	{ read_hyperfine, "what --export-json writes, or the console's text" },
	{ read_go, "what 'go test -bench .' prints" },
	{ read_libtest, "what 'cargo bench' prints" },
	{ read_criterion, "what 'cargo bench' or 'cargo criterion --message-format=json' prints" },
	{ read_pytest_benchmark, "what --benchmark-json writes" },
	{ read_jmh, "what '-rf json' writes" },
	{ read_benchmarkdotnet, "what '--exporters json' writes" },
	{ read_catch2, "what the console reporter prints" },
	{ read_junit, "XML with <testcase> elements" },
	{ read_bencher, "Bencher Metric Format" },
	{ read_action, "data.js, or a JSON array of objects with name, unit and value" },
	{ read_csv, "rows under a header such as 'commit,series,value,unit'" },
	{ read_jsonl, "what 'git crucible export --format jsonl' prints" },
	{ read_git_perf, "the notes that git-perf writes" },
};

bool format_find(const char *name, Format *format, GError **error)
{
	int found = text_index(format_names, name);
	*format = (Format)MAX(found, 0);
	if (found >= 0)
		return true;
	g_autofree char *list = g_strjoinv(", ", (char **)format_names);
	if (!name)
		return error_fail(error, ERROR_INPUT, "no format is given; name one of %s", list);
	return error_fail(error, ERROR_INPUT,
			  "unknown format '%s'; did you mean '%s'?\nthe formats are %s", name,
			  text_nearest(format_names, name), list);
}

void report_free(Report *report)
{
	if (!report)
		return;
	g_ptr_array_unref(report->results);
	g_array_unref(report->omissions);
	g_array_unref(report->records);
	g_free(report->text);
	g_string_chunk_free(report->strings);
	g_free(report);
}

/* UTF-16 is what PowerShell's ">" and a spreadsheet's "Unicode text" write. */
static void decode(Reader *reader, const char *bytes, size_t length)
{
	g_autofree char *converted = NULL;
	if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
		bytes = converted =
			g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL);
	if (!bytes) {
		reader_fail(reader, "its UTF-16 is damaged; save the file as UTF-8");
		return;
	}
	size_t mark = length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
	reader->mended = !g_utf8_validate_len(bytes, length, NULL);
	char *text = text_without_escapes(bytes + mark, length - mark);
	for (char *at = text; (at = strchr(at, '\r'));)
		*at = '\n';
	reader_replace_text(reader, text);
}

/* A report that may be empty. Takes `text`. */
static Report *read_as(Format format, GBytes *text, GError **error)
{
	g_autoptr(Report) report = g_new(Report, 1);
	*report = (Report){ format, ptr_array_owning(result_free), array_new(Omission),
			    array_new(Carried), .strings = g_string_chunk_new(4096) };
	Reader reader = { report };
	size_t length = g_bytes_get_size(text);
	decode(&reader, length ? g_bytes_get_data(text, NULL) : "", length);
	g_bytes_unref(text);
	if (!reader.error)
		formats[format].read(&reader);
	reader_finish(&reader);
	g_free(reader.buffer);
	if (!reader.error)
		return g_steal_pointer(&report);
	g_propagate_error(error, reader.error);
	return NULL;
}

static bool has_results(const Report *report)
{
	return report && (report->results->len || report->records->len);
}

static const char *guess_format(GBytes *text)
{
	for (int format = 0; format < FORMAT_GIT_PERF; format++) {
		g_autoptr(Report) report = read_as((Format)format, g_bytes_ref(text), NULL);
		if (has_results(report))
			return format_names[format];
	}
	return NULL;
}

static void explain_emptiness(const Report *report, GError **error)
{
	g_autoptr(GPtrArray) lines = omissions_describe(report->omissions);
	g_autoptr(GString) why = g_string_new("");
	ptr_array_each (const char, line, lines)
		g_string_append_printf(why, "\n%s", line);
	if (why->len)
		error_set(error, ERROR_INPUT, "there are no results that can be used%s", why->str);
	else
		error_set(error, ERROR_INPUT, "there are no results; the format %s is %s",
			  format_names[report->format], formats[report->format].source);
}

bool report_check_size(size_t length, GError **error)
{
	return length <= LIMIT_REPORT_BYTES ||
	       error_fail(error, ERROR_INPUT, "it is larger than %zu MiB; split the file",
			  LIMIT_REPORT_BYTES / MIB);
}

Report *report_read(Format format, const char *bytes, size_t length, GError **error)
{
	return report_take(format, g_bytes_new_static(bytes, length), error);
}

Report *report_take(Format format, GBytes *text, GError **error)
{
	size_t length = g_bytes_get_size(text);
	if (!report_check_size(length, error)) {
		g_bytes_unref(text);
		return NULL;
	}
	g_autoptr(GBytes) kept = length <= GUESS_BYTES ? g_bytes_ref(text) : NULL;
	g_autoptr(GError) failure = NULL;
	g_autoptr(Report) report = read_as(format, text, &failure);
	if (has_results(report))
		return g_steal_pointer(&report);
	const char *other = kept ? guess_format(kept) : NULL;
	if (other)
		error_set(error, ERROR_INPUT, "this is not %s but looks like %s; name that format",
			  format_names[format], other);
	else if (report)
		explain_emptiness(report, error);
	else
		g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}

char *report_series_name(const char *prefix, const Result *result)
{
	g_autofree char *whole =
		g_strconcat(prefix ? prefix : "", prefix ? "/" : "", result->name, NULL);
	g_autofree char *name = text_printable(whole, false);
	if (strlen(name) <= LIMIT_NAME_BYTES)
		return g_steal_pointer(&name);
	g_autofree char *digest = text_digest(DIGEST_DIGITS, (const char *[]){ name, NULL });
	*g_utf8_find_prev_char(name, name + LIMIT_NAME_BYTES - DIGEST_DIGITS) = '\0';
	return g_strconcat(name, "~", digest, NULL);
}

static char *describe_reason(const GArray *omissions, const char *reason)
{
	g_autoptr(GHashTable) names = string_table_new(NULL);
	GString *line = g_string_new("left out ");
	array_each (Omission, omission, omissions) {
		if (strcmp(omission->reason, reason) != 0 ||
		    !g_hash_table_add(names, (char *)omission->name) ||
		    g_hash_table_size(names) > NAMES_SHOWN)
			continue;
		g_autofree char *name = text_printable(omission->name, false);
		g_string_append_printf(line, "%s'%.200s'", g_hash_table_size(names) > 1 ? ", " : "",
				       name);
	}
	if (g_hash_table_size(names) > NAMES_SHOWN)
		g_string_append_printf(line, " and %u more",
				       g_hash_table_size(names) - NAMES_SHOWN);
	g_string_append_printf(line, ": %s", reason);
	return g_string_free(line, FALSE);
}

GPtrArray *omissions_describe(const GArray *omissions)
{
	g_autoptr(GHashTable) reasons = string_table_new(NULL);
	GPtrArray *lines = ptr_array_owning(g_free);
	array_each (Omission, omission, omissions)
		if (g_hash_table_add(reasons, (char *)omission->reason))
			g_ptr_array_add(lines, describe_reason(omissions, omission->reason));
	return lines;
}

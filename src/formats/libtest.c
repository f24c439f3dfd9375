/* Rust's `cargo bench`: "test NAME ... bench: 1,234.5 ns/iter (+/- 6) = 78 MB/s". */
#include "formats/reader.h"

/* Commas only ever group digits here. */
static double grouped_number(const char *word)
{
	g_autoptr(GString) digits = g_string_new("");
	for (; word && *word; word++)
		if (*word != ',')
			g_string_append_c(digits, *word);
	return word_number(digits->str);
}

static bool read_figures(Reader *reader, Result like, char *rest)
{
	char *throughput = strstr(rest, ") = ");
	double value = grouped_number(word_take(&rest));
	like.unit = word_take(&rest);
	if (isnan(value) || !like.unit || !g_str_has_suffix(like.unit, "/iter"))
		return false;
	reader_add(reader, &like, value);
	if (throughput && throughput >= rest) {
		rest = throughput + strlen(") = ");
		like.unit = "MB/s";
		like.better = BETTER_HIGHER;
		reader_add_metric(reader, like, like.unit, grouped_number(word_take(&rest)));
	}
	return true;
}

/* From cargo's "Running benches/a.rs (target/release/deps/a-0123abcd)": "a". */
static const char *target_name(char *line)
{
	char *hash = strrchr(line, '-');
	if (!hash)
		return NULL;
	*hash = '\0';
	while (hash > line && !strchr("/\\ ", hash[-1]))
		hash--;
	return hash;
}

void read_libtest(Reader *reader)
{
	Result like = { 0 };
	for (char *line; (line = reader_line(reader));) {
		char *dots = g_str_has_prefix(g_strstrip(line), "test ") ? strstr(line + 4, " ...")
									 : NULL;
		if (g_str_has_prefix(line, "Running ") && strstr(line, "deps"))
			like.variant = target_name(line);
		if (dots) {
			*dots = '\0';
			like.name = g_strstrip(line + strlen("test"));
			line = g_strchug(dots + strlen(" ..."));
		}
		/* With --nocapture, what the benchmark prints comes before its figures. */
		char *figures = like.name ? strstr(line, "bench:") : NULL;
		bool failed = like.name && !strcmp(line, "FAILED");
		if (failed)
			reader_omit(reader, like.name, REASON_FAILED);
		if (failed || (figures && read_figures(reader, like, figures + strlen("bench:"))))
			like.name = NULL;
	}
}

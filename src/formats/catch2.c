/*
 * Catch2's console reporter. Under the title of a test case comes a table, with three rows for each
 * benchmark: samples, iterations and estimated run time; the mean; the standard deviation.
 */
#include "formats/reader.h"

#define SHORTEST_RULE 40
#define NAME_WIDTH 35

typedef enum { OUTSIDE, AT_NAME, AT_MEAN, AT_DEVIATION } Place;

typedef struct {
	Reader *reader;
	Place place;
	GString *block, *block_above; /* the lines since the last rule, and those before it */
	GString *title;               /* "test case/section" */
	size_t case_length;
	GString *name;
	bool padded;   /* each part of `name` came in a row that is filled with spaces */
	bool analysed; /* without analysis there is one row, which ends with the mean */
	Quantity mean;
} Table;

static bool is_rule(const char *line, const char *character)
{
	size_t length = strspn(line, character);
	return length >= SHORTEST_RULE && !line[length + strspn(line + length, " ")];
}

/* Undoes wrapping, which breaks at a space, after punctuation, or with a hyphen of its own.
 * A newline at the end of `text` stands for such a hyphen. */
static void append_wrapped(GString *text, const char *part)
{
	size_t length = strlen(part);
	if (!length || text->len > LIMIT_REPORT_TEXT_BYTES)
		return;
	if (text->len && text->str[text->len - 1] == '\n')
		g_string_truncate(text, text->len - 1);
	else if (text->len && !strchr("/-", text->str[text->len - 1]))
		g_string_append_c(text, ' ');
	g_string_append(text, part);
	if (length == NAME_WIDTH && part[length - 1] == '-')
		text->str[text->len - 1] = '\n';
}

/* Sections are indented by two. */
static void read_title(Table *table)
{
	g_auto(GStrv) lines = g_strsplit(table->block_above->str, "\n", -1);
	g_string_truncate(table->title, 0);
	g_string_truncate(table->block_above, 0);
	table->case_length = 0;
	for (char **line = lines; *line; line++) {
		if (strspn(*line, " ") == 2 && table->title->len) {
			table->case_length =
				table->case_length ? table->case_length : table->title->len;
			g_string_append_c(table->title, '/');
		}
		append_wrapped(table->title, g_strstrip(*line));
	}
	table->case_length = table->case_length ? table->case_length : table->title->len;
}

static void end_benchmark(Table *table, const char *failure)
{
	g_autofree char *test_case = g_strndup(table->title->str, table->case_length);
	g_autofree char *name = g_strconcat(table->title->str, table->title->len ? "/" : "",
					    g_strdelimit(table->name->str, "\n", '-'), NULL);
	if (failure)
		reader_omit(table->reader, name, failure);
	else if (!table->name->len)
		reader_fail(table->reader, "other output has torn this benchmark from its name; "
					   "have Catch2 write to a file, with --out");
	else
		reader_add(table->reader, &(Result){ name, test_case, .unit = table->mean.unit },
			   table->mean.value);
	g_string_truncate(table->name, 0);
	table->place = AT_NAME;
}

static void read_name_row(Table *table, char *line)
{
	/* The table pads its rows, so a line above that is not padded is the test's own output. */
	bool padded = g_str_has_suffix(line, " ");
	bool last = words_find(line, "nnnu", &table->mean);
	if ((padded && !table->padded) || (!last && (!*line || *line == ' ')))
		g_string_truncate(table->name, 0);
	table->padded = padded;
	if (*line != ' ')
		append_wrapped(table->name, g_strchomp(line));
	if (last)
		table->place = AT_MEAN;
	if (last && !table->analysed)
		end_benchmark(table, NULL);
}

/* Three durations, perhaps behind more of the name. */
static bool read_estimates(Table *table, char *line, Quantity *first)
{
	bool found = words_find(line, "nununu", first);
	if (found)
		append_wrapped(table->name, line);
	return found;
}

static void read_row(Table *table, char *line)
{
	char *failure = strstr(line, "Benchmark failed (");
	Quantity deviation;
	if (failure) {
		*failure = '\0';
		if (table->place == AT_NAME)
			read_name_row(table, line);
		end_benchmark(table, REASON_FAILED);
	} else if (table->place == AT_NAME) {
		read_name_row(table, line);
	} else if (table->place == AT_MEAN) {
		table->place = read_estimates(table, line, &table->mean) ? AT_DEVIATION : AT_MEAN;
	} else {
		read_estimates(table, line, &deviation);
		end_benchmark(table, NULL);
	}
}

static void leave_table(Table *table)
{
	if (table->place >= AT_MEAN)
		end_benchmark(table, table->place == AT_MEAN ? REASON_FAILED : NULL);
	table->place = OUTSIDE;
	g_string_truncate(table->name, 0);
}

/* A rule below the table's header begins its rows. Any other may begin or end a title. */
static void read_rule(Table *table)
{
	const char *header = strstr(table->block->str, "benchmark name ");
	leave_table(table);
	if (header && strstr(header, " samples ")) {
		table->place = AT_NAME;
		table->analysed = strstr(header, "low mean") != NULL;
	}
	g_string_assign(table->block_above, table->block->str);
	g_string_truncate(table->block, 0);
}

void read_catch2(Reader *reader)
{
	g_autoptr(GString) block = g_string_new("");
	g_autoptr(GString) above = g_string_new("");
	g_autoptr(GString) title = g_string_new("");
	g_autoptr(GString) name = g_string_new("");
	Table table = { reader, OUTSIDE, block, above, title, .name = name };
	for (char *line; (line = reader_line(reader));) {
		if (is_rule(line, "-")) {
			read_rule(&table);
			continue;
		}
		g_string_append_c(g_string_append(block, line), '\n');
		if (is_rule(line, "."))
			read_title(&table);
		else if (is_rule(line, "="))
			leave_table(&table);
		else if (table.place != OUTSIDE)
			read_row(&table, line);
	}
	leave_table(&table);
}

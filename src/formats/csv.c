/* CSV, as people and spreadsheets save it. */
#include <csv.h>

#include "base/text.h"
#include "formats/reader.h"
#include "formats/sheet.h"

#define DELIMITERS ",;\t|"

typedef struct Sheet Sheet;

struct Sheet {
	Reader *reader;
	char delimiter;
	void (*visit)(Sheet *sheet);
	GString *row;    /* its cells, each ended by a NUL */
	GArray *starts;  /* size_t: where they begin in `row` */
	int at[COLUMNS]; /* the cell that holds each column, or -1 */
	guint width;     /* of the header */
	bool decimal_comma;
};

static char *cell_at(const Sheet *sheet, guint index)
{
	return sheet->row->str + array_data(size_t, sheet->starts)[index];
}

/* NULL if the column is absent, or the cell empty. */
static char *cell(const Sheet *sheet, Column column)
{
	int index = sheet->at[column];
	char *text =
		index >= 0 && index < (int)sheet->starts->len ? cell_at(sheet, (guint)index) : NULL;
	return text && *text ? text : NULL;
}

static void take_cell(void *bytes, size_t length, void *data)
{
	Sheet *sheet = data;
	size_t start = sheet->row->len;
	if (sheet->starts->len == LIMIT_REPORT_COLUMNS) {
		reader_fail(sheet->reader,
			    "there are more than %d columns; remove those not needed",
			    LIMIT_REPORT_COLUMNS);
		return;
	}
	g_array_append_val(sheet->starts, start);
	g_string_append_c(g_string_append_len(sheet->row, bytes, (gssize)length), '\0');
	sheet_unguard(g_strstrip(sheet->row->str + start));
}

static void take_row(int terminator G_GNUC_UNUSED, void *data)
{
	Sheet *sheet = data;
	guint used = sheet->starts->len;
	while (used && !*cell_at(sheet, used - 1))
		used--;
	g_array_set_size(sheet->starts, used);
	if (used && !sheet->reader->error)
		sheet->visit(sheet);
	g_array_set_size(sheet->starts, 0);
	g_string_truncate(sheet->row, 0);
}

static int is_blank(unsigned char c)
{
	return c == ' ';
}

/* Visits the rows of `text` that are not empty, counting lines. False if quotes are out of place.
 */
static bool parse(Sheet *sheet, const char *text, const char *end, void (*visit)(Sheet *sheet))
{
	struct csv_parser parser;
	csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
	csv_set_delim(&parser, (unsigned char)sheet->delimiter);
	csv_set_space_func(&parser, is_blank);
	/* It grows a cell's buffer by this much at a time. */
	csv_set_blk_size(&parser, MIN((size_t)(end - text) + 1, MIB));
	sheet->visit = visit;
	bool sound = true;
	while (sound && text < end && !sheet->reader->error) {
		const char *newline = memchr(text, '\n', (size_t)(end - text));
		size_t length = (size_t)((newline ? newline + 1 : end) - text);
		sheet->reader->line++;
		sound = csv_parse(&parser, text, length, take_cell, take_row, sheet) == length;
		text += length;
	}
	sound = sound && !csv_fini(&parser, take_cell, take_row, sheet);
	csv_free(&parser);
	g_array_set_size(sheet->starts, 0);
	g_string_truncate(sheet->row, 0);
	return sound;
}

/* A commit's column must not go unnoticed, or the whole history would be credited to HEAD. */
static int column_called(const char *heading)
{
	static const char *const commits[] = { "sha",         "hash",      "rev",
					       "revision",    "commit-id", "commit-sha",
					       "commit-hash", "commitid",  NULL };
	g_autofree char *name = g_strdelimit(g_strdup(heading), " _", '-');
	if (text_index(commits, name) >= 0)
		return COLUMN_COMMIT;
	return g_ascii_strcasecmp(name, "units") ? text_index(column_names, name) : COLUMN_UNIT;
}

static void try_header(Sheet *sheet)
{
	int twice = -1;
	memset(sheet->at, -1, sizeof sheet->at);
	for (guint i = 0; i < sheet->starts->len; i++) {
		int column = column_called(cell_at(sheet, i));
		if (column >= 0 && sheet->at[column] >= 0)
			twice = column;
		else if (column >= 0)
			sheet->at[column] = (int)i;
	}
	if (sheet->at[COLUMN_SERIES] < 0 || sheet->at[COLUMN_VALUE] < 0)
		return;
	sheet->width = sheet->starts->len;
	if (twice >= 0)
		reader_fail(sheet->reader, "two columns give the %s; remove one",
			    column_names[twice]);
	for (guint i = 0; i < sheet->width; i++)
		if (*cell_at(sheet, i) && column_called(cell_at(sheet, i)) < 0)
			reader_omit(sheet->reader, cell_at(sheet, i), "an unknown column");
}

/* Reads up to the header, which decides the delimiter. */
static bool find_header(Sheet *sheet)
{
	Reader *reader = sheet->reader;
	for (char *line; reader->line < MOST_TITLE_LINES && (line = reader_line(reader));)
		for (const char *delimiter = DELIMITERS; *delimiter && *line; delimiter++) {
			sheet->delimiter = *delimiter;
			reader->line--;
			parse(sheet, line, line + strlen(line), try_header);
			if (sheet->width || reader->error)
				return !reader->error;
		}
	return false;
}

/* "1,5", "0,125" and "1.234,567", but not "1,234", whose comma may group thousands. */
static bool shows_decimal_comma(const char *value)
{
	const char *comma = strchr(value, ',');
	if (!comma || strpbrk(comma + 1, ",.") || !g_ascii_isdigit(comma[1]))
		return false;
	value += strspn(value, "+-");
	return strspn(comma + 1, G_CSET_DIGITS) != 3 || *value == '0' || comma - value > 3;
}

static void survey_row(Sheet *sheet)
{
	const char *value = cell(sheet, COLUMN_VALUE);
	sheet->decimal_comma |= value && shows_decimal_comma(value);
}

/* Rewrites "1.234,5" in place. False if it has a point that does not group thousands. */
static bool use_decimal_point(char *value)
{
	char *to = value;
	const char *comma = strchr(value, ',');
	for (const char *at = value; *at; at++)
		if (*at == '.' && (!comma || at > comma || strspn(at + 1, G_CSET_DIGITS) != 3))
			return false;
	for (const char *at = value; *at; at++)
		if (*at != '.')
			*to++ = at == comma ? '.' : *at;
	*to = '\0';
	return true;
}

static double read_value(Sheet *sheet, Result *like)
{
	char *text = cell(sheet, COLUMN_VALUE);
	g_autoptr(GError) unfit = NULL;
	Quantity quantity = { NAN, "" };
	if (sheet->decimal_comma && !use_decimal_point(text))
		reader_fail(sheet->reader,
			    "the point in '%.80s' is ambiguous, since other values have a decimal "
			    "comma; write them all one way, with no thousands separator",
			    text);
	else if (like->unit && unit_check(like->unit, &unfit))
		quantity_parse_in(text, like->unit, &quantity.value, &unfit);
	else if (!like->unit)
		quantity_parse(text, &quantity, &unfit);
	like->unit = like->unit ? like->unit : quantity.unit;
	if (unfit)
		reader_fail(sheet->reader, "%s", unfit->message);
	return quantity.value;
}

/* The index of the cell's word, or -1 if it is empty. */
static int read_choice(Sheet *sheet, Column column, const char *const *words)
{
	const char *word = cell(sheet, column);
	int choice = text_index(words, word);
	if (word && choice < 0) {
		g_autofree char *list = g_strjoinv(", ", (char **)words);
		reader_fail(sheet->reader, "'%.80s' cannot be in the column '%s'; write one of %s",
			    word, column_names[column], list);
	}
	return choice;
}

static bool check_row(Sheet *sheet)
{
	if (sheet->starts->len > sheet->width)
		reader_fail(sheet->reader,
			    "the row has more cells than the header; put quotes around a cell that "
			    "contains '%c'",
			    sheet->delimiter);
	for (int column = 0; column < COLUMNS; column++) {
		const char *text = cell(sheet, (Column)column);
		if (!text && column <= COLUMN_VALUE && sheet->at[column] >= 0)
			reader_fail(sheet->reader,
				    "the row has no %s; fill it in, or remove the row",
				    column_names[column]);
		else if (text && !text_is_plain(text, LIMIT_NAME_BYTES))
			reader_fail(sheet->reader,
				    "'%.80s' is unfit for the column '%s'; use at most %d bytes, "
				    "without control characters",
				    text, column_names[column], LIMIT_NAME_BYTES);
	}
	return !sheet->reader->error;
}

static void read_row(Sheet *sheet)
{
	static const char *const truths[] = { "no", "yes", NULL };
	/* Files that were joined repeat their header. */
	if (!check_row(sheet) || (!g_ascii_strcasecmp(cell(sheet, COLUMN_VALUE), "value") &&
				  !g_ascii_strcasecmp(cell(sheet, COLUMN_SERIES), "series")))
		return;
	const char *recorded = cell(sheet, COLUMN_RECORDED);
	g_autofree char *time = recorded ? text_time_parse(recorded) : NULL;
	int better = read_choice(sheet, COLUMN_BETTER, direction_names);
	int aggregate = read_choice(sheet, COLUMN_AGGREGATE, aggregate_names);
	Result like = { cell(sheet, COLUMN_SERIES),
			.unit = cell(sheet, COLUMN_UNIT),
			.certainty = better < 0 ? DIRECTION_GUESSED : DIRECTION_STATED,
			.aggregate = aggregate < 0 ? AGGREGATE_MEDIAN : (Aggregate)aggregate,
			.commit = cell(sheet, COLUMN_COMMIT),
			.platform = cell(sheet, COLUMN_PLATFORM),
			.recipe = cell(sheet, COLUMN_RECIPE),
			.cpu = cell(sheet, COLUMN_CPU),
			.time = time,
			.exact = read_choice(sheet, COLUMN_EXACT, truths) > 0 };
	double value = read_value(sheet, &like);
	like.better = better < 0 ? direction_of_unit(like.unit) : (Direction)better;
	reader_add(sheet->reader, &like, value);
}

void read_csv(Reader *reader)
{
	g_autoptr(GString) row = g_string_new("");
	g_autoptr(GArray) starts = array_new(size_t);
	Sheet sheet = { reader, .row = row, .starts = starts };
	reader->report->named = true;
	if (!find_header(&sheet))
		return;
	size_t header_line = reader->line;
	if (sheet.delimiter != ',' || strchr(reader->text, '"'))
		parse(&sheet, reader->text, reader->end, survey_row);
	reader->line = header_line;
	if (!parse(&sheet, reader->text, reader->end, read_row))
		reader_fail(reader,
			    "a quote is out of place or never closed; put quotes around the "
			    "whole cell, and double those inside it");
}

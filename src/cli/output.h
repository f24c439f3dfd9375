/* Standard output. All text passes through text_printable(), so nothing in it acts on a terminal.
 */
#ifndef CRUCIBLE_CLI_OUTPUT_H
#define CRUCIBLE_CLI_OUTPUT_H

#include "base/json.h"
#include "git/repo.h"

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_BAD, STYLE_GOOD, STYLE_ID } Style;

typedef struct {
	GString *text;
	Repo *repo; /* whose config decides on colour, or NULL */
	int color;  /* -1 until it is decided */
	bool paged; /* through git's pager, on a terminal */
	bool failed;
	Sink copy;       /* if set, also gets all that is printed */
	size_t elements; /* of the JSON array so far */
	GPtrArray *scratch;
} Output;

void output_init(Output *out);
void output_configure(Output *out, Repo *repo);

/* As NO_COLOR, color.crucible, color.ui and the terminal decide. */
bool output_has_color(Output *out);

/* Prints what has gathered, unless it is waiting for the pager. */
void output_flush(Output *out);

/* Prints the rest and releases `out`. False, with errno set, if it could not be written. */
bool output_finish(Output *out, Repo *repo);

void out_text(Output *out, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void out_line(Output *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
void out_blank(Output *out);

/* Text of several lines, each behind `indent`. */
void out_block(Output *out, const char *indent, const char *text);

/* Takes the document. */
void out_json(Output *out, cJSON *document);

/* A document that is an array, printed as it goes. Each element is taken. */
void out_json_begin_array(Output *out);
void out_json_element(Output *out, cJSON *element);
void out_json_end_array(Output *out);

/* Begins an element, for the caller to append its text. */
GString *out_json_next(Output *out);

/* Takes a string and keeps it until the output is finished, so that it can be used in passing. */
const char *out_keep(Output *out, char *text);

/* Cells in aligned columns. */
typedef struct {
	const char *align; /* for each column, 'l' or 'r' */
	GArray *cells;
} Table;

Table table_new(const char *align);

/* Fills rows from left to right. */
void table_cell(Table *table, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Prints and frees the table. Columns that are empty throughout take no room. */
void out_table(Output *out, const char *indent, Table *table);

#endif

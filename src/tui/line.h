/*
 * Styled text. A line is UTF-8 in which a byte below INKS changes the ink, and a tab ends a cell.
 * Text gets into one only through line_add(), which spells out every control character, so other
 * people's text can neither act on the terminal nor pose as either of those.
 */
#ifndef CRUCIBLE_TUI_LINE_H
#define CRUCIBLE_TUI_LINE_H

#include <glib.h>
#include <stdbool.h>

typedef enum { INK_PLAIN = 1, INK_BOLD, INK_DIM, INK_BAD, INK_GOOD, INK_ID, INK_KEY, INKS } Ink;

#define is_ink(c) ((c) >= INK_PLAIN && (c) < INKS)

/* The first of the 256 patterns of two by four dots. */
#define BRAILLE 0x2800

/* What the locale cannot show is replaced by ASCII. */
void line_add(GString *line, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, and then ends the cell. */
void line_cell(GString *line, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

int line_width(const char *line);

/* Appends at most `width` columns of `line`, from column `from`. An ellipsis shows a cut end. */
void line_add_part(GString *out, const char *line, int from, int width);

/* Appends spaces until the line is `width` columns wide. */
void line_pad(GString *line, int width);

#define MOST_COLUMNS 8

/* The layout of lines that are rows of cells. Columns that are empty throughout take no room. */
typedef struct {
	/*
	 * For each column: 'l' or 'r'; or, for one that gives way if room is short, 'f' to lose its
	 * middle or 'e' to keep its end.
	 */
	const char *align;
	int widths[MOST_COLUMNS];
} Columns;

/* Widens the columns to hold the row. */
void columns_measure(Columns *columns, const char *row);

/* Narrows those that give way, within reason, so that `width` has room for the last column. */
void columns_squeeze(Columns *columns, int width);

/* Appends the row, laid out. */
void columns_add_row(const Columns *columns, GString *out, const char *row);

/* Lines, one under the other. */
typedef struct {
	GPtrArray *lines; /* GString */
	int width;        /* at which fields and paragraphs wrap */
} Sheet;

Sheet sheet_new(int width);
void sheet_release(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_release)

/* Adds an empty line and returns it. */
GString *sheet_line(Sheet *sheet);

/* Adds wrapped text beside a label, or at the margin if `label` is NULL. Empty text adds nothing.
 */
void sheet_field(Sheet *sheet, const char *label, Ink ink, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* Adds what a program has printed, unwrapped. */
void sheet_output(Sheet *sheet, const char *text);

/* Lays out the lines from `first` on, which are rows. */
void sheet_align(Sheet *sheet, guint first, const char *align);

#endif

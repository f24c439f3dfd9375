#include "tui/line.h"

#include <string.h>
#include <wchar.h>

#include "base/containers.h"
#include "base/text.h"

#define GAP 2
#define LABEL_WIDTH 11
#define TAB_STOP 8

/* Columns are narrowed to the first for the last one's comfort, and to the second for its need. */
#define SNUG_WIDTH 16
#define NARROWEST_WIDTH 8
#define NEEDED_BY_LAST 10

static const char *stand_in(gunichar c)
{
	static const struct {
		gunichar first, last;
		const char *ascii;
	} table[] = {
		{ u'▁', u'▂', "_" },   { u'▃', u'▄', "-" }, { u'▅', u'▆', "=" },
		{ u'▇', u'█', "#" },   { u'─', u'─', "-" }, { u'═', u'═', "=" },
		{ u'│', u'│', "|" },   { u'┤', u'┤', "|" }, { u'└', u'└', "+" },
		{ u'…', u'…', "~" },   { u'›', u'›', ">" }, { u'░', u'░', "." },
		{ u'±', u'±', "+/-" }, { u'µ', u'µ', "u" }, { BRAILLE, BRAILLE + 0xff, "*" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
		if (c >= table[i].first && c <= table[i].last)
			return table[i].ascii;
	return "?";
}

/* Terminals disagree on the width of the emoji that these join or restyle. */
static bool shapes_emoji(gunichar c)
{
	return c == 0x200d || c == 0xfe0e || c == 0xfe0f;
}

static void add_text(GString *line, Ink ink, const char *text)
{
	g_autofree char *printable = text_printable(text, false);
	g_string_append_c(line, (char)ink);
	for (const char *p = printable; *p; p = g_utf8_next_char(p)) {
		gunichar c = g_utf8_get_char(p);
		if (c < 0x80)
			g_string_append_c(line, *p);
		else if (wcwidth((wchar_t)c) < 0)
			g_string_append(line, stand_in(c));
		else if (!shapes_emoji(c))
			g_string_append_unichar(line, c);
	}
}

/* Declares `text`, made of the arguments that follow `format`. */
#define FORMATTED(text, format)                                                                    \
	va_list args;                                                                              \
	va_start(args, format);                                                                    \
	g_autofree char *text = g_strdup_vprintf(format, args); /* NOLINT(*-parentheses) */        \
	va_end(args)

void line_add(GString *line, Ink ink, const char *format, ...)
{
	FORMATTED(text, format);
	add_text(line, ink, text);
}

void line_cell(GString *line, Ink ink, const char *format, ...)
{
	FORMATTED(text, format);
	add_text(line, ink, text);
	g_string_append_c(line, '\t');
}

/* By the C library's tables, which are those that curses goes by. */
static int char_width(const char *p)
{
	int width = wcwidth((wchar_t)g_utf8_get_char(p));
	return MAX(width, 0);
}

int line_width(const char *line)
{
	int width = 0;
	for (const char *p = line; *p; p = g_utf8_next_char(p))
		width += char_width(p);
	return width;
}

/* Half of a wide character becomes a space. */
static void add_columns(GString *out, const char *line, int from, int until)
{
	int column = 0;
	for (const char *p = line; *p && column <= until; p = g_utf8_next_char(p)) {
		int end = column + char_width(p);
		if (is_ink(*p) || (column >= from && end > from && end <= until))
			g_string_append_len(out, p, g_utf8_next_char(p) - p);
		else if (end > from && column < until)
			g_string_append_c(out, ' ');
		column = end;
	}
}

void line_add_part(GString *out, const char *line, int from, int width)
{
	if (width <= 0)
		return;
	bool cut = line_width(line) > from + width;
	add_columns(out, line, from, from + width - cut);
	if (cut)
		add_text(out, INK_DIM, "…");
}

static void add_spaces(GString *line, int count)
{
	while (count-- > 0)
		g_string_append_c(line, ' ');
}

void line_pad(GString *line, int width)
{
	add_spaces(line, width - line_width(line->str));
}

void columns_measure(Columns *columns, const char *row)
{
	g_auto(GStrv) cells = g_strsplit(row, "\t", -1);
	for (int i = 0; columns->align[i] && cells[i]; i++) {
		int width = line_width(cells[i]);
		columns->widths[i] = MAX(columns->widths[i], width);
	}
}

/* Takes from the widest that give way, down to `least`, until the last column has `last`. */
static void narrow(Columns *columns, int width, int last, int least)
{
	int excess = -width;
	for (int i = 0; columns->align[i]; i++) {
		int own = columns->widths[i];
		excess += !columns->align[i + 1] ? MIN(own, last) : own ? own + GAP : 0;
	}
	for (; excess > 0; excess--) {
		int *widest = NULL;
		for (int i = 0; columns->align[i]; i++)
			if (strchr("fe", columns->align[i]) &&
			    columns->widths[i] > (widest ? *widest : least))
				widest = &columns->widths[i];
		if (!widest)
			return;
		--*widest;
	}
}

void columns_squeeze(Columns *columns, int width)
{
	narrow(columns, width, width / 4, SNUG_WIDTH);
	narrow(columns, width, NEEDED_BY_LAST, NARROWEST_WIDTH);
}

void columns_add_row(const Columns *columns, GString *out, const char *row)
{
	g_auto(GStrv) cells = g_strsplit(row, "\t", -1);
	int owed = 0;
	for (int i = 0; columns->align[i] && cells[i]; i++) {
		int room = columns->widths[i], width = line_width(cells[i]);
		int spare = MAX(room - width, 0), before = columns->align[i] == 'r' ? spare : 0;
		if (width) {
			add_spaces(out, owed + before);
			owed = 0;
		}
		if (width > room) {
			int start = columns->align[i] == 'e' ? 0 : room / 2;
			line_add_part(out, cells[i], 0, start);
			line_add_part(out, cells[i], width - (room - start), room - start);
		} else {
			g_string_append(out, cells[i]);
		}
		owed += room ? spare - (width ? before : 0) + GAP : 0;
	}
}

static void line_free(GString *line)
{
	g_string_free(line, TRUE);
}

Sheet sheet_new(int width)
{
	return (Sheet){ ptr_array_owning(line_free), width };
}

void sheet_release(Sheet *sheet)
{
	g_clear_pointer(&sheet->lines, g_ptr_array_unref);
}

GString *sheet_line(Sheet *sheet)
{
	GString *line = g_string_new("");
	g_ptr_array_add(sheet->lines, line);
	return line;
}

/* Where the next line begins: after the last space that fits, or else in the middle of a word. */
static const char *wrap_point(const char *text, int width)
{
	const char *p = text, *space = NULL;
	for (int column = 0; *p; p = g_utf8_next_char(p)) {
		if (*p == ' ')
			space = p;
		column += char_width(p);
		if (column > width && p > text)
			return space ? space + 1 : p;
	}
	return p;
}

void sheet_field(Sheet *sheet, const char *label, Ink ink, const char *format, ...)
{
	FORMATTED(text, format);
	g_autoptr(GString) whole = g_string_new("");
	add_text(whole, ink, g_strdelimit(text, "\n", ' '));
	int indent = label ? LABEL_WIDTH : 0;
	for (const char *rest = whole->str + 1, *next; *rest; rest = next, label = NULL) {
		GString *line = sheet_line(sheet);
		add_text(line, INK_DIM, label ? label : "");
		line_pad(line, indent);
		next = wrap_point(rest, sheet->width - indent);
		g_string_append_c(line, (char)ink);
		g_string_append_len(line, rest, next - rest - (next[-1] == ' '));
	}
}

static void add_output_line(GString *line, char *text)
{
	/* A progress meter rewrites its line, and the last version is the one that was left. */
	char *rewritten = strrchr(g_strchomp(text), '\r'), *rest = rewritten ? rewritten + 1 : text;
	for (int column = 0; rest;) {
		size_t start = line->len;
		add_text(line, INK_PLAIN, strsep(&rest, "\t"));
		column += line_width(line->str + start);
		int spaces = rest ? TAB_STOP - column % TAB_STOP : 0;
		add_spaces(line, spaces);
		column += spaces;
	}
}

void sheet_output(Sheet *sheet, const char *text)
{
	g_autofree char *copy = g_strdup(text);
	for (char *rest = copy; rest && *rest;)
		add_output_line(sheet_line(sheet), strsep(&rest, "\n"));
}

void sheet_align(Sheet *sheet, guint first, const char *align)
{
	Columns columns = { align };
	GString **lines = (GString **)sheet->lines->pdata;
	for (guint i = first; i < sheet->lines->len; i++)
		columns_measure(&columns, lines[i]->str);
	for (guint i = first; i < sheet->lines->len; i++) {
		g_autoptr(GString) row = lines[i];
		lines[i] = g_string_new("  ");
		columns_add_row(&columns, lines[i], row->str);
	}
}

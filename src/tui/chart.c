#include "tui/chart.h"

#include "base/containers.h"
#include "tui/phrases.h"
#include "view/plot.h"

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

/* Under the plot: the axis, the tags and the legend. */
#define FOOT_ROWS 3
#define ROWS_BETWEEN_LABELS 4
#define LONGEST_TAG 16

static const struct {
	const char *sign, *name;
	Ink ink;
} marks[] = {
	[MARK_NONE] = { "─", "", INK_DIM },
	[MARK_RECIPE] = { "|", "new recipe", INK_PLAIN },
	[MARK_IMPROVEMENT] = { "+", "improvement", INK_GOOD },
	[MARK_SUSPECTED] = { "?", "suspected", INK_ID },
	[MARK_RESOLVED] = { "o", "resolved", INK_PLAIN },
	[MARK_REGRESSION] = { "!", "regression", INK_BAD },
	[MARK_CULPRIT] = { "X", "culprit", INK_BAD },
};

const Regression *point_regression(const Point *point)
{
	return point->blamed ? point->blamed : point->detected;
}

Mark point_mark(const Point *point)
{
	const Regression *lead = point_regression(point);
	if (lead)
		return lead->decision.resolved ? MARK_RESOLVED
		       : point->blamed         ? MARK_CULPRIT
					       : MARK_REGRESSION;
	if (point->shift)
		return point->shift->movement.detection == DETECT_IMPROVEMENT ? MARK_IMPROVEMENT
									      : MARK_SUSPECTED;
	return point->recipe_changed ? MARK_RECIPE : MARK_NONE;
}

void cell_mark(GString *row, const Point *point)
{
	Mark mark = point_mark(point);
	line_cell(row, marks[mark].ink, "%s", marks[mark].name);
}

typedef struct {
	guint8 line, band; /* dots: of the values, and of their intervals */
} Cell;

typedef struct {
	Mark mark;
	bool suspect; /* in the range of an open regression that has no culprit yet */
	const char *tag;
} Column;

typedef struct {
	const Chart *chart;
	Model *model;
	double low, high;
	int width, height; /* in cells */
	int margin;        /* the columns of the screen to the left of the plot */
	Cell *cells;
	Column *columns;
} Canvas;

static const Point *point_at(const Chart *chart, int index)
{
	return &array_data(Point, chart->track->points)[index];
}

static double value_at(const Chart *chart, int index)
{
	return measurement_in(point_at(chart, index)->measurement, chart->track->series.unit);
}

static double margin_at(const Chart *chart, int index)
{
	double margin = point_at(chart, index)->measurement->margin;
	return isfinite(margin) ? margin : 0;
}

static int oldest(const Chart *chart)
{
	return chart->newest + chart->count - 1;
}

static int x_of(const Canvas *canvas, int index)
{
	const Chart *chart = canvas->chart;
	gint64 last = canvas->width * DOTS_ACROSS - 1;
	return (int)(chart->count > 1 ? (oldest(chart) - index) * last / (chart->count - 1)
				      : last / 2);
}

static int y_of(const Canvas *canvas, double value)
{
	double share = canvas->high > canvas->low
			       ? (canvas->high - value) / (canvas->high - canvas->low)
			       : 0.5;
	return (int)lround(share * (canvas->height * DOTS_DOWN - 1));
}

/* An interval is dotted, so that it cannot be taken for a step. */
static void set_dots(const Canvas *canvas, int x, int from, int to, bool band)
{
	static const guint8 bits[DOTS_DOWN][DOTS_ACROSS] = {
		{ 0x01, 0x08 }, { 0x02, 0x10 }, { 0x04, 0x20 }, { 0x40, 0x80 }
	};
	for (int y = MIN(from, to); y <= MAX(from, to); y += band ? DOTS_DOWN : 1) {
		Cell *cell = &canvas->cells[y / DOTS_DOWN * canvas->width + x / DOTS_ACROSS];
		*(band ? &cell->band : &cell->line) |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
	}
}

static int index_of(const Chart *chart, const Dot *dot)
{
	return (int)(dot->point - point_at(chart, 0));
}

/* A value holds until the next, since nothing is known of the commits between. */
static void trace_stroke(const Canvas *canvas, const Stroke *stroke, const GArray *dots)
{
	int last_x = -1, last_y = 0;
	for (guint i = 0; i < stroke_length(stroke); i++) {
		const Dot *dot = stroke_dot(stroke, dots, i);
		int index = index_of(canvas->chart, dot);
		int x = x_of(canvas, index), y = y_of(canvas, dot->value);
		double margin = margin_at(canvas->chart, index);
		for (int between = last_x + 1; i && between < x; between++)
			set_dots(canvas, between, last_y, last_y, false);
		set_dots(canvas, x, i ? last_y : y, y, false);
		if (margin > 0)
			set_dots(canvas, x, y_of(canvas, dot->value + margin),
				 y_of(canvas, dot->value - margin), true);
		last_x = x;
		last_y = y;
	}
}

static void trace(const Canvas *canvas)
{
	const Chart *chart = canvas->chart;
	guint last = chart->track->points->len - 1;
	Frame frame = { last - (guint)oldest(chart), last - (guint)chart->newest,
			(guint)canvas->width * DOTS_ACROSS };
	g_autoptr(GArray) dots = plot_dots(chart->track, frame);
	g_autoptr(GArray) strokes = plot_strokes(chart->timeline, dots);
	array_each (Stroke, stroke, strokes)
		trace_stroke(canvas, stroke, dots);
}

static void shade_range(const Canvas *canvas, int detected)
{
	const Chart *chart = canvas->chart;
	const Regression *lead = point_at(chart, detected)->detected;
	if (!lead || lead->decision.resolved || lead->culprits->len)
		return;
	int after = detected, until = detected;
	for (int i = chart->newest; i <= oldest(chart); i++) {
		const char *commit = point_at(chart, i)->commit;
		after = g_str_equal(commit, move_after(&lead->move)) ? i : after;
		until = g_str_equal(commit, move_until(&lead->move)) ? i : until;
	}
	for (int x = x_of(canvas, after) / DOTS_ACROSS + 1; x <= x_of(canvas, until) / DOTS_ACROSS;
	     x++)
		canvas->columns[x].suspect = true;
}

static void annotate(const Canvas *canvas)
{
	const Chart *chart = canvas->chart;
	for (int i = chart->newest; i <= oldest(chart); i++) {
		const Point *point = point_at(chart, i);
		Column *column = &canvas->columns[x_of(canvas, i) / DOTS_ACROSS];
		Mark mark = point_mark(point);
		column->mark = MAX(column->mark, mark);
		if (!column->tag)
			column->tag = g_hash_table_lookup(canvas->model->tags, point->commit);
		shade_range(canvas, i);
	}
}

/* The value at the top edge for the first row, the bottom edge for the last, or else "". */
static const char *label_of(const Canvas *canvas, int row)
{
	int last = canvas->height - 1;
	bool between = row % ROWS_BETWEEN_LABELS == 0 && last - row >= ROWS_BETWEEN_LABELS / 2;
	if (canvas->high > canvas->low ? row && row != last && !between : row != canvas->height / 2)
		return "";
	double share = !row ? 0 : row == last ? 1 : (row + 0.5) / canvas->height;
	double value = canvas->high - share * (canvas->high - canvas->low);
	/* No more digits than a row can tell apart. */
	double step = pow(10, floor(log10((canvas->high - canvas->low) / canvas->height)));
	if (row && row != last && step > 0)
		value = round(value / step) * step + 0.0;
	return phrase_value(canvas->model, value, canvas->chart->track->series.unit);
}

static int cursor_column(const Canvas *canvas)
{
	return canvas->chart->cursor < 0 ? -1 : x_of(canvas, canvas->chart->cursor) / DOTS_ACROSS;
}

static void draw_row(const Canvas *canvas, int row, Box *box)
{
	g_autoptr(GString) line = g_string_new(""), label = g_string_new("");
	const char *text = label_of(canvas, row);
	line_add(label, INK_DIM, "%s %s", text, *text ? "┤" : "│");
	line_pad(line, canvas->margin - line_width(label->str));
	g_string_append(line, label->str);
	for (int x = 0; x < canvas->width; x++) {
		Cell cell = canvas->cells[row * canvas->width + x];
		const Column *column = &canvas->columns[x];
		bool at_cursor = x == cursor_column(canvas);
		char dots[8] = "";
		g_unichar_to_utf8(BRAILLE + (cell.line | cell.band), dots);
		Ink ink = at_cursor                                            ? INK_KEY
			  : !cell.line                                         ? INK_DIM
			  : column->mark >= MARK_REGRESSION || column->suspect ? INK_BAD
									       : INK_PLAIN;
		line_add(line, ink, "%s", cell.line | cell.band ? dots : at_cursor ? "│" : " ");
	}
	box_draw(box, line->str);
}

static void draw_axis(const Canvas *canvas, Box *box)
{
	g_autoptr(GString) line = g_string_new("");
	line_pad(line, canvas->margin - 1);
	line_add(line, INK_DIM, "└");
	for (const Column *column = canvas->columns; column < canvas->columns + canvas->width;
	     column++)
		if (column->suspect && !column->mark)
			line_add(line, INK_BAD, "═");
		else
			line_add(line, marks[column->mark].ink, "%s", marks[column->mark].sign);
	box_draw(box, line->str);
}

/* Each begins at its column, or ends there if the screen does. */
static void draw_tags(const Canvas *canvas, Box *box)
{
	g_autoptr(GString) line = g_string_new("");
	for (int x = 0; x < canvas->width; x++) {
		if (!canvas->columns[x].tag)
			continue;
		g_autoptr(GString) tag = g_string_new("");
		line_add(tag, INK_ID, "%s", canvas->columns[x].tag);
		int width = MIN(line_width(tag->str), LONGEST_TAG), at = canvas->margin + x;
		at -= at + width > box->width ? width - 1 : 0;
		if (at <= line_width(line->str))
			continue;
		line_pad(line, at);
		line_add_part(line, tag->str, 0, width);
	}
	box_draw(box, line->str);
}

static void draw_legend(const Canvas *canvas, Box *box)
{
	const Chart *chart = canvas->chart;
	g_autoptr(GString) line = g_string_new(""), end = g_string_new("");
	bool used[G_N_ELEMENTS(marks)] = { 0 }, suspect = false;
	for (int x = 0; x < canvas->width; x++) {
		used[canvas->columns[x].mark] = true;
		suspect |= canvas->columns[x].suspect && !canvas->columns[x].mark;
	}
	line_pad(line, canvas->margin);
	line_add(line, INK_DIM, "%s  ",
		 model_commit(canvas->model, point_at(chart, oldest(chart))->commit)->date);
	for (Mark mark = MARK_CULPRIT; mark > MARK_NONE; mark--)
		if (used[mark])
			line_add(line, marks[mark].ink, " %s %s ", marks[mark].sign,
				 marks[mark].name);
	if (suspect)
		line_add(line, INK_BAD, " ═ suspects ");
	line_add(end, INK_DIM, "%s",
		 model_commit(canvas->model, point_at(chart, chart->newest)->commit)->date);
	line_pad(line, box->width - line_width(end->str));
	box_draw(box, g_string_append(line, end->str)->str);
}

void chart_draw(const Chart *chart, Model *model, Box box)
{
	Canvas canvas = { chart, model, INFINITY, -INFINITY, .height = box.height - FOOT_ROWS };
	for (int i = chart->newest; i <= oldest(chart); i++) {
		double value = value_at(chart, i);
		if (isfinite(value)) {
			canvas.low = fmin(canvas.low, value - margin_at(chart, i));
			canvas.high = fmax(canvas.high, value + margin_at(chart, i));
		}
	}
	for (int row = 0; row < canvas.height; row++) {
		g_autoptr(GString) label = g_string_new("");
		line_add(label, INK_DIM, " %s │", label_of(&canvas, row));
		canvas.margin = MAX(canvas.margin, line_width(label->str));
	}
	canvas.width = box.width - canvas.margin;
	if (canvas.height < 1 || canvas.width < 1 || canvas.low > canvas.high)
		return;
	g_autofree Cell *cells = g_new0(Cell, (gsize)canvas.width * canvas.height);
	g_autofree Column *columns = g_new0(Column, canvas.width);
	canvas.cells = cells;
	canvas.columns = columns;
	trace(&canvas);
	annotate(&canvas);
	for (int row = 0; row < canvas.height; row++)
		draw_row(&canvas, row, &box);
	draw_axis(&canvas, &box);
	draw_tags(&canvas, &box);
	draw_legend(&canvas, &box);
}

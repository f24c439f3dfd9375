#include "view/svg.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/commit.h"
#include "view/plot.h"
#include "view/wording.h"

enum { WIDTH = 800, HEIGHT = 320, LEFT = 92, RIGHT = 776, TOP = 96, BOTTOM = 282 };
enum { COLUMNS = 340, LETTER_WIDTH = 7, MOST_DOTS_SHOWN = 60 };

static const char style[] =
	"text{font:12px system-ui,sans-serif;fill:#5b6472}"
	".title{font-size:16px;font-weight:600;fill:#161a22}.end{text-anchor:end}"
	".middle{text-anchor:middle}.paper{fill:#fff;stroke:#e1e4ea}.grid{stroke:#e1e4ea}"
	".tag{stroke:#8a93a3;stroke-dasharray:2 4}.band{fill:#3b5bdb;opacity:.16}"
	".line{fill:none;stroke:#3b5bdb;stroke-width:1.75;stroke-linejoin:round;"
	"stroke-linecap:round}.dot{fill:#3b5bdb}"
	".open{fill:#d6332b}.resolved{fill:#8a93a3}rect.open,rect.resolved{opacity:.14}"
	"@media(prefers-color-scheme:dark){text{fill:#9aa4b5}.title{fill:#e9ecf2}"
	".paper{fill:#151922;stroke:#2a303d}.grid{stroke:#2a303d}.line{stroke:#86a1ff}"
	".band,.dot{fill:#86a1ff}.open{fill:#ff8078}}";

static double x_of(const Plot *plot, double place)
{
	double span = plot->frame.to - plot->frame.from;
	return LEFT + (RIGHT - LEFT) * (span ? (place - plot->frame.from) / span : 0.5);
}

static double y_of(const Plot *plot, double value)
{
	const Tick *ticks = array_data(Tick, plot->ticks);
	double low = ticks[0].value, high = ticks[plot->ticks->len - 1].value;
	return BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low);
}

static char *escape(const char *text)
{
	g_autofree char *printable = text_printable(text, false);
	return g_markup_escape_text(printable, -1);
}

static void add_text(GString *svg, const char *class, double x, double y, const char *text)
{
	g_autofree char *escaped = escape(text);
	g_string_append_printf(svg, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", class,
			       x, y, escaped);
}

static void add_heading(GString *svg, const Plot *plot)
{
	const Series *series = &plot->track->series;
	g_autofree char *title = escape(series->name);
	g_autofree char *latest = unit_format(
		array_data(Point, plot->track->points)->measurement->value, series->unit);
	g_autofree char *about = g_strdup_printf(
		"%s, %s is better%s%s", series->platform, direction_names[series->better],
		plot->ranges->len ? " · shaded: suspect range" : "",
		plot->culprits->len ? " · ▼ culprit" : "");
	g_string_append_printf(
		svg,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" "
		"height=\"%d\" viewBox=\"0 0 %d %d\">\n<title>%s</title>\n"
		"<style>%s</style>\n<rect class=\"paper\" x=\".5\" y=\".5\" "
		"width=\"%d\" height=\"%d\" rx=\"8\"/>\n",
		WIDTH, HEIGHT, WIDTH, HEIGHT, title, style, WIDTH - 1, HEIGHT - 1);
	add_text(svg, "title", WIDTH - RIGHT, 32, series->name);
	add_text(svg, "title end", RIGHT, 32, latest);
	add_text(svg, "", WIDTH - RIGHT, 51, about);
}

static void add_grid(GString *svg, const Plot *plot)
{
	array_each (Tick, tick, plot->ticks) {
		double y = y_of(plot, tick->value);
		g_string_append_printf(svg, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>\n", LEFT, y,
				       RIGHT);
		add_text(svg, "end", LEFT - 10, y + 4, tick->label);
	}
	double taken = 0;
	array_each (Landmark, tag, plot->tags) {
		double x = x_of(plot, tag->from);
		double half = (double)strlen(tag->tag) * LETTER_WIDTH / 2;
		double middle = fmin(x, WIDTH - half - LETTER_WIDTH);
		if (middle - half < taken)
			continue;
		taken = middle + half + 2 * LETTER_WIDTH;
		g_string_append_printf(svg, "<path class=\"tag\" d=\"M%.1f %dV%d\"/>\n", x, TOP,
				       BOTTOM);
		add_text(svg, "middle", middle, TOP - 14, tag->tag);
	}
}

static void add_regressions(GString *svg, const Plot *plot)
{
	array_each (Landmark, range, plot->ranges) {
		double left = x_of(plot, range->from);
		g_string_append_printf(
			svg,
			"<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>\n",
			regression_state(range->regression), left, TOP,
			fmax(x_of(plot, range->to) - left, 3), BOTTOM - TOP);
	}
	array_each (Landmark, culprit, plot->culprits)
		g_string_append_printf(svg, "<path class=\"%s\" d=\"M%.1f %dl-6 -10h12z\"/>\n",
				       regression_state(culprit->regression),
				       x_of(plot, culprit->from), TOP);
}

static void add_vertex(GString *svg, const Plot *plot, bool first, const Dot *dot, double value)
{
	g_string_append_printf(svg, "%c%.1f %.1f", first ? 'M' : 'L', x_of(plot, dot->place),
			       y_of(plot, value));
}

static void add_band(GString *svg, const Plot *plot, const Stroke *stroke)
{
	guint count = stroke_length(stroke);
	for (guint i = 0; i < 2 * count; i++) {
		const Dot *dot = stroke_dot(stroke, plot->dots, i < count ? i : 2 * count - 1 - i);
		add_vertex(svg, plot, !i, dot, i < count ? dot->high : dot->low);
	}
}

static void add_line(GString *svg, const Plot *plot, const Stroke *stroke)
{
	for (guint i = 0; i < stroke_length(stroke); i++) {
		const Dot *dot = stroke_dot(stroke, plot->dots, i);
		add_vertex(svg, plot, !i, dot, dot->value);
	}
	/* With its round cap, a line of no length shows as a spot. */
	if (stroke_length(stroke) == 1)
		g_string_append(svg, "h0");
}

static void add_values(GString *svg, const Plot *plot)
{
	const Dot *dots = array_data(Dot, plot->dots);
	guint count = plot->dots->len;
	g_string_append(svg, "<path class=\"band\" d=\"");
	array_each (Stroke, stroke, plot->strokes)
		add_band(svg, plot, stroke);
	g_string_append(svg, "\"/>\n<path class=\"line\" d=\"");
	array_each (Stroke, stroke, plot->strokes)
		add_line(svg, plot, stroke);
	g_string_append(svg, "\"/>\n");
	for (guint i = count > MOST_DOTS_SHOWN ? count - 1 : 0; i < count; i++)
		g_string_append_printf(svg,
				       "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>\n",
				       x_of(plot, dots[i].place), y_of(plot, dots[i].value));
}

static bool add_ends(GString *svg, const Track *track, GError **error)
{
	const Point *points = array_data(Point, track->points);
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	g_ptr_array_add(ids, (char *)points[track->points->len - 1].commit);
	g_ptr_array_add(ids, (char *)points[0].commit);
	g_autoptr(GHashTable) commits = commits_describe(ids, error);
	for (guint i = 0; commits && i < ids->len; i++) {
		const char *id = ids->pdata[i];
		add_text(svg, i ? "end" : "", i ? RIGHT : LEFT, BOTTOM + 22,
			 text_intern("%s · " SHORT_ID, commits_find(commits, id)->date, id));
	}
	return commits != NULL;
}

char *svg_chart(const Timeline *timeline, const Track *track, GError **error)
{
	g_autoptr(GHashTable) tagged = commits_tagged(error);
	if (!tagged)
		return NULL;
	g_autoptr(Plot) plot = plot_new(timeline, track, WHOLE_FRAME(COLUMNS), tagged);
	GString *svg = g_string_new("");
	add_heading(svg, plot);
	add_grid(svg, plot);
	add_regressions(svg, plot);
	add_values(svg, plot);
	bool done = add_ends(svg, track, error);
	return g_string_free(g_string_append(svg, "</svg>"), !done);
}

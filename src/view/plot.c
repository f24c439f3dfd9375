#include "view/plot.h"

#include "base/containers.h"

#define USUAL_TICKS 5
#define BAND_TAIL 0.1

/* Of a flat series, the axis shows this share of the value on either side. */
#define FLAT_MARGIN 0.05

static const Point *point_at(const Track *track, guint place)
{
	return &array_data(Point, track->points)[track->points->len - 1 - place];
}

static double value_at(const Track *track, guint place)
{
	return measurement_in(point_at(track, place)->measurement, track->series.unit);
}

static Frame fit_frame(const Track *track, Frame frame)
{
	frame.to = MIN(frame.to, track->points->len - 1);
	frame.from = MIN(frame.from, frame.to);
	return frame;
}

static double sample_at(const Track *track, const Measurement *measurement, double share)
{
	double value = estimate_quantile(share, array_data(double, measurement->samples),
					 measurement->samples->len);
	return quantity_in((Quantity){ value, measurement->series.unit }, track->series.unit);
}

static Dot dot_at(const Track *track, guint place)
{
	const Measurement *measurement = point_at(track, place)->measurement;
	double value = value_at(track, place);
	double margin = measurement->anchor ? measurement->margin : 0;
	Dot dot = { point_at(track, place), place, value, value - margin, value + margin };
	if (measurement->samples->len > 1 && measurement->aggregate != AGGREGATE_SUM) {
		dot.low = fmin(value, sample_at(track, measurement, BAND_TAIL));
		dot.high = fmax(value, sample_at(track, measurement, 1 - BAND_TAIL));
	}
	return dot;
}

static bool is_marked(const Point *point)
{
	return point->detected || point->blamed || point->shift || point->recipe_changed;
}

static void add_column(GArray *dots, const Track *track, Frame frame, guint first, guint end)
{
	guint least = first, greatest = first;
	for (guint place = first; place < end; place++) {
		double value = value_at(track, place);
		if (value < value_at(track, least) || isnan(value_at(track, least)))
			least = place;
		if (value > value_at(track, greatest) || isnan(value_at(track, greatest)))
			greatest = place;
	}
	for (guint place = first; place < end; place++) {
		bool kept = place == least || place == greatest || place == frame.from ||
			    place == frame.to || is_marked(point_at(track, place)) ||
			    is_marked(point_at(track, place + 1));
		if (kept && isfinite(value_at(track, place))) {
			Dot dot = dot_at(track, place);
			g_array_append_val(dots, dot);
		}
	}
}

GArray *plot_dots(const Track *track, Frame frame)
{
	frame = fit_frame(track, frame);
	size_t count = frame.to - frame.from + 1;
	size_t columns = count <= 2 * (size_t)frame.columns ? count : frame.columns;
	GArray *dots = array_new(Dot);
	for (size_t column = 0; column < columns; column++)
		add_column(dots, track, frame, frame.from + column * count / columns,
			   frame.from + (column + 1) * count / columns);
	return dots;
}

/* For each node, the newest tip that reaches it. The caller frees the array. */
static int *find_tips(const Graph *graph)
{
	int *tips = g_new(int, graph->count);
	for (int node = 0; node < graph->count; node++)
		tips[node] = node;
	for (int node = 0; node < graph->count; node++) {
		for (int i = 0; i < graph_parent_count(graph, node); i++) {
			int parent = graph_parent(graph, node, i);
			if (parent != NO_NODE)
				tips[parent] = MIN(tips[parent], tips[node]);
		}
	}
	return tips;
}

/* Merged branches get no lines of their own: where merges are many, those would hide the values. */
GArray *plot_strokes(const Timeline *timeline, const GArray *dots)
{
	const History *history = timeline->measured->history;
	const Graph *graph = history->graph;
	const Dot *all = array_data(Dot, dots);
	g_autofree bool *drawn = g_new0(bool, graph->count);
	for (guint i = 0; i < dots->len; i++)
		drawn[history_node(history, all[i].point->commit)] = true;
	g_autofree int *closest = graph_closest_marked(graph, drawn), *tips = find_tips(graph);
	/* Indices of dots, plus one: by their node, and by tip the latest so far. */
	g_autofree guint *own = g_new0(guint, graph->count), *latest = g_new0(guint, graph->count);
	GArray *strokes = array_new(Stroke);
	for (guint i = 0; i < dots->len; i++) {
		int node = history_node(history, all[i].point->commit);
		guint before = latest[tips[node]]         ? latest[tips[node]]
			       : closest[node] != NO_NODE ? own[closest[node]]
							  : 0;
		guint origin = before && !all[i].point->recipe_changed ? before - 1 : i;
		if (origin + 1 == i)
			array_data(Stroke, strokes)[strokes->len - 1].last = i;
		else
			g_array_append_val(strokes, ((Stroke){ origin, i, i }));
		own[node] = latest[tips[node]] = i + 1;
	}
	return strokes;
}

guint stroke_length(const Stroke *stroke)
{
	return (stroke->origin != stroke->first) + stroke->last - stroke->first + 1;
}

const Dot *stroke_dot(const Stroke *stroke, const GArray *dots, guint index)
{
	return &array_data(
		Dot,
		dots)[index ? stroke->last + 1 + index - stroke_length(stroke) : stroke->origin];
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least))), digits = least / power;
	return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

/* They are round numbers of the unit in which people would read the greatest value. */
static GArray *choose_ticks(const GArray *dots, const char *unit)
{
	double low = dots->len ? INFINITY : 0, high = -low;
	array_each (Dot, dot, dots) {
		low = fmin(low, dot->low);
		high = fmax(high, dot->high);
	}
	double size = fmax(fmax(fabs(low), fabs(high)), 0x1p-500);
	g_autofree char *text = unit_format(size, unit);
	Quantity shown;
	if (!high || !quantity_parse(text, &shown, NULL) || !unit_converts(shown.unit, unit))
		shown.unit = unit;
	double factor = quantity_in((Quantity){ 1, shown.unit }, unit);
	double margin = high - low > size * 1e-9 ? 0 : high ? size * FLAT_MARGIN : 1;
	low = (low - margin) / factor;
	high = (high + margin) / factor;
	double step = round_step((high - low) / USUAL_TICKS);
	GArray *ticks = array_new(Tick);
	for (gint64 i = (gint64)floor(low / step); i <= (gint64)ceil(high / step); i++) {
		Tick tick = { (double)i * step * factor,
			      g_strdup_printf("%.12g%s%s", (double)i * step, *shown.unit ? " " : "",
					      shown.unit) };
		g_array_append_val(ticks, tick);
	}
	return ticks;
}

double plot_place(const Timeline *timeline, const Track *track, const char *commit)
{
	const History *history = timeline->measured->history;
	int node = history_node(history, commit);
	if (node == NO_NODE)
		return NAN;
	guint low = 0, high = track->points->len;
	while (low < high) {
		guint middle = low + (high - low) / 2;
		int other = history_node(history, point_at(track, middle)->commit);
		if (other == node)
			return middle;
		if (other > node)
			low = middle + 1;
		else
			high = middle;
	}
	return low - 0.5;
}

static void add_landmark(const Plot *plot, GArray *list, Landmark landmark)
{
	if (!(landmark.to >= plot->frame.from && fmax(landmark.from, 0) <= plot->frame.to))
		return;
	landmark.from = fmax(landmark.from, plot->frame.from);
	landmark.to = fmin(landmark.to, plot->frame.to);
	g_array_append_val(list, landmark);
}

static void add_regression(const Plot *plot, const Timeline *timeline, const Regression *member)
{
	const Move *move = &member->move;
	add_landmark(plot, plot->ranges,
		     (Landmark){ plot_place(timeline, plot->track, move_after(move)),
				 plot_place(timeline, plot->track, move_until(move)),
				 move->detected.commit, .regression = member->lead });
	array_each (Blame, blame, member->culprits) {
		double place = plot_place(timeline, plot->track, blame->commit);
		add_landmark(plot, plot->culprits,
			     (Landmark){ place, place, blame->commit, .regression = member->lead });
	}
}

static int by_place(const void *a, const void *b)
{
	return compare_doubles(&((const Landmark *)a)->from, &((const Landmark *)b)->from);
}

static void add_tags(const Plot *plot, const Timeline *timeline, GHashTable *tagged)
{
	GHashTableIter each;
	void *commit, *name;
	for (g_hash_table_iter_init(&each, tagged);
	     g_hash_table_iter_next(&each, &commit, &name);) {
		double place = plot_place(timeline, plot->track, commit);
		add_landmark(plot, plot->tags, (Landmark){ place, place, commit, name });
	}
	g_array_sort(plot->tags, by_place);
}

Plot *plot_new(const Timeline *timeline, const Track *track, Frame frame, GHashTable *tagged)
{
	GArray *dots = plot_dots(track, frame);
	Plot *plot = g_new(Plot, 1);
	*plot = (Plot){ .track = track,
			.frame = fit_frame(track, frame),
			.dots = dots,
			.strokes = plot_strokes(timeline, dots),
			.ticks = choose_ticks(dots, track->series.unit),
			.ranges = array_new(Landmark),
			.culprits = array_new(Landmark),
			.tags = array_new(Landmark) };
	ptr_array_each (const Regression, member, timeline->ledger->all)
		if (series_same(&member->move.series, &track->series))
			add_regression(plot, timeline, member);
	add_tags(plot, timeline, tagged);
	return plot;
}

void plot_free(Plot *plot)
{
	if (!plot)
		return;
	g_array_unref(plot->dots);
	g_array_unref(plot->strokes);
	array_each (Tick, tick, plot->ticks)
		g_free(tick->label);
	g_array_unref(plot->ticks);
	g_array_unref(plot->ranges);
	g_array_unref(plot->culprits);
	g_array_unref(plot->tags);
	g_free(plot);
}

/* The part of trend.h that puts a trend before the detector. */
#include "base/text.h"
#include "view/trend_points.h"

/* The standard error of a median, over that of a mean. */
#define MEDIAN_ERROR 1.25

/* A branch also answers for this many values before its fork, which its own may bear out. */
#define BEFORE_FORK 16

static bool add_recorded(cJSON **event, void *moves)
{
	Regression *regression =
		!g_ascii_strcasecmp(json_get_string(*event, "kind", ""), "detected")
			? regression_parse(*event)
			: NULL;
	if (!regression)
		return true;
	const Move *move = &regression->move;
	g_array_append_val(moves,
			   ((Move){ .series = move->series,
				    .baseline = { text_intern_string(move->baseline.commit) },
				    .detected = { text_intern_string(move->detected.commit) },
				    .after = text_intern_string(move->after),
				    .until = text_intern_string(move->until) }));
	regression_free(regression);
	return true;
}

GArray *trend_recorded(const Trend *trend, Store *store, GError **error)
{
	g_autoptr(GArray) moves = array_new(Move);
	array_each (TrendPoint, point, trend->points)
		if (!store_read(store, NOTES_REGRESSIONS, history_id(trend->history, point->node),
				(const char *[]){ trend->series.name, NULL }, add_recorded, moves,
				error))
			return NULL;
	return g_steal_pointer(&moves);
}

GHashTable *moves_by_series(const GPtrArray *regressions)
{
	GHashTable *table = g_hash_table_new_full(series_hash, series_key_same, NULL,
						  (GDestroyNotify)g_array_unref);
	ptr_array_each (Regression, regression, regressions) {
		Series *series = &regression->move.series;
		if (!g_hash_table_contains(table, series))
			g_hash_table_insert(table, series, array_new(Move));
		g_array_append_val(g_hash_table_lookup(table, series), regression->move);
	}
	return table;
}

/* One line of ancestry through a trend. */
typedef struct {
	int node;
	const Move *recorded; /* whose suspect range holds it */
} Stop;

typedef struct {
	const Trend *trend;
	GArray *stops; /* Stop, newest first, unlike the readings */
	Observation *readings;
	Course course;
} Line;

static void line_release(Line *line)
{
	g_array_unref(line->stops);
	g_free(line->readings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_release)

static Stop *stop_of(const Line *line, int reading)
{
	return &array_data(Stop, line->stops)[line->course.count - 1 - reading];
}

const char *measurement_machine(const Measurement *measurement)
{
	return *measurement->cpu ? measurement->cpu : NULL;
}

Noise noise_expected(const char *unit)
{
	return unit_converts(unit, "B") || unit_converts(unit, "B/op") ? NOISE_UNLIKELY
								       : NOISE_POSSIBLE;
}

static Observation reading_of(const Measurement *measurement, const char *unit)
{
	guint count = measurement->samples->len;
	double error =
		count < 2 || measurement->exact
			? 0
			: estimate_deviation(array_data(double, measurement->samples), count);
	error *= measurement->aggregate == AGGREGATE_SUM ? sqrt(count) : MEDIAN_ERROR / sqrt(count);
	Observation reading = { measurement->value, error, measurement_machine(measurement) };
	if (measurement->series.unit != unit) {
		reading.value = measurement_in(measurement, unit);
		reading.error = quantity_in((Quantity){ error, measurement->series.unit }, unit);
	}
	return reading;
}

/* Up to `most` values that end with point `tip`. */
static Line line_until(const Trend *trend, int tip, int most)
{
	const Graph *graph = trend->history->graph;
	const char *unit = trend->series.unit;
	Line line = { trend, array_new(Stop) };
	int count = 0, next = tip;
	for (; next >= 0 && count < most; next = point_at(trend, next)->baseline)
		count++;
	line.readings = g_new(Observation, count);
	bool exact = true, cut_off = next >= 0 || graph_parent_count(graph, graph->count - 1);
	Stop *stop = array_data(Stop, g_array_set_size(line.stops, (guint)count));
	for (int i = count; i--; tip = point_at(trend, tip)->baseline) {
		const TrendPoint *point = point_at(trend, tip);
		(stop++)->node = point->node;
		line.readings[i] = reading_of(point->measurement, unit);
		exact &= point->measurement->exact;
	}
	int context = CLAMP(count - (DETECT_HISTORY - DETECT_CONTEXT), 0, DETECT_CONTEXT);
	line.course = (Course){ trend->criterion, line.readings, count,
				exact ? NOISE_NONE : noise_expected(unit), cut_off ? context : 0 };
	return line;
}

static void line_mark(const Line *line, const Move *move)
{
	const History *history = line->trend->history;
	int count = line->course.count, after = history_node(history, move_after(move));
	int newest = nodes_find(line->stops, history_node(history, move_until(move)));
	if (newest < 0)
		newest = nodes_find(line->stops, history_node(history, move->detected.commit));
	if (newest < 0 || !series_same(&move->series, &line->trend->series))
		return;
	for (int i = count - 1 - newest;
	     i >= 0 && (after == NO_NODE || stop_of(line, i)->node < after); i--) {
		line->readings[i].recorded = true;
		stop_of(line, i)->recorded = move;
	}
}

static void line_mark_all(const Line *line, const GArray *moves)
{
	for (guint i = 0; moves && i < moves->len; i++)
		line_mark(line, &array_data(Move, moves)[i]);
}

static const char *commit_of(const Line *line, int reading)
{
	return text_intern_string(history_id(line->trend->history, stop_of(line, reading)->node));
}

/* The id of the regression that a reading is marked with, or NULL for reading -1. */
static const char *recorded_at(const Line *line, int reading)
{
	if (reading < 0)
		return NULL;
	const Move *known = stop_of(line, reading)->recorded;
	g_autofree char *id =
		regression_id(&known->series, known->baseline.commit, known->detected.commit);
	return text_intern_string(id);
}

static Shift line_place(const Line *line, const Movement *movement)
{
	const Trend *trend = line->trend;
	Shift shift = { *movement,
			{ trend->series,
			  trend->criterion,
			  { commit_of(line, movement->baseline), movement->from },
			  { commit_of(line, movement->detected), movement->to } } };
	if (movement->after != movement->baseline || movement->until != movement->detected) {
		shift.move.after = commit_of(line, movement->after);
		shift.move.until = commit_of(line, movement->until);
	}
	int node = stop_of(line, movement->until)->node;
	shift.one_commit = graph_parent_count(trend->history->graph, node) == 1 &&
			   graph_parent(trend->history->graph, node, 0) ==
				   stop_of(line, movement->after)->node;
	shift.regression = recorded_at(line, movement->recorded);
	shift.continues = recorded_at(line, movement->continues);
	return shift;
}

static GArray *line_shifts(const Line *line)
{
	g_autoptr(GArray) movements = detect(&line->course);
	GArray *shifts = array_new(Shift);
	array_each (Movement, movement, movements) {
		Shift shift = line_place(line, movement);
		g_array_append_val(shifts, shift);
	}
	return shifts;
}

GArray *trend_shifts_until(const Trend *trend, int tip, const GArray *recorded)
{
	g_auto(Line) line = line_until(trend, tip, DETECT_HISTORY);
	line_mark_all(&line, recorded);
	return line_shifts(&line);
}

/* The search of a whole trend, one branch at a time. */
typedef struct {
	const Trend *trend;
	const GArray *recorded;
	bool *seen;     /* by point */
	GArray *raised; /* Move: the regressions of earlier branches */
	GArray *shifts;
} Search;

static void search_branch(const Search *search, int tip)
{
	int own = 0;
	for (int i = tip; i >= 0 && !search->seen[i];
	     i = point_at(search->trend, i)->baseline, own++)
		search->seen[i] = true;
	g_auto(Line) line = line_until(search->trend, tip, own + DETECT_HISTORY);
	line.course.context = MAX(line.course.context, line.course.count - own - BEFORE_FORK);
	line_mark_all(&line, search->raised);
	line_mark_all(&line, search->recorded);
	g_autoptr(GArray) shifts = line_shifts(&line);
	array_each (Shift, shift, shifts) {
		bool shared = shift->movement.detected < line.course.count - own;
		bool is_new = shift->movement.detection == DETECT_REGRESSION && !shift->regression;
		/* The longer line has this creep, and has it whole. */
		if (shared && (!is_new || shift->movement.ground == GROUND_CREEP))
			continue;
		if (is_new)
			g_array_append_val(search->raised, shift->move);
		g_array_append_val(search->shifts, *shift);
	}
}

static int deepest_first(const void *a, const void *b, void *depths)
{
	return ((int *)depths)[*(const int *)b] - ((int *)depths)[*(const int *)a];
}

GArray *trend_shifts(const Trend *trend, const GArray *recorded)
{
	guint count = trend->points->len;
	g_autofree int *depths = g_new(int, count);
	g_autofree bool *inner = g_new0(bool, count);
	for (int i = (int)count; i--;) {
		int baseline = point_at(trend, i)->baseline;
		depths[i] = baseline < 0 ? 0 : depths[baseline] + 1;
		if (baseline >= 0)
			inner[baseline] = true;
	}
	g_autoptr(GArray) tips = array_new(int);
	for (int i = 0; i < (int)count; i++)
		if (!inner[i])
			g_array_append_val(tips, i);
	/* The longest line has the most hindsight on what the branches share. */
	g_array_sort_with_data(tips, deepest_first, depths);
	g_autofree bool *seen = g_new0(bool, count);
	g_autoptr(GArray) raised = array_new(Move);
	Search search = { trend, recorded, seen, raised, array_new(Shift) };
	array_each (int, tip, tips)
		search_branch(&search, *tip);
	return search.shifts;
}

Shift trend_explain(const Trend *trend, int point)
{
	int tip = point, later = 0;
	for (int i = point - 1; i >= 0 && later < DETECT_REACH; i--) {
		if (point_at(trend, i)->baseline == tip) {
			tip = i;
			later++;
		}
	}
	g_auto(Line) line = line_until(trend, tip, later + DETECT_HISTORY);
	line.course.context = 0;
	Movement movement = detect_at(&line.course, line.course.count - 1 - later);
	return line_place(&line, &movement);
}

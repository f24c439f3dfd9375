#include "view/timeline.h"

#include <string.h>

#include "base/containers.h"

/* How many measured commits further to look for the baselines of the oldest points shown. */
#define LOOK_BEHIND 20

typedef struct {
	Timeline *timeline;
	GHashTable *tracks; /* Series to Track */
	GHashTable *trends; /* Series to Trend */
	GHashTable *marks;  /* commit to a GPtrArray of the members that name it */
} Builder;

static void track_free(Track *track)
{
	g_array_unref(track->points);
	g_free(track);
}

static GHashTable *index_marks(const Ledger *ledger)
{
	GHashTable *marks = string_table_new(g_ptr_array_unref);
	ptr_array_each (Regression, regression, ledger->all) {
		g_ptr_array_add(table_list(marks, regression->move.detected.commit), regression);
		array_each (Blame, blame, regression->culprits)
			g_ptr_array_add(table_list(marks, blame->commit), regression);
	}
	return marks;
}

static void apply_marks(const Builder *builder, Point *point)
{
	const GPtrArray *marks = g_hash_table_lookup(builder->marks, point->commit);
	for (guint i = 0; marks && i < marks->len; i++) {
		const Regression *regression = marks->pdata[i];
		if (!series_same(&regression->move.series, &point->measurement->series))
			continue;
		if (!strcmp(regression->move.detected.commit, point->commit))
			point->detected = regression->lead;
		array_each (Blame, blame, regression->culprits)
			if (!strcmp(blame->commit, point->commit))
				point->blamed = regression;
	}
}

static Track *track_for(Builder *builder, const Series *series)
{
	Track *track = g_hash_table_lookup(builder->tracks, series);
	if (track)
		return track;
	track = g_new(Track, 1);
	/* Sized once, so that its points stay where they are. */
	const Trend *trend = g_hash_table_lookup(builder->trends, series);
	*track = (Track){ *series,
			  g_array_sized_new(FALSE, FALSE, sizeof(Point), trend->points->len) };
	g_ptr_array_add(builder->timeline->tracks, track);
	g_hash_table_insert(builder->tracks, &track->series, track);
	return track;
}

static void add_point(Builder *builder, int node, const Measurement *measurement)
{
	const Measured *measured = builder->timeline->measured;
	const Series *series = &measurement->series;
	const char *commit = history_id(measured->history, node);
	Track *track = track_for(builder, series);
	if (track->points->len &&
	    array_data(Point, track->points)[track->points->len - 1].commit == commit)
		return;
	const Trend *trend = g_hash_table_lookup(builder->trends, series);
	const TrendPoint *all = array_data(TrendPoint, trend->points);
	int baseline = all[track->points->len].baseline;
	const Measurement *before = baseline < 0 ? NULL : all[baseline].measurement;
	bool changed = before && !series_comparable(&before->series, series);
	if (changed)
		before = measured_find(measured, all[baseline].node, series, true);
	if (before && before->anchor != measurement->anchor)
		before = NULL;
	Point point = { commit, measurement, before ? measurement_in(before, series->unit) : NAN,
			changed };
	apply_marks(builder, &point);
	g_array_append_val(track->points, point);
	g_ptr_array_add(builder->timeline->points,
			&array_data(Point, track->points)[track->points->len - 1]);
}

static int by_name(const void *a, const void *b)
{
	return series_order(&(*(Track *const *)a)->series, &(*(Track *const *)b)->series);
}

Timeline *timeline_load(Store *store, const MeasuredQuery *query, GError **error)
{
	g_autoptr(Timeline) timeline = g_new(Timeline, 1);
	MeasuredQuery further = *query;
	further.enough += query->enough ? LOOK_BEHIND : 0;
	*timeline = (Timeline){ ptr_array_owning(track_free), g_ptr_array_new(),
				trends_walk(store, &further, DETECT_HISTORY, error) };
	timeline->ledger = timeline->measured ? ledger_load(store, error) : NULL;
	if (!timeline->ledger)
		return NULL;
	g_autoptr(GHashTable) tracks = g_hash_table_new(series_hash, series_key_same);
	g_autoptr(GPtrArray) split = trends_split_to_show(timeline->measured);
	g_autoptr(GHashTable) trends = g_hash_table_new(series_hash, series_key_same);
	ptr_array_each (Trend, trend, split)
		g_hash_table_insert(trends, &trend->series, trend);
	g_autoptr(GHashTable) marks = index_marks(timeline->ledger);
	Builder builder = { timeline, tracks, trends, marks };
	const GPtrArray *all = timeline->measured->measurements;
	for (size_t node = 0, shown = 0;
	     node < all->len && (!query->enough || shown < query->enough); node++) {
		const GPtrArray *measurements = all->pdata[node];
		shown += measurements != NULL;
		for (guint i = 0; measurements && i < measurements->len; i++)
			add_point(&builder, (int)node, measurements->pdata[i]);
	}
	g_ptr_array_sort(timeline->tracks, by_name);
	return g_steal_pointer(&timeline);
}

static guint place_hash(const void *shift)
{
	const Move *move = &((const Shift *)shift)->move;
	return series_hash(&move->series) ^ g_str_hash(move->detected.commit);
}

static gboolean same_place(const void *a, const void *b)
{
	const Move *x = &((const Shift *)a)->move, *y = &((const Shift *)b)->move;
	return series_comparable(&x->series, &y->series) &&
	       !strcmp(x->detected.commit, y->detected.commit);
}

void timeline_judge(Timeline *timeline, const Config *config)
{
	timeline->shifts = shifts_unrecorded(timeline->measured, config, timeline->ledger);
	if (!timeline->shifts->len)
		return;
	g_autoptr(GHashTable) shifts = g_hash_table_new(place_hash, same_place);
	array_each (Shift, shift, timeline->shifts)
		g_hash_table_add(shifts, shift);
	ptr_array_each (Point, point, timeline->points)
		point->shift = g_hash_table_lookup(
			shifts, &(Shift){ .move = { point->measurement->series,
						    .detected = { point->commit } } });
}

void timeline_free(Timeline *timeline)
{
	if (!timeline)
		return;
	g_ptr_array_unref(timeline->tracks);
	g_ptr_array_unref(timeline->points);
	measured_free(timeline->measured);
	ledger_free(timeline->ledger);
	g_clear_pointer(&timeline->shifts, g_array_unref);
	g_free(timeline);
}

char *track_sparkline(const Track *track, guint width)
{
	enum { LEVELS = 8, LOWEST_BLOCK = 0x2581 };
	guint count = track->points->len, cells = MIN(count, width);
	double (*worst)(double, double) = track->series.better == BETTER_LOWER ? fmax : fmin;
	g_autofree double *values = g_new(double, cells);
	double low = INFINITY, high = -INFINITY;
	for (guint cell = 0; cell < cells; cell++) {
		values[cell] = NAN;
		for (size_t i = (size_t)cell * count / cells;
		     i < (size_t)(cell + 1) * count / cells; i++) {
			const Point *point = &array_data(Point, track->points)[count - 1 - i];
			values[cell] = worst(values[cell], measurement_in(point->measurement,
									  track->series.unit));
		}
		low = fmin(low, values[cell]);
		high = fmax(high, values[cell]);
	}
	GString *line = g_string_new("");
	for (guint cell = 0; cell < cells; cell++) {
		double level =
			high > low ? round((values[cell] - low) / (high - low) * (LEVELS - 1)) : 0;
		g_string_append_unichar(line, isnan(level) ? ' ' : LOWEST_BLOCK + (gunichar)level);
	}
	return g_string_free(line, FALSE);
}

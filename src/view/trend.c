#include "view/trend.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "view/trend_points.h"

Measured *trends_walk(Store *store, const MeasuredQuery *query, size_t wanted, GError **error)
{
	if (!query->enough || wanted <= query->enough)
		return measured_walk(store, query, error);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, "--max-count=" G_STRINGIFY(RECENT_COMMITS));
	g_strv_builder_addv(builder, (const char **)query->revisions);
	g_auto(GStrv) revisions = g_strv_builder_end(builder);
	MeasuredQuery recent = *query;
	recent.revisions = (const char *const *)revisions;
	recent.enough = wanted;
	g_autoptr(Measured) measured = measured_walk(store, &recent, error);
	if (!measured || measured->measurements->len < RECENT_COMMITS)
		return g_steal_pointer(&measured);
	size_t found = 0;
	for (int node = 0; node != NO_NODE; node = graph_parent(measured->history->graph, node, 0))
		found += measured->measurements->pdata[node] != NULL;
	return found >= query->enough ? g_steal_pointer(&measured)
				      : measured_walk(store, query, error);
}

static int by_node(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

int nodes_find(GArray *array, int node)
{
	guint index;
	return g_array_binary_search(array, &node, by_node, &index) ? (int)index : -1;
}

int trend_point(const Trend *trend, const char *commit)
{
	return nodes_find(trend->points, history_node(trend->history, commit));
}

/* Most series are measured on the same commits, and then have the same baselines. */
static bool copy_baselines(const Trend *trend, const Trend *other)
{
	if (!other || other->points->len != trend->points->len)
		return false;
	for (int i = 0; i < (int)trend->points->len; i++) {
		if (point_at(trend, i)->node != point_at(other, i)->node)
			return false;
		point_at(trend, i)->baseline = point_at(other, i)->baseline;
	}
	return true;
}

static void find_baselines(const Trend *trend)
{
	const Graph *graph = trend->history->graph;
	g_autofree bool *marked = g_new0(bool, graph->count);
	array_each (TrendPoint, point, trend->points)
		marked[point->node] = true;
	g_autofree int *closest = graph_closest_marked(graph, marked);
	array_each (TrendPoint, point, trend->points) {
		int next = (int)(point - point_at(trend, 0)) + 1, node = closest[point->node];
		bool is_next =
			next < (int)trend->points->len && point_at(trend, next)->node == node;
		point->baseline = is_next ? next : nodes_find(trend->points, node);
	}
}

static void trend_free(Trend *trend)
{
	g_array_unref(trend->points);
	g_free(trend);
}

gboolean series_key_comparable(const void *a, const void *b)
{
	return series_comparable(a, b);
}

gboolean series_key_same(const void *a, const void *b)
{
	return series_same(a, b);
}

static GPtrArray *split(const Measured *measured, bool for_judging)
{
	GPtrArray *trends = ptr_array_owning(trend_free);
	g_autoptr(GHashTable) by_series = g_hash_table_new(
		series_hash, for_judging ? series_key_comparable : series_key_same);
	Trend *trend = NULL;
	for (int node = 0; node < (int)measured->measurements->len; node++) {
		const GPtrArray *found = measured->measurements->pdata[node];
		for (guint i = 0; found && i < found->len; i++) {
			const Measurement *measurement = found->pdata[i];
			if (for_judging && !measurement->samples->len)
				continue;
			if (!trend || !series_comparable(&trend->series, &measurement->series))
				trend = g_hash_table_lookup(by_series, &measurement->series);
			if (!trend) {
				g_ptr_array_add(trends, trend = g_new(Trend, 1));
				*trend = (Trend){ measured->history, measurement->series,
						  .points = array_new(TrendPoint) };
				g_hash_table_insert(by_series, &trend->series, trend);
			}
			guint count = trend->points->len;
			if (!count || point_at(trend, (int)count - 1)->node != node)
				g_array_append_val(
					trend->points,
					((TrendPoint){ node, .measurement = measurement }));
		}
	}
	for (guint i = 0; i < trends->len; i++)
		if (!copy_baselines(trends->pdata[i], i ? trends->pdata[i - 1] : NULL))
			find_baselines(trends->pdata[i]);
	return trends;
}

GPtrArray *trends_split(const Measured *measured)
{
	return split(measured, true);
}

GPtrArray *trends_split_to_show(const Measured *measured)
{
	return split(measured, false);
}

Trend *trends_find(const GPtrArray *trends, const Series *series, const Criterion *criterion)
{
	ptr_array_each (Trend, trend, trends) {
		if (series_comparable(&trend->series, series)) {
			trend->series = *series;
			trend->criterion = *criterion;
			return trend;
		}
	}
	return NULL;
}

int series_order(const Series *a, const Series *b)
{
	return a->name != b->name ? strcmp(a->name, b->name) : strcmp(a->platform, b->platform);
}

/* Bare amounts are in the summary's unit, if it has one. */
bool series_criterion(const Config *config, Series *series, Criterion *criterion, GError **error)
{
	const Summary *summary = config_summary(config, series->name);
	const char *unit = summary && summary_unit(summary) ? summary_unit(summary) : series->unit;
	if (summary && summary_has(summary, "better"))
		series->better = summary->better;
	if (!criterion_parse(criterion, series->better, config_threshold(config, summary),
			     summary ? summary->limit : NULL, unit, error)) {
		g_prefix_error(error, CONFIG_FILE " does not suit '%s': ", series->name);
		return false;
	}
	criterion->limit = quantity_in((Quantity){ criterion->limit, unit }, series->unit);
	if (!criterion->relative)
		criterion->threshold =
			quantity_in((Quantity){ criterion->threshold, unit }, series->unit);
	return !isnan(criterion->threshold) ||
	       error_fail(error, ERROR_INPUT, "its threshold is in %s, but its values are in %s",
			  unit_describe(unit), unit_describe(series->unit));
}

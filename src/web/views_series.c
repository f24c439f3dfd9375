#include "base/limits.h"
#include "web/views.h"

#include <string.h>

#include "base/containers.h"
#include "git/objects.h"
#include "view/documents.h"
#include "web/captions.h"

#define SPARK_COLUMNS 25

static void put_point(cJSON *object, const Track *track, const Point *point)
{
	const Measurement *measurement = point->measurement;
	const char *unit = track->series.unit;
	double value = measurement_in(measurement, unit);
	double before = quantity_in((Quantity){ point->before, measurement->series.unit }, unit);
	json_put_string(object, "commit", point->commit);
	json_put_number(object, "value", value);
	if (measurement->anchor)
		json_put_number(object, "margin", measurement->margin);
	if (measurement->samples->len > 1)
		json_put_number(object, "runs", measurement->samples->len);
	if (!isnan(before) && before != value)
		change_put(object, before, value, unit);
	if (point->recipe_changed)
		json_put_bool(object, "recipe_changed", true);
	const Regression *regression = point->blamed ? point->blamed : point->detected;
	if (regression)
		json_put_string(object, "regression", regression->id);
	if (point->shift) {
		g_autofree char *reason = shift_reason(point->shift);
		json_put_string(object, "shift", detection_names[point->shift->movement.detection]);
		json_put_string(object, "reason", reason);
	}
}

static bool is_marked(const Track *track, const Regression *lead)
{
	array_each (Point, point, track->points)
		if (point->detected && !strcmp(point->detected->id, lead->id))
			return true;
	return false;
}

static void put_head(cJSON *object, const Dashboard *dashboard, const Track *track)
{
	series_put(object, &track->series);
	put_point(json_put_object(object, "latest"), track, array_data(Point, track->points));
	cJSON *open = json_put(object, "open", cJSON_CreateArray());
	ptr_array_each (const Regression, lead, dashboard->ledger->regressions)
		if (!lead->decision.resolved && series_same(&lead->move.series, &track->series) &&
		    (g_ptr_array_find(dashboard->listed, lead, NULL) || is_marked(track, lead)))
			cJSON_AddItemToArray(open, view_regression_row(lead));
}

static void put_strokes(cJSON *object, const GArray *strokes)
{
	cJSON *list = json_put(object, "strokes", cJSON_CreateArray());
	array_each (Stroke, stroke, strokes) {
		const int indices[] = { (int)stroke->origin, (int)stroke->first,
					(int)stroke->last };
		cJSON_AddItemToArray(list, cJSON_CreateIntArray(indices, G_N_ELEMENTS(indices)));
	}
}

static void put_card(cJSON *card, const Dashboard *dashboard, const Timeline *timeline,
		     const Track *track)
{
	guint count = track->points->len;
	put_head(card, dashboard, track);
	g_autoptr(GArray) dots = plot_dots(
		track, (Frame){ count - MIN(count, SPARK_VALUES), G_MAXUINT, SPARK_COLUMNS });
	g_autoptr(GArray) strokes = plot_strokes(timeline, dots);
	put_strokes(card, strokes);
	cJSON *places = json_put(card, "places", cJSON_CreateArray());
	cJSON *values = json_put(card, "values", cJSON_CreateArray());
	bool suspected = false;
	array_each (Dot, dot, dots) {
		cJSON_AddItemToArray(places, json_number(dot->place));
		cJSON_AddItemToArray(values, json_number(dot->value));
		suspected |= dot->point->shift && shift_is_suspected(dot->point->shift);
	}
	json_put_bool(card, "suspected", suspected);
}

/* The series that the config would measure, and that the timeline lacks. */
static cJSON *list_unseen(const Dashboard *dashboard, const Timeline *timeline)
{
	g_autoptr(GHashTable) seen = string_table_new(NULL);
	ptr_array_each (const Track, track, timeline->tracks)
		g_hash_table_add(seen, (char *)track->series.name);
	cJSON *list = cJSON_CreateArray();
	ptr_array_each (const Summary, summary, dashboard->session->config->summaries)
		if (summary->experiment && summary->executor != EXECUTOR_REPORT &&
		    !g_hash_table_contains(seen, summary->name))
			cJSON_AddItemToArray(list, json_string(summary->name));
	return list;
}

cJSON *view_cards(const Dashboard *dashboard, const Timeline *timeline)
{
	cJSON *object = cJSON_CreateObject();
	cJSON *open = json_put(object, "open", cJSON_CreateArray());
	ptr_array_each (const Regression, lead, dashboard->listed)
		if (!lead->decision.resolved)
			cJSON_AddItemToArray(open, view_regression_row(lead));
	cJSON *cards = json_put(object, "cards", cJSON_CreateArray());
	ptr_array_each (const Track, track, timeline->tracks)
		put_card(json_append_object(cards), dashboard, timeline, track);
	json_put(object, "unseen", list_unseen(dashboard, timeline));
	return object;
}

cJSON *view_overview(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const Timeline *timeline =
		dashboard_overview(dashboard, param(params, "branch", "HEAD"), error);
	return timeline ? view_cards(dashboard, timeline) : NULL;
}

/* At most about `most`, evenly chosen. */
static cJSON *list_landmarks(const GArray *landmarks, guint most)
{
	cJSON *list = cJSON_CreateArray();
	for (guint i = 0; i < landmarks->len; i += 1 + landmarks->len / most) {
		const Landmark *landmark = &array_data(Landmark, landmarks)[i];
		cJSON *entry = json_append_object(list);
		json_put_number(entry, "from", landmark->from);
		json_put_number(entry, "to", landmark->to);
		json_put_string(entry, "commit", landmark->commit);
		json_put_string(entry, "name",
				landmark->tag ? landmark->tag : landmark->regression->id);
		json_put_bool(entry, "resolved",
			      landmark->regression && landmark->regression->decision.resolved);
	}
	return list;
}

/* The commits that zooming out leads to: half the frame away on either side. */
static void put_wider(cJSON *object, const Plot *plot)
{
	const GArray *points = plot->track->points;
	guint last = points->len - 1, reach = MAX((plot->frame.to - plot->frame.from + 1) / 2, 1);
	const guint places[] = { plot->frame.from - MIN(plot->frame.from, reach),
				 MIN(plot->frame.to + reach, last) };
	cJSON *wider = json_put(object, "wider", cJSON_CreateArray());
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		cJSON *entry = json_append_object(wider);
		json_put_number(entry, "place", places[i]);
		json_put_string(entry, "commit",
				array_data(Point, points)[last - places[i]].commit);
	}
}

static void put_plot(cJSON *object, const Plot *plot)
{
	json_put_number(object, "count", plot->track->points->len);
	json_put_number(object, "from", plot->frame.from);
	json_put_number(object, "to", plot->frame.to);
	cJSON *dots = json_put(object, "dots", cJSON_CreateArray());
	array_each (Dot, dot, plot->dots) {
		cJSON *entry = json_append_object(dots);
		json_put_number(entry, "place", dot->place);
		put_point(entry, plot->track, dot->point);
		if (dot->low < dot->high) {
			json_put_number(entry, "low", dot->low);
			json_put_number(entry, "high", dot->high);
		}
	}
	put_strokes(object, plot->strokes);
	put_wider(object, plot);
	cJSON *ticks = json_put(object, "ticks", cJSON_CreateArray());
	array_each (Tick, tick, plot->ticks) {
		cJSON *entry = json_append_object(ticks);
		json_put_number(entry, "at", tick->value);
		json_put_string(entry, "label", tick->label);
	}
	json_put(object, "ranges", list_landmarks(plot->ranges, G_MAXUINT));
	json_put(object, "culprits", list_landmarks(plot->culprits, G_MAXUINT));
	json_put(object, "tags", list_landmarks(plot->tags, plot->frame.columns));
}

static void put_platforms(cJSON *object, const Timeline *timeline, const char *name)
{
	cJSON *platforms = json_put(object, "platforms", cJSON_CreateArray());
	ptr_array_each (const Track, track, timeline->tracks)
		if (!strcmp(track->series.name, name))
			cJSON_AddItemToArray(platforms, json_string(track->series.platform));
}

cJSON *view_track(const Dashboard *dashboard, const Timeline *timeline, const Track *track,
		  Frame frame)
{
	cJSON *object = cJSON_CreateObject();
	put_head(object, dashboard, track);
	json_put_bool(object, "measurable",
		      dashboard_summary(dashboard, track->series.name) &&
			      dashboard_is_here(dashboard, &track->series));
	put_platforms(object, timeline, track->series.name);
	g_autoptr(Plot) plot = plot_new(timeline, track, frame, dashboard->tagged);
	put_plot(object, plot);
	if (array_data(Point, track->points)->measurement->anchor)
		matches_put(object, dashboard->session->store, &track->series);
	return object;
}

static const Track *find_track(const Timeline *timeline, GHashTable *params)
{
	const char *platform = param(params, "platform", NULL);
	ptr_array_each (const Track, track, timeline->tracks)
		if (!strcmp(track->series.name, param(params, "name", "")) &&
		    (!platform || !strcmp(track->series.platform, platform)))
			return track;
	return NULL;
}

/* Whether the zoom begins at a commit that is older than all that has been read of the track. */
static bool zooms_deeper(const Timeline *timeline, const Track *track, GHashTable *params)
{
	const char *from = param(params, "from", "");
	return id_is_valid(from) && !(track && plot_place(timeline, track, from) >= 0);
}

/* An end that the timeline lacks gives way to the track's own. */
static Frame read_frame(const Timeline *timeline, const Track *track, GHashTable *params)
{
	double from = plot_place(timeline, track, param(params, "from", ""));
	double to = plot_place(timeline, track, param(params, "to", ""));
	return (Frame){ from > 0 ? (guint)ceil(from) : 0, to >= 0 ? (guint)to : G_MAXUINT,
			CHART_COLUMNS };
}

cJSON *view_series(Dashboard *dashboard, GHashTable *params, GError **error)
{
	const char *name = param(params, "name", ""), *branch = param(params, "branch", "HEAD");
	guint depth = param_count(params, "depth", 0);
	const Timeline *timeline = dashboard_timeline(dashboard, branch, name, depth, error);
	if (timeline && depth && zooms_deeper(timeline, find_track(timeline, params), params))
		timeline = dashboard_timeline(dashboard, branch, name, 0, error);
	if (!timeline)
		return NULL;
	const Track *track = find_track(timeline, params);
	if (track)
		return view_track(dashboard, timeline, track, read_frame(timeline, track, params));
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "series", name);
	json_put_string(object, "platform", param(params, "platform", NULL));
	put_platforms(object, timeline, name);
	return object;
}

/* The Timeline tab: every series, and the page of one. */
#include "base/containers.h"
#include "base/text.h"
#include "tui/chart.h"
#include "tui/page.h"
#include "tui/phrases.h"

/* The measured commits that are read at first. */
#define OVERVIEW_DEPTH 100
#define SERIES_DEPTH 10000
#define MORE_FACTOR 10

#define SPARKLINE_WIDTH 16
#define FEWEST_IN_CHART 8

typedef struct {
	Page page;
	Timeline *timeline;
	size_t depth;
	bool cut; /* there may be more than `depth` */

	/* Of the overview. */
	GHashTable *open; /* Series to the lead of its latest open regression */
	bool platforms;   /* there are several */

	/* Of one series. */
	Series series;
	const Track *track;
	int zoom; /* how often the chart's stretch has been halved */
} TimelinePage;

static void release(Page *page)
{
	TimelinePage *own = (TimelinePage *)page;
	g_clear_pointer(&own->open, g_hash_table_unref);
	g_clear_pointer(&own->timeline, timeline_free);
}

static bool load_timeline(TimelinePage *own, GError **error)
{
	const Model *model = own->page.model;
	const char *const names[] = { own->series.name, NULL };
	MeasuredQuery query = { model->all ? EVERY_BRANCH
					   : GIT_ARGS("--ignore-missing", "HEAD", "--"),
				*names ? names : NULL, own->series.platform, own->depth };
	release(&own->page);
	own->timeline = timeline_load(model->session->store, &query, error);
	if (!own->timeline)
		return false;
	if (model->session->config)
		timeline_judge(own->timeline, model->session->config);
	size_t measured = 0;
	const GPtrArray *nodes = own->timeline->measured->measurements;
	for (guint i = 0; i < nodes->len; i++)
		measured += nodes->pdata[i] != NULL;
	own->cut = measured > own->depth;
	if (own->cut)
		own->page.remark =
			g_strdup_printf("newest %zu measured commits; m for more", own->depth);
	return true;
}

static bool handle_more(Page *page, Request request)
{
	TimelinePage *own = (TimelinePage *)page;
	if (request != REQUEST_MORE || !own->cut)
		return false;
	own->depth *= MORE_FACTOR;
	page->stale = true;
	return true;
}

static const char *why_empty(const Page *page)
{
	if (store_is_empty(page->model->session->store, NOTES_MEASUREMENTS))
		return "This clone has no measurements yet. 'git crucible fetch' brings the "
		       "team's, and 'git crucible run' or 'git crucible add' makes the first.";
	return page->model->all ? "There are no measurements on any branch."
				: "There are no measurements on HEAD or its ancestors; a shows all "
				  "branches.";
}

static bool load_overview(Page *page, GError **error)
{
	TimelinePage *own = (TimelinePage *)page;
	if (!load_timeline(own, error))
		return false;
	own->open = g_hash_table_new(series_hash, series_key_same);
	ptr_array_each (Regression, lead, page->model->regressions)
		if (!lead->decision.resolved &&
		    !g_hash_table_contains(own->open, &lead->move.series))
			g_hash_table_insert(own->open, &lead->move.series, lead);
	const GPtrArray *tracks = own->timeline->tracks;
	own->platforms = false;
	for (int open = 1; open >= 0; open--) {
		ptr_array_each (Track, track, tracks) {
			own->platforms |= track->series.platform !=
					  ((Track *)tracks->pdata[0])->series.platform;
			if (g_hash_table_contains(own->open, &track->series) == open)
				g_ptr_array_add(page->items, track);
		}
	}
	return true;
}

static Target track_target(const Page *page, const void *item)
{
	const Track *track = item;
	return (Target){ &track->series,
			 .regression = g_hash_table_lookup(((const TimelinePage *)page)->open,
							   &track->series) };
}

static bool is_suspected(const Track *track)
{
	array_each (Point, point, track->points)
		if (point->shift)
			return point_mark(point) == MARK_SUSPECTED;
	return false;
}

static void track_row(const Page *page, const void *item, GString *row)
{
	const Track *track = item;
	const Point *latest = array_data(Point, track->points);
	bool open = track_target(page, track).regression;
	line_cell(row, INK_BOLD, "%s", track->series.name);
	line_cell(row, INK_DIM, "%s",
		  ((const TimelinePage *)page)->platforms ? track->series.platform : "");
	line_cell(row, INK_PLAIN, "%s",
		  model_keep(page->model, track_sparkline(track, SPARKLINE_WIDTH)));
	line_cell(row, INK_PLAIN, "%s", phrase_measurement(page->model, latest->measurement));
	cell_change(page->model, row, &track->series, latest->before, latest->measurement->value);
	line_cell(row, open ? INK_BAD : INK_ID, "%s",
		  open                  ? "regressed"
		  : is_suspected(track) ? "suspected"
					: "");
}

static char *track_name(const void *item)
{
	const Series *series = &((const Track *)item)->series;
	return g_strconcat(series->name, "\n", series->platform, NULL);
}

static void draw_captioned(const Chart *chart, Model *model, Box box)
{
	const Series *series = &chart->track->series;
	guint count = chart->track->points->len;
	g_autoptr(GString) line = g_string_new("");
	line_add(line, INK_BOLD, "%s", series->name);
	line_add(line, INK_DIM, " on %s, %s is better, ", series->platform,
		 direction_names[series->better]);
	if (chart->count < (int)count)
		line_add(line, INK_DIM, "%d of ", chart->count);
	line_add(line, INK_DIM, "%u value%s", count, text_plural(count));
	box_draw(&box, line->str);
	chart_draw(chart, model, box);
}

static void track_details(const Page *page, const void *item, Box box)
{
	const Track *track = item;
	Chart chart = { ((const TimelinePage *)page)->timeline, track, 0, (int)track->points->len,
			-1 };
	draw_captioned(&chart, page->model, box);
}

Page *overview_page(Model *model)
{
	static const Request hints[] = { REQUEST_REGRESSION, REQUEST_FILTER, REQUEST_ALL, 0 };
	static const PageKind kind = {
		sizeof(TimelinePage),
		CHANGE_NOTES,
		load_overview,
		track_target,
		handle_more,
		release,
		hints,
		.align = "fferrl",
		.heading = "SERIES\tPLATFORM\tTREND\tLATEST\tCHANGE\tSTATE",
		.enter = REQUEST_SERIES,
		.list_share = 45,
		.row = track_row,
		.name = track_name,
		.details = track_details,
		.why_empty = why_empty,
	};
	Page *page = page_new(&kind, model, g_strdup("Timeline"));
	((TimelinePage *)page)->depth = OVERVIEW_DEPTH;
	return page;
}

static bool load_series(Page *page, GError **error)
{
	TimelinePage *own = (TimelinePage *)page;
	if (!load_timeline(own, error))
		return false;
	ptr_array_each (const Track, track, own->timeline->tracks) {
		if (!series_same(&track->series, &own->series))
			continue;
		own->track = track;
		array_each (Point, point, track->points)
			g_ptr_array_add(page->items, point);
	}
	return true;
}

static Target point_target(const Page *page G_GNUC_UNUSED, const void *item)
{
	return (Target){ .regression = point_regression(item) };
}

static void point_row(const Page *page, const void *item, GString *row)
{
	const Point *point = item;
	const Measurement *measurement = point->measurement;
	line_cell(row, INK_ID, SHORT_ID, point->commit);
	line_cell(row, INK_PLAIN, "%s", phrase_measurement(page->model, measurement));
	cell_change(page->model, row, &measurement->series, point->before, measurement->value);
	cell_mark(row, point);
	line_cell(row, INK_PLAIN, "%s",
		  phrase_subject(page->model, model_commit(page->model, point->commit)));
}

static char *point_name(const void *item)
{
	return g_strdup(((const Point *)item)->commit);
}

static void point_details(const Page *page, const void *item, Box box)
{
	const TimelinePage *own = (const TimelinePage *)page;
	const Point *point = item;
	const Commit *commit = model_commit(page->model, point->commit);
	guint samples = point->measurement->samples->len;
	g_auto(Sheet) sheet = sheet_new(box.width);
	GString *line = sheet_line(&sheet);
	line_add(line, INK_ID, SHORT_ID, point->commit);
	line_add(line, INK_PLAIN, " by %s on %s", commit->author, commit->date);
	if (samples)
		line_add(line, INK_PLAIN, ", %u sample%s", samples, text_plural(samples));
	if (point->shift)
		line_add(line, INK_BOLD, ": %s",
			 model_keep(page->model, shift_reason(point->shift)));
	int all = (int)own->track->points->len, count = MAX(all >> own->zoom, 1);
	int cursor = (int)(point - array_data(Point, own->track->points));
	Chart chart = { own->timeline, own->track, CLAMP(cursor - count / 2, 0, all - count), count,
			cursor };
	draw_captioned(&chart, page->model, box_take(&box, box.height - 1));
	box_draw_sheet(&box, &sheet, 0, 0);
}

static bool select_mark(Page *page, int step)
{
	for (int i = page->cursor + step; i >= 0 && i < (int)page->shown->len; i += step) {
		if (point_mark(page->shown->pdata[i])) {
			page_select(page, i);
			return true;
		}
	}
	session_say(page->model->session, SAY_NOTICE, "No %s value has a mark.",
		    step > 0 ? "older" : "newer");
	return true;
}

static bool handle_series(Page *page, Request request)
{
	TimelinePage *own = (TimelinePage *)page;
	switch (request) {
	case REQUEST_LEFT:
	case REQUEST_RIGHT:
		page_select(page, page->cursor + (request == REQUEST_LEFT ? 1 : -1));
		return true;
	case REQUEST_ZOOM_IN:
		own->zoom += page->items->len >> (own->zoom + 1) >= FEWEST_IN_CHART;
		return true;
	case REQUEST_ZOOM_OUT:
		own->zoom -= own->zoom > 0;
		return true;
	case REQUEST_OLDER_MARK:
	case REQUEST_NEWER_MARK:
		return select_mark(page, request == REQUEST_OLDER_MARK ? 1 : -1);
	default:
		return handle_more(page, request);
	}
}

Page *series_page(Model *model, const Series *series, const char *commit)
{
	static const Request hints[] = { REQUEST_OLDER_MARK, REQUEST_ZOOM_IN, REQUEST_ZOOM_OUT,
					 REQUEST_FILTER, 0 };
	static const PageKind kind = {
		sizeof(TimelinePage),
		CHANGE_NOTES,
		load_series,
		point_target,
		handle_series,
		release,
		hints,
		.align = "lrrll",
		.heading = "COMMIT\tVALUE\tCHANGE\tMARK\tSUBJECT",
		.enter = REQUEST_REGRESSION,
		.list_share = 35,
		.row = point_row,
		.name = point_name,
		.details = point_details,
		.why_empty = why_empty,
	};
	Page *page = page_new(&kind, model, g_strdup(series->name));
	page->selected = g_strdup(commit);
	((TimelinePage *)page)->depth = SERIES_DEPTH;
	((TimelinePage *)page)->series = *series;
	return page;
}

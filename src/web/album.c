#include "web/album.h"

#include "base/containers.h"
#include "web/captions.h"
#include "web/page.h"
#include "web/views.h"

#define FEWEST_COLUMNS 25

/* The page finds a document by its view's name, then its id or its series and platform. */
static bool add(cJSON *album, Dashboard *dashboard, const char *name, View *view, const char *id,
		GError **error)
{
	g_autoptr(GHashTable) params = string_table_new(NULL);
	g_hash_table_insert(params, "id", (char *)id);
	cJSON *document = view(dashboard, params, error);
	g_autofree char *key = g_strjoin("\n", name, id, NULL);
	return document && cJSON_AddItemToObject(album, key, document);
}

/* Each page asks git about its range, so there is a limit: open regressions first, latest first. */
static bool add_records(cJSON *album, Dashboard *dashboard, GError **error)
{
	const GPtrArray *all = dashboard->ledger->all, *hunts = dashboard->ledger->hunts;
	int room = LIMIT_ALBUM_PAGES;
	for (int resolved = 0; resolved <= 1; resolved++) {
		for (guint i = all->len; i--;) {
			const Regression *regression = all->pdata[i];
			if (regression->lead->decision.resolved == resolved && room-- > 0 &&
			    !add(album, dashboard, "regression", view_regression, regression->id,
				 error))
				return false;
		}
	}
	for (guint i = 0; i < MIN(hunts->len, LIMIT_ALBUM_PAGES); i++)
		if (!add(album, dashboard, "hunt", view_hunt, ((HuntRecord *)hunts->pdata[i])->id,
			 error))
			return false;
	return true;
}

static bool add_charts(cJSON *album, Dashboard *dashboard, size_t depth, GError **error)
{
	const Timeline *timeline = dashboard_timeline(dashboard, "HEAD", NULL, depth, error);
	if (!timeline)
		return false;
	ptr_array_each (const Track, track, timeline->tracks) {
		guint share = ALBUM_COLUMNS / timeline->tracks->len;
		Frame frame = WHOLE_FRAME(CLAMP(share, FEWEST_COLUMNS, CHART_COLUMNS));
		g_autofree char *key =
			g_strjoin("\n", "series", track->series.name, track->series.platform, NULL);
		cJSON_AddItemToObject(album, key, view_track(dashboard, timeline, track, frame));
	}
	json_put(album, "overview", view_cards(dashboard, timeline));
	return true;
}

char *album_html(Dashboard *dashboard, size_t depth, GError **error)
{
	g_autoptr(cJSON) album = cJSON_CreateObject();
	dashboard->notes_only = true;
	if (!dashboard_refresh(dashboard, error) ||
	    !add(album, dashboard, "state", view_state, NULL, error) ||
	    !add(album, dashboard, "regressions", view_regressions, NULL, error) ||
	    !add(album, dashboard, "hunts", view_hunts, NULL, error) ||
	    !add_records(album, dashboard, error) || !add_charts(album, dashboard, depth, error))
		return NULL;
	g_autoptr(cJSON) whole = captions_add(g_steal_pointer(&album), error);
	return whole ? page_html(whole) : NULL;
}

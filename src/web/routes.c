#include "web/routes.h"

#include <string.h>

#include "web/actions.h"
#include "web/captions.h"
#include "web/page.h"

#define JSON_TYPE "application/json"

static const struct {
	const char *path;
	View *view;
	bool acts;
} routes[] = {
	{ "api/state", view_state },
	{ "api/overview", view_overview },
	{ "api/series", view_series },
	{ "api/games", view_games },
	{ "api/regressions", view_regressions },
	{ "api/regression", view_regression },
	{ "api/hunts", view_hunts },
	{ "api/hunt", view_hunt },
	{ "api/jobs", view_jobs },
	{ "api/job", view_job },
	{ "do/resolve", action_resolve, true },
	{ "do/reopen", action_reopen, true },
	{ "do/hunt", action_hunt, true },
	{ "do/compare", action_compare, true },
	{ "do/cancel", action_cancel, true },
	{ "do/retry", action_retry, true },
};

Answer answer_refusal(int status, const char *message)
{
	g_autoptr(cJSON) object = cJSON_CreateObject();
	json_put_string(object, "error", message);
	return (Answer){ status, JSON_TYPE, json_print(object) };
}

static Answer answer_failure(const GError *error)
{
	return answer_refusal(error_is(error, ERROR_INPUT) ? 400 : 500, error->message);
}

static Answer answer_view(Dashboard *dashboard, View *view, GHashTable *params)
{
	g_autoptr(GError) error = NULL;
	cJSON *document =
		dashboard_refresh(dashboard, &error) ? view(dashboard, params, &error) : NULL;
	g_autoptr(cJSON) whole = document ? captions_add(document, &error) : NULL;
	return whole ? (Answer){ 200, JSON_TYPE, json_print(whole) } : answer_failure(error);
}

static Answer answer_games(const Dashboard *dashboard, GHashTable *params)
{
	g_autoptr(GError) error = NULL;
	char *games = games_download(dashboard, params, &error);
	return games ? (Answer){ 200, "application/x-chess-pgn", games } : answer_failure(error);
}

Answer routes_answer(Dashboard *dashboard, bool acts, const char *path, GHashTable *params)
{
	if (!acts && !*path)
		return (Answer){ 200, "text/html; charset=utf-8", page_html(NULL) };
	if (!acts && !strcmp(path, "games.pgn"))
		return answer_games(dashboard, params);
	for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
		if (routes[i].acts == acts && !strcmp(routes[i].path, path))
			return answer_view(dashboard, routes[i].view, params);
	return answer_refusal(404, "there is no such page; open the address that 'git crucible "
				   "serve' printed");
}

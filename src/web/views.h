/* The document behind each view of the page. assets/documents.js gives their members. */
#ifndef CRUCIBLE_WEB_VIEWS_H
#define CRUCIBLE_WEB_VIEWS_H

#include "view/plot.h"
#include "web/dashboard.h"

/* `params` maps names to values, and may be NULL. */
typedef cJSON *View(Dashboard *dashboard, GHashTable *params, GError **error);

/* views_series.c */
View view_overview; /* branch */
View view_series;   /* name, platform, branch, depth; and the commits `from` and `to` */

#define CHART_COLUMNS 600

/* What those two give, once they have found the timeline. */
cJSON *view_cards(const Dashboard *dashboard, const Timeline *timeline);
cJSON *view_track(const Dashboard *dashboard, const Timeline *timeline, const Track *track,
		  Frame frame);

/* views_regressions.c */
View view_regressions; /* all */
View view_regression;  /* id */

/* A regression as lists have it. */
cJSON *view_regression_row(const Regression *regression);

/* views_hunts.c */
View view_hunts;
View view_hunt; /* id */

/* With its range and, if it is under way here, its job. Either of the two may be NULL. */
cJSON *view_hunt_whole(const Dashboard *dashboard, const HuntRecord *hunt, const Job *job);

/*
 * Adds "unstarted": the latest queued jobs that failed before their hunt began, unless it has been
 * asked for again or its regression resolved. With `regression`, only its own.
 */
void unstarted_put(cJSON *object, const Dashboard *dashboard, const GPtrArray *jobs,
		   const Regression *regression);

/* views_jobs.c */
View view_state;
View view_jobs;
View view_job; /* id */

cJSON *view_job_row(const Job *job);

/* views_games.c */
View view_games; /* name, and `player` with `opponent` */

/* The PGN of the same games, or of the one whose `number` is given. The caller frees it. */
char *games_download(const Dashboard *dashboard, GHashTable *params, GError **error);

/* Adds "matches": those of an engine's series, latest first. */
void matches_put(cJSON *object, Store *store, const Series *series);

#endif

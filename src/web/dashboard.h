/* What the dashboard knows of the repository, kept until a ref or the config changes. */
#ifndef CRUCIBLE_WEB_DASHBOARD_H
#define CRUCIBLE_WEB_DASHBOARD_H

#include "base/limits.h"
#include "jobs/session.h"
#include "view/timeline.h"

typedef struct {
	char *key;
	Timeline *timeline;
} KeptTimeline;

/* For one thread at a time. */
typedef struct {
	Session *session;   /* its config is empty, and not NULL, if the file is unsound */
	bool notes_only;    /* it is for a report, which tells nothing of this machine */
	char *stamp;        /* changes whenever any of the following does */
	char *config_fault; /* or NULL */
	Ledger *ledger;
	GPtrArray *listed;             /* as from regressions_list() */
	GPtrArray *branches;           /* "refs/heads/main", "refs/remotes/origin/main" */
	GHashTable *tagged;            /* as from commits_tagged() */
	KeptTimeline overview, series; /* private */
} Dashboard;

/* Call it first, and before each request. */
bool dashboard_refresh(Dashboard *dashboard, GError **error);

void dashboard_release(Dashboard *dashboard);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dashboard, dashboard_release)

/*
 * The latest values of every series on `branch`, which is one of `branches`, "HEAD", or "all".
 * It is judged, and stands until the next such call or refresh.
 */
const Timeline *dashboard_overview(Dashboard *dashboard, const char *branch, GError **error);

/* The same for one series, or all if that is NULL, on `depth` measured commits, or all if 0. */
const Timeline *dashboard_timeline(Dashboard *dashboard, const char *branch, const char *series,
				   size_t depth, GError **error);

/* The summary of the config that measures the series, or NULL. */
const Summary *dashboard_summary(const Dashboard *dashboard, const char *series);

/* Whether the series is of this machine's platform. */
bool dashboard_is_here(const Dashboard *dashboard, const Series *series);

/* As jobs_list() and queue_find_active(), but with `notes_only` there are none. */
GPtrArray *dashboard_jobs(const Dashboard *dashboard);
Job *dashboard_active_job(const Dashboard *dashboard, const char *name);

/* A request's parameter, or `fallback` if it is absent or empty. */
const char *param(GHashTable *params, const char *name, const char *fallback);

/* The same for a whole number, which also gives `fallback` if it is anything else. */
guint param_count(GHashTable *params, const char *name, guint fallback);

#endif

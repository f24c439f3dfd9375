#include "web/dashboard.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/queue.h"
#include "jobs/sharing.h"
#include "measure/machine.h"
#include "view/regressions.h"

#define STAMP_DIGITS 16

static void forget_timeline(KeptTimeline *kept)
{
	g_clear_pointer(&kept->key, g_free);
	g_clear_pointer(&kept->timeline, timeline_free);
}

void dashboard_release(Dashboard *dashboard)
{
	forget_timeline(&dashboard->overview);
	forget_timeline(&dashboard->series);
	g_clear_pointer(&dashboard->stamp, g_free);
	g_clear_pointer(&dashboard->config_fault, g_free);
	g_clear_pointer(&dashboard->listed, g_ptr_array_unref);
	g_clear_pointer(&dashboard->ledger, ledger_free);
	g_clear_pointer(&dashboard->branches, g_ptr_array_unref);
	g_clear_pointer(&dashboard->tagged, g_hash_table_unref);
}

/* `git show-ref` fails where there are no refs yet. */
static char *take_stamp(const Repo *repo)
{
	g_autofree char *refs = git_output(GIT_ARGS("show-ref", "--head"), NULL, NULL);
	g_autofree char *path = repo_top_file(repo, CONFIG_FILE);
	g_autofree char *config = path ? files_read(path) : NULL;
	return text_digest(STAMP_DIGITS, (const char *[]){ refs ? refs : "", config, NULL });
}

static void reload_config(Dashboard *dashboard)
{
	g_autoptr(GError) fault = NULL;
	g_clear_pointer(&dashboard->session->config, config_free);
	if (session_load_config(dashboard->session, &fault))
		return;
	dashboard->session->config = config_new();
	dashboard->config_fault = g_strdup(fault->message);
}

bool dashboard_refresh(Dashboard *dashboard, GError **error)
{
	Session *session = dashboard->session;
	g_autofree char *stamp = take_stamp(session->repo);
	if (!g_strcmp0(stamp, dashboard->stamp))
		return true;
	dashboard_release(dashboard);
	reload_config(dashboard);
	if (!store_refresh(session->store, error))
		return false;
	g_auto(Sharing) sharing = sharing_begin(session);
	sharing_absorb(&sharing);
	dashboard->ledger = ledger_load(session->store, error);
	if (!dashboard->ledger)
		return false;
	dashboard->listed =
		regressions_list(session->repo, session->config, dashboard->ledger, error);
	dashboard->tagged = dashboard->listed ? commits_tagged(error) : NULL;
	if (!dashboard->tagged)
		return false;
	dashboard->branches = git_lines(
		GIT_ARGS("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"), NULL,
		error);
	dashboard->stamp = dashboard->branches ? g_steal_pointer(&stamp) : NULL;
	return dashboard->stamp != NULL;
}

static Timeline *load(const Dashboard *dashboard, const char *branch, const char *series,
		      size_t depth, GError **error)
{
	bool all = !strcmp(branch, "all");
	if (!all && strcmp(branch, "HEAD") != 0 &&
	    !g_ptr_array_find_with_equal_func(dashboard->branches, branch, g_str_equal, NULL)) {
		error_set(error, ERROR_INPUT, "there is no branch '%s' in this clone", branch);
		return NULL;
	}
	const char *const names[] = { series, NULL };
	MeasuredQuery query = { all ? EVERY_BRANCH : GIT_ARGS("--ignore-missing", branch, "--"),
				series ? names : NULL, .enough = depth };
	return timeline_load(dashboard->session->store, &query, error);
}

static const Timeline *keep(const Dashboard *dashboard, KeptTimeline *kept, const char *key,
			    Timeline *timeline)
{
	forget_timeline(kept);
	if (timeline) {
		timeline_judge(timeline, dashboard->session->config);
		*kept = (KeptTimeline){ g_strdup(key), timeline };
	}
	return timeline;
}

const Timeline *dashboard_overview(Dashboard *dashboard, const char *branch, GError **error)
{
	if (!g_strcmp0(dashboard->overview.key, branch))
		return dashboard->overview.timeline;
	Timeline *timeline = load(dashboard, branch, NULL, OVERVIEW_COMMITS, error);
	/* With few series there is time to look further back, for those that are seldom measured.
	 */
	size_t depth = timeline && timeline->points->len >= OVERVIEW_COMMITS
			       ? OVERVIEW_VALUES / timeline->tracks->len
			       : 0;
	if (depth > OVERVIEW_COMMITS) {
		timeline_free(timeline);
		timeline = load(dashboard, branch, NULL, depth, error);
	}
	return keep(dashboard, &dashboard->overview, branch, timeline);
}

const Timeline *dashboard_timeline(Dashboard *dashboard, const char *branch, const char *series,
				   size_t depth, GError **error)
{
	g_autofree char *key = g_strdup_printf("%zu %s %s", depth, branch, series ? series : "");
	if (!g_strcmp0(dashboard->series.key, key))
		return dashboard->series.timeline;
	return keep(dashboard, &dashboard->series, key,
		    load(dashboard, branch, series, depth, error));
}

const Summary *dashboard_summary(const Dashboard *dashboard, const char *series)
{
	const Config *config = dashboard->session->config;
	const Summary *report = config_report(config, series);
	if (report)
		return report;
	ptr_array_each (const Summary, summary, config->summaries)
		if (summary->experiment && !strcmp(summary->name, series))
			return summary;
	return NULL;
}

bool dashboard_is_here(const Dashboard *dashboard, const Series *series)
{
	return series->platform == machine_platform(dashboard->session->repo, NULL);
}

GPtrArray *dashboard_jobs(const Dashboard *dashboard)
{
	return dashboard->notes_only ? g_ptr_array_new() : jobs_list(dashboard->session->repo);
}

Job *dashboard_active_job(const Dashboard *dashboard, const char *name)
{
	return dashboard->notes_only ? NULL
				     : queue_find_active(dashboard->session->repo, name, NULL);
}

const char *param(GHashTable *params, const char *name, const char *fallback)
{
	const char *value = params ? g_hash_table_lookup(params, name) : NULL;
	return value && *value ? value : fallback;
}

guint param_count(GHashTable *params, const char *name, guint fallback)
{
	guint64 count = fallback;
	g_ascii_string_to_unsigned(param(params, name, ""), 10, 0, G_MAXUINT, &count, NULL);
	return (guint)count;
}

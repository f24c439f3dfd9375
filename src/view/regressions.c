#include "view/regressions.h"

#include <string.h>

#include "base/containers.h"
#include "git/history.h"
#include "git/reach.h"
#include "notes/rating.h"

static bool is_tracked(const Config *config, const char *ref)
{
	const char *name = strchr(ref + strlen("refs/"), '/');
	if (name && g_str_has_prefix(ref, "refs/remotes/"))
		name = strchr(name + 1, '/');
	if (!name++)
		return false;
	return config_tracks(config, name);
}

static void add_commits(GPtrArray *commits, const Regression *lead)
{
	ptr_array_each (const Regression, member, lead->members)
		g_ptr_array_add(commits, (char *)member->move.detected.commit);
	array_each (Blame, blame, lead->culprits)
		g_ptr_array_add(commits, (char *)blame->commit);
}

/* Those of `commits` that HEAD or a tracked branch reaches, as a set. */
static GHashTable *reached(const Repo *repo, const Config *config, const GPtrArray *commits,
			   GError **error)
{
	g_autoptr(GPtrArray) refs =
		git_lines(GIT_ARGS("for-each-ref", "--format=%(objectname) %(refname)",
				   "refs/heads", "refs/remotes"),
			  NULL, error);
	if (!refs)
		return NULL;
	g_autofree char *head = repo_resolve(repo, "HEAD", NULL);
	g_autoptr(GPtrArray) tips = g_ptr_array_new();
	if (head)
		g_ptr_array_add(tips, head);
	ptr_array_each (char, line, refs) {
		char *id = strsep(&line, " ");
		if (line && is_tracked(config, line))
			g_ptr_array_add(tips, id);
	}
	return reach_find(repo, tips, commits, error);
}

static bool touches(const Regression *lead, GHashTable *set)
{
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	add_commits(commits, lead);
	ptr_array_each (const char, commit, commits)
		if (g_hash_table_contains(set, commit))
			return true;
	return false;
}

GPtrArray *regressions_list(const Repo *repo, const Config *config, const Ledger *ledger,
			    GError **error)
{
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	ptr_array_each (const Regression, lead, ledger->regressions)
		add_commits(commits, lead);
	bool filtered = config && !repo->shallow && commits->len;
	g_autoptr(GHashTable) set = filtered ? reached(repo, config, commits, error) : NULL;
	if (filtered && !set)
		return NULL;
	GPtrArray *list = g_ptr_array_new();
	for (int resolved = 0; resolved <= 1; resolved++)
		ptr_array_each (Regression, lead, ledger->regressions)
			if (lead->decision.resolved == resolved && (!set || touches(lead, set)))
				g_ptr_array_add(list, lead);
	return list;
}

const HuntRecord *regression_group_hunt(const Regression *regression)
{
	const HuntRecord *best = regression_hunt(regression);
	ptr_array_each (const Regression, member, regression->lead->members) {
		const HuntRecord *hunt = regression_hunt(member);
		if (hunt && (!best || (hunt->culprits->len && !best->culprits->len)))
			best = hunt;
	}
	return best;
}

static bool list_range(RegressionView *view, GError **error)
{
	const Move *move = &view->regression->move;
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_ptr_array_add(ends, (char *)move_after(move));
	g_ptr_array_add(ends, (char *)move_until(move));
	g_autoptr(GPtrArray) present = history_present(ends, error);
	if (!present)
		return false;
	view->range_known = present->len == ends->len;
	g_autofree char *range = g_strconcat(move_after(move), "..", move_until(move), NULL);
	view->ids = view->range_known ? history_list(GIT_ARGS("--topo-order", range), NULL, error)
				      : ptr_array_owning(g_free);
	for (guint i = view->hunt && !view->range_known ? view->hunt->probes->len : 0; i--;) {
		const char *commit = array_data(ProbeRecord, view->hunt->probes)[i].commit;
		if (strcmp(commit, move->baseline.commit) != 0)
			g_ptr_array_add(view->ids, g_strdup(commit));
	}
	return view->ids != NULL;
}

static void apply_hunt(const RegressionView *view, GHashTable *rows)
{
	const HuntRecord *hunt = view->hunt;
	RangeRow *row;
	array_each (ProbeRecord, probe, hunt->probes) {
		if (!(row = g_hash_table_lookup(rows, probe->commit)))
			continue;
		row->probed = true;
		row->verdict = probe->verdict;
		row->value = quantity_in((Quantity){ probe->value, hunt->series.unit },
					 view->regression->move.series.unit);
	}
	ptr_array_each (const char, commit, hunt->suspects)
		if ((row = g_hash_table_lookup(rows, commit)))
			row->suspect = true;
	array_each (Blame, blame, view->regression->lead->culprits)
		if ((row = g_hash_table_lookup(rows, blame->commit)))
			row->culprit = true;
}

static bool fill_rows(RegressionView *view, Store *store, GError **error)
{
	const Series *series = &view->regression->move.series;
	g_autoptr(GHashTable) by_commit = string_table_new(NULL);
	g_autoptr(Ratings) ratings = ratings_new(store);
	RangeRow *row = array_data(RangeRow, g_array_set_size(view->rows, view->ids->len));
	store_expect(store, NOTES_MEASUREMENTS, view->ids);
	ptr_array_each (char, commit, view->ids) {
		g_autoptr(GPtrArray) all = ratings_read(
			ratings, commit, (const char *[]){ series->name, NULL }, error);
		if (!all)
			return false;
		const Measurement *found = measurements_find(all, series, true);
		*row = (RangeRow){ commit, found ? measurement_in(found, series->unit) : NAN };
		g_hash_table_insert(by_commit, commit, row++);
	}
	if (view->hunt)
		apply_hunt(view, by_commit);
	return true;
}

RegressionView *regression_view_load(Store *store, const Regression *regression, GError **error)
{
	g_autoptr(RegressionView) view = g_new(RegressionView, 1);
	*view = (RegressionView){ regression, regression_group_hunt(regression),
				  array_new(RangeRow) };
	if (!list_range(view, error) || !fill_rows(view, store, error))
		return NULL;
	g_autoptr(GPtrArray) named = g_ptr_array_new();
	g_ptr_array_extend(named, view->ids, NULL, NULL);
	g_ptr_array_add(named, (char *)regression->move.baseline.commit);
	add_commits(named, regression->lead);
	view->commits = commits_describe(named, error);
	return view->commits ? g_steal_pointer(&view) : NULL;
}

void regression_view_free(RegressionView *view)
{
	if (!view)
		return;
	g_array_unref(view->rows);
	g_clear_pointer(&view->commits, g_hash_table_unref);
	g_clear_pointer(&view->ids, g_ptr_array_unref);
	g_free(view);
}

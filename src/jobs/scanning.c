#include "jobs/scanning.h"

#include <string.h>

#include "base/containers.h"
#include "jobs/detecting.h"
#include "notes/sweep.h"

void scan_free(Scan *scan)
{
	if (!scan)
		return;
	g_array_unref(scan->raised);
	g_array_unref(scan->suspected);
	g_array_unref(scan->improved);
	g_free(scan);
}

/* What the detector has made of one trend. */
typedef struct {
	const char *name;
	GError *unfit; /* why it was not judged; or else: */
	size_t values;
	GArray *shifts;
	bool has_recorded;
} Finding;

typedef struct {
	const Config *config;
	GHashTable *wanted; /* the names, unless the sweep has selected by them */
	GHashTable *recorded;
	GPtrArray *findings; /* by part: a GArray of Finding */
} Judge;

static void finding_clear(void *data)
{
	Finding *finding = data;
	g_clear_error(&finding->unfit);
	g_clear_pointer(&finding->shifts, g_array_unref);
}

static bool take_finding(Scan *scan, const Finding *finding, Store *store, Ledger *ledger,
			 GError **error)
{
	scan->series++;
	scan->values += finding->values;
	array_each (Shift, shift, finding->shifts) {
		Detection detection = shift->movement.detection;
		if (detection == DETECT_IMPROVEMENT)
			g_array_append_val(scan->improved, *shift);
		if (detection == DETECT_SUSPECTED && !shift->regression)
			g_array_append_val(scan->suspected, *shift);
		if (detection != DETECT_REGRESSION)
			continue;
		if (finding->has_recorded && !shift_look_up(shift, store, &ledger, error))
			return false;
		if (shift->regression) {
			scan->known++;
			continue;
		}
		shift->regression = move_raise(&shift->move, store);
		g_array_append_val(scan->raised, *shift);
	}
	return true;
}

static int by_series(const void *a, const void *b)
{
	return series_order(&(*(Trend *const *)a)->series, &(*(Trend *const *)b)->series);
}

/* As series_selected(). */
static bool is_wanted(GHashTable *wanted, const char *series)
{
	g_autofree char *name = g_strdup(series);
	for (char *slash; !g_hash_table_contains(wanted, name); *slash = '\0')
		if (!(slash = strrchr(name, '/')))
			return false;
	return true;
}

static void judge_part(const Measured *measured, guint part, void *data)
{
	const Judge *judge = data;
	g_autoptr(GPtrArray) trends = trends_split(measured);
	g_ptr_array_sort(trends, by_series);
	ptr_array_each (Trend, trend, trends) {
		if (judge->wanted && !is_wanted(judge->wanted, trend->series.name))
			continue;
		const GArray *recorded = g_hash_table_lookup(judge->recorded, &trend->series);
		Finding finding = { trend->series.name, .values = trend->points->len,
				    .has_recorded = recorded != NULL };
		if (series_criterion(judge->config, &trend->series, &trend->criterion,
				     &finding.unfit))
			finding.shifts = trend_shifts(trend, recorded);
		g_array_append_val(judge->findings->pdata[part], finding);
	}
}

/* By part, a GArray of Finding. */
static GPtrArray *judge_all(Sweep *sweep, const Config *config, GHashTable *wanted,
			    const Ledger *ledger, GError **error)
{
	g_autoptr(GHashTable) recorded = moves_by_series(ledger->all);
	g_autoptr(GPtrArray) findings = ptr_array_owning(g_array_unref);
	while (findings->len < sweep_parts(sweep)) {
		GArray *part = array_new(Finding);
		g_array_set_clear_func(part, finding_clear);
		g_ptr_array_add(findings, part);
	}
	return sweep_run(sweep, judge_part, &(Judge){ config, wanted, recorded, findings }, error)
		       ? g_steal_pointer(&findings)
		       : NULL;
}

Scan *scanning_run(Session *session, const char *const *names, GError **error)
{
	bool many = names && g_strv_length((char **)names) > MANY_NAMES;
	g_autoptr(GHashTable) wanted = many ? string_table_new(NULL) : NULL;
	for (const char *const *name = names; many && *name; name++)
		g_hash_table_add(wanted, (char *)*name);
	g_autoptr(Sweep) sweep =
		sweep_begin(session->store, EVERY_BRANCH, many ? NULL : names, error);
	g_autoptr(Ledger) ledger = sweep ? ledger_load(session->store, error) : NULL;
	g_autoptr(GPtrArray) findings =
		ledger ? judge_all(sweep, session->config, wanted, ledger, error) : NULL;
	if (!findings)
		return NULL;
	g_autoptr(Scan) scan = g_new(Scan, 1);
	*scan = (Scan){ 0, 0, 0, array_new(Shift), array_new(Shift), array_new(Shift) };
	ptr_array_each (const GArray, part, findings) {
		array_each (Finding, finding, part) {
			if (finding->unfit)
				session_say(session, SAY_WARNING, "%s is not scanned: %s",
					    finding->name, finding->unfit->message);
			else if (!take_finding(scan, finding, session->store, ledger, error))
				return NULL;
		}
	}
	return store_commit(session->store, "Record regressions", error) ? g_steal_pointer(&scan)
									 : NULL;
}

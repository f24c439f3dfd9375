#include "jobs/scanning.h"

#include "base/containers.h"
#include "jobs/detecting.h"

void scan_free(Scan *scan)
{
	if (!scan)
		return;
	g_array_unref(scan->raised);
	g_array_unref(scan->suspected);
	g_array_unref(scan->improved);
	g_free(scan);
}

static bool scan_trend(Scan *scan, const Trend *trend, const GArray *recorded, Store *store,
		       Ledger *ledger, GError **error)
{
	g_autoptr(GArray) shifts = trend_shifts(trend, recorded);
	scan->series++;
	scan->values += trend->points->len;
	array_each (Shift, shift, shifts) {
		Detection detection = shift->movement.detection;
		if (detection == DETECT_IMPROVEMENT)
			g_array_append_val(scan->improved, *shift);
		if (detection == DETECT_SUSPECTED && !shift->regression)
			g_array_append_val(scan->suspected, *shift);
		if (detection != DETECT_REGRESSION)
			continue;
		if (recorded && !shift_look_up(shift, store, &ledger, error))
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

Scan *scanning_run(Session *session, const char *const *names, GError **error)
{
	g_autoptr(Measured) measured =
		measured_walk(session->store, &(MeasuredQuery){ EVERY_BRANCH, names }, error);
	g_autoptr(Ledger) ledger = measured ? ledger_load(session->store, error) : NULL;
	if (!ledger)
		return NULL;
	g_autoptr(GHashTable) recorded = moves_by_series(ledger->all);
	g_autoptr(GPtrArray) trends = trends_split(measured);
	g_ptr_array_sort(trends, by_series);
	g_autoptr(Scan) scan = g_new(Scan, 1);
	*scan = (Scan){ 0, 0, 0, array_new(Shift), array_new(Shift), array_new(Shift) };
	ptr_array_each (Trend, trend, trends) {
		g_autoptr(GError) unfit = NULL;
		if (!series_criterion(session->config, &trend->series, &trend->criterion, &unfit))
			session_say(session, SAY_WARNING, "%s is not scanned: %s",
				    trend->series.name, unfit->message);
		else if (!scan_trend(scan, trend, g_hash_table_lookup(recorded, &trend->series),
				     session->store, ledger, error))
			return NULL;
	}
	return store_commit(session->store, "Record regressions", error) ? g_steal_pointer(&scan)
									 : NULL;
}

#include "view/reasons.h"

#include "base/containers.h"
#include "base/text.h"

const char *const detection_names[] = { "none",      "noise",       "regression",
					"suspected", "improvement", NULL };
const char *const ground_names[] = { "small", "exact",  "steady", "lasting", "creep",
				     "limit", "recent", "noise",  "machine", NULL };

static char *ground_text(const Shift *shift)
{
	const Movement *movement = &shift->movement;
	const Move *move = &shift->move;
	const char *unit = move->series.unit;
	g_autofree char *threshold = criterion_format_threshold(&move->criterion, unit);
	g_autofree char *noise = unit_format(movement->noise, unit);
	switch (movement->ground) {
	case GROUND_SMALL:
		return g_strdup_printf("it is under the threshold of %s", threshold);
	case GROUND_EXACT:
	case GROUND_STEADY:
		return g_strdup_printf("it reaches the threshold of %s, and the %s", threshold,
				       movement->ground == GROUND_EXACT ? "number is exact"
									: "series is steady");
	case GROUND_LASTING:
		return g_strdup_printf(
			"it reaches the threshold of %s, and has held for %d value%s%s, "
			"which noise of ±%s does not explain",
			threshold, movement->held, text_plural(movement->held),
			movement->held == DETECT_REACH ? " or more" : "", noise);
	case GROUND_CREEP:
		return g_strdup_printf("small moves since " SHORT_ID
				       " add up to the threshold of %s",
				       move->baseline.commit, threshold);
	case GROUND_LIMIT:
		return g_strdup("it goes past the limit");
	case GROUND_RECENT:
		return g_strdup_printf(
			"it stands out from noise of ±%s, but after %d value%s it may "
			"still be a bad spell",
			noise, movement->held, text_plural(movement->held));
	case GROUND_MACHINE:
		return g_strdup(
			"it was measured on another kind of processor, which accounts for it");
	case GROUND_NOISE:
		break;
	}
	return g_strdup_printf("the values around it, with noise of ±%s, show no step here", noise);
}

char *shift_reason(const Shift *shift)
{
	static const char *const verdicts[] = { "does not count", "does not count", "counts",
						"is suspected", "is an improvement" };
	const Move *move = &shift->move;
	if (move->baseline.value == move->detected.value)
		return g_strdup("it did not move");
	g_autofree char *change =
		unit_format_change(move->baseline.value, move->detected.value, move->series.unit);
	g_autofree char *ground = ground_text(shift);
	return g_strdup_printf("%s %s: %s", change, verdicts[shift->movement.detection], ground);
}

GArray *reasons_load(Store *store, const Config *config, const char *commit,
		     const char *const *names, GError **error)
{
	g_autoptr(GPtrArray) later =
		history_list(GIT_ARGS("--ignore-missing", "--topo-order", "--ancestry-path", "HEAD",
				      "--not", commit, "--"),
			     NULL, error);
	if (!later)
		return NULL;
	guint taken = MIN(later->len, DETECT_HISTORY);
	MeasuredQuery query = { GIT_ARGS(taken ? later->pdata[later->len - taken] : commit), names,
				.enough = 1 };
	g_autoptr(Measured) measured = trends_walk(store, &query, taken + DETECT_HISTORY, error);
	if (!measured)
		return NULL;
	g_autoptr(GPtrArray) trends = trends_split(measured);
	GArray *shifts = array_new(Shift);
	ptr_array_each (Trend, trend, trends) {
		int point = trend_point(trend, commit);
		if (point < 0 || array_data(TrendPoint, trend->points)[point].baseline < 0 ||
		    !series_criterion(config, &trend->series, &trend->criterion, NULL))
			continue;
		Shift shift = trend_explain(trend, point);
		g_array_append_val(shifts, shift);
	}
	return shifts;
}

char *move_reason(Store *store, const Config *config, const Move *move)
{
	g_autoptr(GArray) shifts = reasons_load(store, config, move->detected.commit,
						(const char *[]){ move->series.name, NULL }, NULL);
	if (!shifts)
		return NULL;
	array_each (Shift, shift, shifts)
		if (series_comparable(&shift->move.series, &move->series) &&
		    shift->movement.detection == DETECT_REGRESSION)
			return shift_reason(shift);
	return NULL;
}

bool shift_is_suspected(const Shift *shift)
{
	return shift->movement.detection == DETECT_SUSPECTED && !shift->regression;
}

GArray *shifts_unrecorded(const Measured *measured, const Config *config, const Ledger *ledger)
{
	g_autoptr(GHashTable) recorded = moves_by_series(ledger->all);
	g_autoptr(GPtrArray) trends = trends_split(measured);
	GArray *kept = array_new(Shift);
	ptr_array_each (Trend, trend, trends) {
		if (!series_criterion(config, &trend->series, &trend->criterion, NULL))
			continue;
		g_autoptr(GArray) shifts =
			trend_shifts(trend, g_hash_table_lookup(recorded, &trend->series));
		array_each (Shift, shift, shifts)
			if (shift_is_suspected(shift) ||
			    shift->movement.detection == DETECT_IMPROVEMENT)
				g_array_append_val(kept, *shift);
	}
	return kept;
}

GArray *suspected_load(Store *store, const Config *config, const Ledger *ledger, GError **error)
{
	MeasuredQuery query = { GIT_ARGS("--ignore-missing", "HEAD", "--"), .enough = 1 };
	g_autoptr(Measured) measured = trends_walk(store, &query, DETECT_HISTORY, error);
	if (!measured)
		return NULL;
	g_autoptr(GArray) shifts = shifts_unrecorded(measured, config, ledger);
	GArray *suspected = array_new(Shift);
	array_each (Shift, shift, shifts)
		if (shift_is_suspected(shift))
			g_array_append_val(suspected, *shift);
	return suspected;
}

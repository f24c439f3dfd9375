#include "jobs/adding.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "jobs/choosing.h"
#include "jobs/reworded.h"
#include "measure/machine.h"

/* The unit that is stated, by flag or with the first value that has one; else NULL. */
static const char *stated_unit(const AddRequest *request)
{
	Quantity quantity;
	for (const char *const *value = request->values; !request->unit && *value; value++)
		if (quantity_parse(*value, &quantity, NULL) && *quantity.unit)
			return quantity.unit;
	return request->unit;
}

static bool parse_samples(const AddRequest *request, const char *unit, GArray *samples,
			  GError **error)
{
	for (const char *const *text = request->values; *text; text++) {
		double value;
		if (samples->len == LIMIT_SAMPLES)
			return error_fail(error, ERROR_INPUT,
					  "that is more than %d values; add them in several calls",
					  LIMIT_SAMPLES);
		if (!quantity_parse_in(*text, unit, &value, error))
			return false;
		g_array_append_val(samples, value);
	}
	return true;
}

static bool record(Session *session, const AddRequest *request, const Measurement *last, Move *move,
		   GError **error)
{
	const Summary *summary = config_summary(session->config, request->series);
	Series *series = &move->series;
	g_autoptr(GArray) samples = array_new(double);
	const Series *before = last ? &last->series : NULL;
	if (!choose_unit(series, stated_unit(request), summary, before, error) ||
	    !choose_direction(series, request->better, summary, before, error) ||
	    !parse_samples(request, series->unit, samples, error) ||
	    !series_criterion(session->config, series, &move->criterion, error))
		return false;
	measurement_add(session->store, request->commit,
			&(Measurement){ *series, machine_cpu(),
					summary ? summary->aggregate : AGGREGATE_MEDIAN, false,
					samples });
	return store_commit(session->store, "Add a measurement", error);
}

/* Brings the walk's first commit up to date, and takes its pooled value. */
static bool pool(Store *store, const Measured *measured, Move *move, GError **error)
{
	const Series *series = &move->series;
	GPtrArray *all = measurements_read(store, move->detected.commit,
					   (const char *[]){ series->name, NULL }, error);
	if (!all)
		return false;
	measurements_keep(all, series->platform, series->recipe);
	g_clear_pointer((GPtrArray **)&measured->measurements->pdata[0], g_ptr_array_unref);
	measured->measurements->pdata[0] = all;
	const Measurement *pooled = measurements_find(all, series, true);
	move->detected.value = pooled ? measurement_in(pooled, series->unit) : NAN;
	return true;
}

/* Raises the shift if it is due, and tells the assessment if it concerns the new value. */
static bool follow_shift(Assessment *assessment, Shift *shift, Store *store, Ledger **ledger,
			 GError **error)
{
	const Move *move = &assessment->move;
	Detection detection = shift->movement.detection;
	bool counts = detection == DETECT_REGRESSION;
	if (counts && !shift_look_up(shift, store, ledger, error))
		return false;
	bool is_new = counts && !shift->regression;
	bool here = shift->move.detected.commit == move->detected.commit;
	if (is_new)
		shift->regression = move_raise(&shift->move, store);
	if (!is_new && (assessment->is_new || (!here && detection != DETECT_SUSPECTED)))
		return true;
	assessment_overrule(assessment, detection);
	assessment->regression = shift->regression;
	assessment->is_new = is_new;
	bool same = here && shift->move.baseline.commit == move->baseline.commit;
	assessment->earlier = same ? (Move){ 0 } : shift->move;
	return true;
}

/* The value cannot be measured again, so the history must bear it out. */
static bool weigh(Assessment *assessment, const Measured *measured, Store *store, Ledger **ledger,
		  GError **error)
{
	const Move *move = &assessment->move;
	g_autoptr(GPtrArray) trends = trends_split(measured);
	const Trend *trend = trends_find(trends, &move->series, &move->criterion);
	if (!trend)
		return true;
	g_autoptr(GArray) recorded = trend_recorded(trend, store, error);
	if (!recorded)
		return false;
	if (assessment->detection == DETECT_REGRESSION)
		assessment_overrule(assessment, DETECT_WITHIN_NOISE);
	g_autoptr(GArray) shifts = trend_shifts_until(trend, 0, recorded);
	/* The limit is left to the assessment, which knows if it was raised before these values. */
	array_each (Shift, shift, shifts)
		if (shift->movement.ground != GROUND_LIMIT &&
		    !follow_shift(assessment, shift, store, ledger, error))
			return false;
	return true;
}

bool adding_run(Session *session, const AddRequest *request, Assessment *assessment, GError **error)
{
	const char *platform = machine_platform(session->repo, error);
	if (!platform || !series_check_name(request->series, error))
		return false;
	*assessment =
		(Assessment){ .move = { .series = { text_intern_string(request->series), platform,
						    text_intern_string("") },
					.detected = { text_intern_string(request->commit) } } };
	Move *move = &assessment->move;
	MeasuredQuery query = { GIT_ARGS(request->commit),
				(const char *[]){ request->series, NULL }, platform,
				FEWEST_EARLIER + 1, move->series.recipe };
	g_autoptr(Measured) measured = trends_walk(session->store, &query, DETECT_HISTORY, error);
	if (!measured)
		return false;
	g_autofree int *baselines = measured_baselines(measured, &move->series);
	const Measurement *last = measured_find(measured, 0, &move->series, false);
	if (!last)
		last = measured_find(measured, baselines[0], &move->series, false);
	if (!record(session, request, last, move, error) ||
	    !pool(session->store, measured, move, error))
		return false;
	assessment_make(assessment, measured, baselines);
	if (assessment_is_news(assessment) &&
	    !reworded_take_regressions(session, request->commit, error))
		return false;
	g_autoptr(Ledger) ledger = NULL;
	if (!weigh(assessment, measured, session->store, &ledger, error) ||
	    !assessment_look_up(assessment, session->store, &ledger, error))
		return false;
	if (assessment_is_news(assessment))
		assessment_raise(assessment, session->store);
	return store_commit(session->store, "Record a regression", error);
}

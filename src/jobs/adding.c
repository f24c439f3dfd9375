#include "jobs/adding.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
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

static bool choose_unit(Series *series, const AddRequest *request, const Summary *summary,
			const Measurement *last, GError **error)
{
	const char *usual = summary && summary_unit(summary) ? summary_unit(summary)
			    : last                           ? last->series.unit
							     : NULL;
	const char *unit = stated_unit(request);
	series->unit = g_intern_string(unit ? unit : usual ? usual : "");
	if (usual && !unit_converts(series->unit, usual))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is measured in %s, which cannot be compared with %s; check "
				  "the unit, or use another series",
				  series->name, unit_describe(usual), unit_describe(series->unit));
	return unit_check(series->unit, error);
}

static bool choose_direction(Series *series, const AddRequest *request, const Summary *summary,
			     const Measurement *last, GError **error)
{
	int stated = text_index(direction_names, request->better);
	bool configured = summary && summary_has(summary, "better");
	if (request->better && stated < 0)
		return error_fail(
			error, ERROR_INPUT,
			"'%s' is no direction; write '--better lower' or '--better higher'",
			request->better);
	if (configured && stated >= 0 && stated != (int)summary->better)
		return error_fail(
			error, ERROR_INPUT,
			CONFIG_FILE
			" says that %s is better for '%s'; change it there, or leave out --better",
			direction_names[summary->better], series->name);
	bool is_rate =
		g_str_has_suffix(series->unit, "/s") || g_str_has_suffix(series->unit, "/sec");
	series->better = stated >= 0  ? (Direction)stated
			 : configured ? summary->better
			 : last       ? last->series.better
			 : is_rate    ? BETTER_HIGHER
				      : BETTER_LOWER;
	return true;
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

/* Bare amounts are in the summary's unit, if it has one. */
static bool choose_criterion(const Config *config, const Summary *summary, Move *move,
			     GError **error)
{
	Criterion *criterion = &move->criterion;
	const char *unit =
		summary && summary_unit(summary) ? summary_unit(summary) : move->series.unit;
	if (!criterion_parse(criterion, move->series.better, config_threshold(config, summary),
			     summary ? summary->limit : NULL, unit, error))
		return false;
	criterion->limit = quantity_in((Quantity){ criterion->limit, unit }, move->series.unit);
	if (!criterion->relative)
		criterion->threshold =
			quantity_in((Quantity){ criterion->threshold, unit }, move->series.unit);
	return true;
}

static bool record(Session *session, const AddRequest *request, const Measurement *last, Move *move,
		   GError **error)
{
	const Summary *summary = config_summary(session->config, request->series);
	Series *series = &move->series;
	g_autoptr(GArray) samples = array_new(double);
	if (!choose_unit(series, request, summary, last, error) ||
	    !choose_direction(series, request, summary, last, error) ||
	    !parse_samples(request, series->unit, samples, error) ||
	    (summary && last &&
	     !summary_check_units(summary, last->series.unit, series->unit, error)) ||
	    !choose_criterion(session->config, summary, move, error))
		return false;
	measurement_add(session->store, request->commit,
			&(Measurement){ *series, machine_cpu(),
					summary ? summary->aggregate : AGGREGATE_MEDIAN, false,
					samples });
	return store_commit(session->store, "Add a measurement", error);
}

static bool pool(Store *store, Move *move, GError **error)
{
	g_autoptr(GPtrArray) all = measurements_read(
		store, move->detected.commit, (const char *[]){ move->series.name, NULL }, error);
	const Measurement *pooled = measurements_find(all, &move->series, true);
	move->detected.value = pooled ? measurement_in(pooled, move->series.unit) : NAN;
	return all != NULL;
}

bool adding_run(Session *session, const AddRequest *request, Assessment *assessment, GError **error)
{
	const char *platform = machine_platform(session->repo, error);
	if (!platform || !series_check_name(request->series, error))
		return false;
	*assessment = (Assessment){ .move = { .series = { g_intern_string(request->series),
							  platform, g_intern_string("") },
					      .detected = { g_intern_string(request->commit) } } };
	Move *move = &assessment->move;
	MeasuredQuery query = { GIT_ARGS(request->commit),
				(const char *[]){ request->series, NULL }, platform,
				DETECT_HISTORY + 1, move->series.recipe };
	g_autoptr(Measured) measured = measured_walk(session->store, &query, error);
	if (!measured)
		return false;
	g_autofree int *baselines = measured_baselines(measured, &move->series);
	const Measurement *last = measured_find(measured, 0, &move->series, false);
	if (!last)
		last = measured_find(measured, baselines[0], &move->series, false);
	if (!record(session, request, last, move, error) || !pool(session->store, move, error))
		return false;
	assessment_make(assessment, measured, baselines, false);
	g_autoptr(Ledger) ledger = NULL;
	if (!assessment_look_up(assessment, session->store, &ledger, error))
		return false;
	if (assessment_is_news(assessment))
		assessment_raise(assessment, session->store);
	return store_commit(session->store, "Record a regression", error);
}

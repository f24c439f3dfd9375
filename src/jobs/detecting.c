#include "jobs/detecting.h"

#include <string.h>

#include "base/containers.h"
#include "notes/group.h"

void assessment_revise(Assessment *assessment, const Measured *measured, const int *baselines,
		       bool exact)
{
	const Move *move = &assessment->move;
	double earlier[DETECT_HISTORY] = { move->baseline.value };
	size_t count = 1;
	int node = baselines[history_node(measured->history, move->baseline.commit)];
	for (const Measurement *found;
	     count < DETECT_HISTORY && (found = measured_find(measured, node, &move->series, true));
	     node = baselines[node])
		earlier[count++] = measurement_in(found, move->series.unit);
	assessment->detection = isnan(earlier[0]) ? DETECT_STEADY
						  : detect(&move->criterion, move->detected.value,
							   earlier, count, exact);
	assessment->beyond_limit =
		assessment->detection != DETECT_REGRESSION &&
		criterion_over_limit(&move->criterion, move->detected.value) &&
		criterion_worsening(&move->criterion, earlier[0], move->detected.value) > 0;
}

void assessment_make(Assessment *assessment, const Measured *measured, const int *baselines,
		     bool exact)
{
	Move *move = &assessment->move;
	int node = history_node(measured->history, move->detected.commit);
	int baseline = node == NO_NODE ? NO_NODE : baselines[node];
	move->baseline = (End){ NULL, NAN };
	if (baseline == NO_NODE)
		return;
	const Measurement *found = measured_find(measured, baseline, &move->series, true);
	move->baseline = (End){ g_intern_string(history_id(measured->history, baseline)),
				found ? measurement_in(found, move->series.unit) : NAN };
	assessment->recipe_changed = !found;
	assessment_revise(assessment, measured, baselines, exact);
}

static const Regression *find_over_limit(const Ledger *ledger, const Move *move)
{
	ptr_array_each (const Regression, regression, ledger->all) {
		const Move *known = &regression->move;
		double value = quantity_in((Quantity){ known->detected.value, known->series.unit },
					   move->series.unit);
		if (series_same(&known->series, &move->series) &&
		    criterion_over_limit(&move->criterion, value))
			return regression;
	}
	return NULL;
}

static bool load_once(Ledger **ledger, Store *store, GError **error)
{
	if (!*ledger)
		*ledger = ledger_load(store, error);
	return *ledger != NULL;
}

bool assessment_recall(Assessment *assessment, Store *store, Ledger **ledger, GError **error)
{
	const Move *move = &assessment->move;
	if (!load_once(ledger, store, error))
		return false;
	ptr_array_each (const Regression, known, (*ledger)->all)
		if (!assessment->regression &&
		    series_comparable(&known->move.series, &move->series) &&
		    !strcmp(known->move.detected.commit, move->detected.commit))
			assessment->regression = g_intern_string(known->id);
	return true;
}

bool assessment_look_up(Assessment *assessment, Store *store, Ledger **ledger, GError **error)
{
	const Move *move = &assessment->move;
	if (!assessment_is_news(assessment))
		return true;
	if (!load_once(ledger, store, error))
		return false;
	g_autofree char *id =
		regression_id(&move->series, move->baseline.commit, move->detected.commit);
	const Regression *known = ledger_get(*ledger, id);
	if (!known && assessment->beyond_limit)
		known = find_over_limit(*ledger, move);
	if (!known && !group_find_known((*ledger)->all, move, &known, error))
		return false;
	assessment->regression = known ? g_intern_string(known->id) : NULL;
	return true;
}

bool assessment_is_news(const Assessment *assessment)
{
	return (assessment->detection == DETECT_REGRESSION || assessment->beyond_limit) &&
	       !assessment->regression;
}

void assessment_raise(Assessment *assessment, Store *store)
{
	const Move *move = &assessment->move;
	g_autofree char *id =
		regression_id(&move->series, move->baseline.commit, move->detected.commit);
	regression_add(store, move);
	assessment->regression = g_intern_string(id);
	assessment->is_new = true;
}

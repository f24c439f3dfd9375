#include "jobs/detecting.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "notes/group.h"

static void set_detection(Assessment *assessment, Detection detection)
{
	const Move *move = &assessment->move;
	assessment->detection = detection;
	assessment->beyond_limit = detection != DETECT_REGRESSION &&
				   criterion_over_limit(&move->criterion, move->detected.value) &&
				   criterion_worsening(&move->criterion, move->baseline.value,
						       move->detected.value) > 0;
}

void assessment_revise(Assessment *assessment)
{
	const Move *move = &assessment->move;
	bool regressed =
		!isnan(move->baseline.value) &&
		criterion_regressed(&move->criterion, move->baseline.value, move->detected.value);
	set_detection(assessment, regressed ? DETECT_REGRESSION : DETECT_STEADY);
}

void assessment_overrule(Assessment *assessment, Detection detection)
{
	const Move *move = &assessment->move;
	if (!criterion_over_limit(&move->criterion, move->detected.value) ||
	    criterion_over_limit(&move->criterion, move->baseline.value))
		set_detection(assessment, detection);
}

void assessment_make(Assessment *assessment, const Measured *measured, const int *baselines)
{
	Move *move = &assessment->move;
	int node = history_node(measured->history, move->detected.commit);
	int baseline = node == NO_NODE ? NO_NODE : baselines[node];
	move->baseline = (End){ NULL, NAN };
	if (baseline == NO_NODE)
		return;
	const Measurement *found = measured_find(measured, baseline, &move->series, true);
	move->baseline = (End){ text_intern_string(history_id(measured->history, baseline)),
				found ? measurement_in(found, move->series.unit) : NAN };
	assessment->recipe_changed = !found;
	assessment_revise(assessment);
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
			assessment->regression = text_intern_string(known->id);
	return true;
}

static const Regression *find_open(const Ledger *ledger, const char *id)
{
	const Regression *regression = id ? ledger_get(ledger, id) : NULL;
	return regression && !regression->lead->decision.resolved ? regression : NULL;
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
	if (!known)
		known = find_open(*ledger, assessment->continues);
	if (!known && assessment->beyond_limit)
		known = find_over_limit(*ledger, move);
	if (!known && !group_find_known((*ledger)->repo, (*ledger)->all, move, &known, error))
		return false;
	assessment->regression = known ? text_intern_string(known->id) : NULL;
	return true;
}

bool assessment_is_news(const Assessment *assessment)
{
	return (assessment->detection == DETECT_REGRESSION || assessment->beyond_limit) &&
	       !assessment->regression;
}

const char *move_raise(const Move *move, Store *store)
{
	g_autofree char *id =
		regression_id(&move->series, move->baseline.commit, move->detected.commit);
	regression_add(store, move);
	return text_intern_string(id);
}

void assessment_raise(Assessment *assessment, Store *store)
{
	assessment->regression = move_raise(&assessment->move, store);
	assessment->is_new = true;
}

bool shift_look_up(Shift *shift, Store *store, Ledger **ledger, GError **error)
{
	if (shift->regression || (shift->one_commit && !shift->continues))
		return true;
	Assessment assessment = { shift->move, .detection = DETECT_REGRESSION,
				  .continues = shift->continues };
	bool sound = assessment_look_up(&assessment, store, ledger, error);
	shift->regression = assessment.regression;
	return sound;
}

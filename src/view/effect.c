#include "view/effect.h"

#include "base/containers.h"
#include "notes/match.h"
#include "stats/sequential.h"

#define RISK 0.05

const char *const outcome_names[] = { "regressed",  "suspected", "resolved", "improved",
				      "unmeasured", "steady",    NULL };

Effect *effect_new(const Series *series, const char *base, const char *head)
{
	Effect *effect = g_new(Effect, 1);
	*effect = (Effect){
		.move = { *series, { series->better, .limit = NAN }, { base, NAN }, { head, NAN } },
		.margin = NAN,
		.outcome = OUTCOME_UNMEASURED,
		.regressions = g_ptr_array_new(),
		.culprits = array_new(Blamed),
	};
	return effect;
}

void effect_free(Effect *effect)
{
	g_ptr_array_unref(effect->regressions);
	g_array_unref(effect->culprits);
	g_free(effect);
}

/* A threshold that does not suit the series' unit gives way to the project's. */
static void choose_criterion(Move *move, const Config *policy)
{
	const Summary *summary = config_summary(policy, move->series.name);
	/* The base itself may have been measured under a config that reverses the direction. */
	if (summary && summary->experiment && summary->executor != EXECUTOR_REPORT)
		move->series.better = summary->better;
	if (!series_criterion(policy, &move->series, &move->criterion, NULL))
		criterion_parse(&move->criterion, move->series.better,
				config_threshold(policy, NULL), NULL, move->series.unit, NULL);
}

static double own_margin(const Measurement *measurement, const char *unit)
{
	const GArray *samples = measurement->samples;
	if (!samples->len)
		return measurement->margin;
	if (samples->len < 2 || (measurement->aggregate != AGGREGATE_MEDIAN &&
				 measurement->aggregate != AGGREGATE_MEAN))
		return NAN;
	Sample sample = sample_summarise(array_data(double, samples), (int)samples->len, 0);
	double margin = sample_margin(&sample, RISK);
	return isfinite(margin) ? quantity_in((Quantity){ margin, measurement->series.unit }, unit)
				: NAN;
}

/* Two ratings share the error of their way to the anchor, which their own games do not have. */
static bool narrow_by_games(Effect *effect, Store *store, GError **error)
{
	const Move *move = &effect->move;
	g_autoptr(Matches) matches = matches_load(store, &move->series, error);
	if (!matches)
		return false;
	Match match = matches_between(matches, move->detected.commit, move->baseline.commit);
	double variance = INFINITY;
	if (score_pairs(&match.score))
		score_evidence(&match.score, &variance);
	effect->margin = fmin(effect->margin, MARGIN_ERRORS * sqrt(variance));
	return true;
}

static const char *explain_gap(const Measurement *base, const Measurement *head)
{
	if (!base || !head)
		return base   ? "the head is not measured"
		       : head ? "the base is not measured"
			      : "neither end is measured";
	if (base->series.recipe != head->series.recipe)
		return "the ends were measured by different recipes";
	if (!series_comparable(&base->series, &head->series))
		return "the ends are in units that do not convert";
	return base->anchor != head->anchor ? "no games link the two ends" : NULL;
}

static Criterion reversed(Criterion criterion)
{
	criterion.better = criterion.better == BETTER_LOWER ? BETTER_HIGHER : BETTER_LOWER;
	criterion.limit = NAN;
	return criterion;
}

static void judge(Effect *effect)
{
	const Move *move = &effect->move;
	double before = move->baseline.value, after = move->detected.value;
	Criterion back = reversed(move->criterion);
	effect->outcome = criterion_regressed(&move->criterion, before, after) ? OUTCOME_REGRESSED
			  : criterion_regressed(&back, before, after)          ? OUTCOME_IMPROVED
									       : OUTCOME_STEADY;
	if (effect->outcome == OUTCOME_STEADY || !(fabs(after - before) <= effect->margin))
		return;
	effect->outcome = effect->outcome == OUTCOME_REGRESSED ? OUTCOME_SUSPECTED : OUTCOME_STEADY;
	effect->remark = "the interval includes no change";
}

bool effect_compare(Effect *effect, const Measurement *base, const Measurement *head,
		    const Config *policy, Store *store, GError **error)
{
	Move *move = &effect->move;
	const char *unit = move->series.unit;
	if (base)
		move->series.better = base->series.better;
	choose_criterion(move, policy);
	effect->remark = explain_gap(base, head);
	if (head)
		move->detected.value = measurement_in(head, unit);
	if (base && !(head && effect->remark))
		move->baseline.value = measurement_in(base, unit);
	if (!base || !head || effect->remark)
		return true;
	effect->exact = base->exact && head->exact;
	effect->machine = measurement_machine(head);
	effect->rating = !head->samples->len;
	effect->margin = effect->exact ? 0 : hypot(own_margin(base, unit), own_margin(head, unit));
	if (effect->rating && !narrow_by_games(effect, store, error))
		return false;
	judge(effect);
	return true;
}

bool effect_has_open_record(const Effect *effect)
{
	return effect->regressions->len &&
	       !((const Regression *)effect->regressions->pdata[0])->decision.resolved;
}

bool effect_needs_history(const Effect *effect)
{
	return (effect->outcome == OUTCOME_REGRESSED || effect->outcome == OUTCOME_IMPROVED) &&
	       !effect->exact && !effect->rating && !effect->regressions->len;
}

void effect_weigh(Effect *effect, const Trend *earlier)
{
	const Move *move = &effect->move;
	const char *unit = move->series.unit;
	g_autoptr(GArray) values = array_new(Observation);
	array_each (TrendPoint, point, earlier->points) {
		Observation value = { measurement_in(point->measurement, unit),
				      .machine = measurement_machine(point->measurement) };
		g_array_prepend_val(values, value);
	}
	g_array_append_val(values,
			   ((Observation){ move->detected.value, .machine = effect->machine }));
	bool better = effect->outcome == OUTCOME_IMPROVED;
	Course course = { better ? reversed(move->criterion) : move->criterion,
			  array_data(Observation, values), (int)values->len, noise_expected(unit) };
	Movement movement = detect_at(&course, course.count - 1);
	if (movement.detection == DETECT_SUSPECTED) {
		effect->outcome = better ? OUTCOME_IMPROVED : OUTCOME_SUSPECTED;
		effect->remark = "one value of a noisy series";
	} else if (movement.detection != DETECT_REGRESSION) {
		effect->outcome = OUTCOME_STEADY;
		effect->remark = movement.ground == GROUND_MACHINE
					 ? "another processor accounts for the change"
					 : "the series moves this much anyway";
	}
}

static double magnitude(const Effect *effect)
{
	double size =
		fabs(relative_change(effect->move.baseline.value, effect->move.detected.value));
	array_each (Blamed, culprit, effect->culprits)
		size = fmax(size,
			    fabs(relative_change(culprit->blame.before, culprit->blame.after)));
	return isnan(size) ? 0 : size;
}

int effects_worst_first(const void *a, const void *b)
{
	const Effect *x = *(Effect *const *)a, *y = *(Effect *const *)b;
	if (x->outcome != y->outcome)
		return (int)x->outcome - (int)y->outcome;
	int order = compare_doubles(&(double){ magnitude(y) }, &(double){ magnitude(x) });
	return order ? order : series_order(&x->move.series, &y->move.series);
}

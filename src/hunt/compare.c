#include "hunt/compare.h"

#include <string.h>

#include "stats/estimate.h"
#include "stats/sequential.h"

/* Identical repeats pass for exact. Equal sides need more, as rounding may be hiding a change. */
#define REPEATS_TO_DIFFER 4
#define REPEATS_TO_AGREE 5

/* Fewer pairs say too little about their outliers. */
#define FEWEST_PAIRS 5

/* An interval this narrow beside the threshold leaves the verdict to the estimate. */
#define CLOSE_ENOUGH 0.25

const char *const change_verdict_names[] = { "unsure", "same", "worse", "better", NULL };

static Comparison compare_exact(double base, double head, const Criterion *criterion)
{
	Comparison result = { CHANGE_SAME, base, head, head - base, head - base };
	if (criterion_regressed(criterion, base, head))
		result.verdict = CHANGE_WORSE;
	else if (criterion_reaches(criterion, base, head - base))
		result.verdict = CHANGE_BETTER;
	return result;
}

static bool repeats(const double *values, int count)
{
	return estimate(AGGREGATE_MIN, values, count) == estimate(AGGREGATE_MAX, values, count);
}

/* Rounding splits equal sides the same way in one round of four at most. */
static int repeats_needed(bool equal, int series_count)
{
	return equal ? REPEATS_TO_AGREE : REPEATS_TO_DIFFER + (int)(log2(series_count) / 2);
}

static Sample summarise_differences(const double *base, const double *head, int pairs)
{
	g_autofree double *values = g_new(double, 2 * pairs);
	memcpy(values, base, pairs * sizeof *values);
	memcpy(values + pairs, head, pairs * sizeof *values);
	double grain = smallest_step(values, 2 * pairs);
	for (int i = 0; i < pairs; i++)
		values[i] = head[i] - base[i];
	return sample_summarise(values, pairs, grain);
}

static ChangeVerdict judge(const Comparison *result, const Criterion *criterion, double margin,
			   double deviation)
{
	double smallest = smallest_real_change(deviation, result->base);
	double amount = criterion_amount(criterion, result->base);
	double worsening = criterion_worsening(criterion, result->base, result->head);
	double to_worse = amount,
	       to_limit = criterion_worsening(criterion, result->base, criterion->limit);
	if (to_limit >= 0)
		to_worse = fmin(amount, to_limit);
	if (worsening - margin > REAL_SHARE * to_worse && worsening >= to_worse)
		return CHANGE_WORSE;
	if (-worsening - margin > REAL_SHARE * amount && -worsening >= amount)
		return CHANGE_BETTER;
	if (amount <= 0)
		amount = smallest;
	to_worse = fmin(amount, fmax(to_worse, smallest));
	if (worsening + margin < to_worse && margin - worsening < amount)
		return CHANGE_SAME;
	return margin < CLOSE_ENOUGH * to_worse ? CHANGE_SAME : CHANGE_UNSURE;
}

Comparison compare_pairs(const double *base, const double *head, int pairs,
			 const Criterion *criterion, bool exact, double confidence,
			 int series_count)
{
	Comparison result = { CHANGE_UNSURE, NAN, NAN, -INFINITY, INFINITY };
	if (pairs < 1)
		return result;
	series_count = MAX(series_count, 1);
	result.base = estimate(AGGREGATE_MEDIAN, base, pairs);
	result.head = estimate(AGGREGATE_MEDIAN, head, pairs);
	bool steady = repeats(base, pairs) && repeats(head, pairs);
	if (exact || (steady && pairs >= repeats_needed(base[0] == head[0], series_count)))
		return compare_exact(result.base, result.head, criterion);
	if (steady || pairs < FEWEST_PAIRS)
		return result;
	Sample differences = summarise_differences(base, head, pairs);
	double margin = sample_margin(&differences, (1 - confidence) / series_count);
	result.head = result.base + differences.mean;
	result.low = differences.mean - margin;
	result.high = differences.mean + margin;
	result.verdict = judge(&result, criterion, margin, differences.deviation / G_SQRT2);
	return result;
}

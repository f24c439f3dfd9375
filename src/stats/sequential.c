#include "stats/sequential.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "stats/estimate.h"

/*
 * Values are drawn in to this multiple of their middle distance from the median, taken a few
 * ranks higher because a small sample often has it too low.
 */
#define REACH 3.0
#define RANKS_HIGHER 2

/* The variance of the standardised effects over which the likelihood ratio is averaged. */
#define EFFECT_VARIANCE 2.0

/* Without a threshold, a change of this share matters, within these deviations of one run. */
#define MATTERS 0.01
#define FINEST 0.25
#define COARSEST 2.0

/* Values this close, beside their size, differ only by the rounding of arithmetic. */
#define SAME_VALUE 1e-12

static double reach_from(double centre, const double *values, int count)
{
	g_autofree double *distances = g_new(double, count);
	for (int i = 0; i < count; i++)
		distances[i] = fabs(values[i] - centre);
	qsort(distances, count, sizeof *distances, compare_doubles);
	return REACH * distances[MIN(3 * count / 4, count / 2 + RANKS_HIGHER)];
}

Sample sample_summarise(const double *values, int count, double grain)
{
	double centre = estimate(AGGREGATE_MEDIAN, values, count);
	double reach = fmax(reach_from(centre, values, count), 2 * grain);
	double sum = 0, squares = 0;
	int inside = 0;
	for (int i = 0; i < count; i++) {
		double offset = CLAMP(values[i] - centre, -reach, reach);
		inside += fabs(values[i] - centre) <= reach;
		sum += offset;
		squares += offset * offset;
	}
	double scatter = fmax(squares - sum * sum / count, 0) + grain * grain;
	/* Only the values left alone pin the mean down, as in Huber's estimator. */
	return (Sample){ count, centre + sum / count,
			 sqrt(scatter / (count - 1)) * count / inside };
}

/* Inverts the Bayes factor of Student's test, which is a martingale when the mean is right. */
double sample_margin(const Sample *sample, double risk)
{
	double spread = 1 + sample->count * EFFECT_VARIANCE;
	double bound = pow(sqrt(spread) / risk, 2.0 / sample->count);
	if (bound >= spread)
		return INFINITY;
	double t_squared = (sample->count - 1) * (bound - 1) / (1 - bound / spread);
	return sample->deviation * sqrt(t_squared / sample->count);
}

double sample_log_ratio(const Sample *sample, double shift)
{
	double variance =
		sample->deviation * sample->deviation * (sample->count - 1) / sample->count;
	double off = sample->mean - shift;
	return sample->count / 2.0 *
	       (log(variance + sample->mean * sample->mean) - log(variance + off * off));
}

double normal_log_ratio(double estimate, double variance, double low, double high)
{
	return (high - low) * (estimate - (low + high) / 2) / variance;
}

double smallest_step(double *values, int count)
{
	double smallest = INFINITY;
	if (count > 1)
		qsort(values, count, sizeof *values, compare_doubles);
	for (int i = 1; i < count; i++)
		if (values[i] - values[i - 1] > SAME_VALUE * fabs(values[i]))
			smallest = fmin(smallest, values[i] - values[i - 1]);
	return isinf(smallest) ? 0 : smallest;
}

double smallest_real_change(double deviation, double level)
{
	return CLAMP(MATTERS * fabs(level), FINEST * deviation, COARSEST * deviation);
}

double normal_below(double z)
{
	return erfc(-z / G_SQRT2) / 2;
}

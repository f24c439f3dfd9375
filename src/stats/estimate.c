#include "stats/estimate.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

/* The standard deviation of a normal distribution over its median absolute deviation. */
#define MAD_TO_SIGMA 1.4826

const char *const aggregate_names[] = { "median", "mean", "min", "max", "sum", NULL };

int compare_doubles(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;
	return (x > y) - (x < y);
}

double estimate_quantile(double share, const double *samples, size_t count)
{
	g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
	qsort(sorted, count, sizeof *sorted, compare_doubles);
	double rank = share * (double)(count - 1), part = rank - floor(rank);
	size_t below = (size_t)rank;
	return part > 0 ? (1 - part) * sorted[below] + part * sorted[below + 1] : sorted[below];
}

static double median(const double *samples, size_t count)
{
	return estimate_quantile(0.5, samples, count);
}

double estimate(Aggregate aggregate, const double *samples, size_t count)
{
	if (count > 1 && aggregate == AGGREGATE_MEDIAN)
		return median(samples, count);
	double result = samples[0];
	for (size_t i = 1; i < count; i++) {
		if (aggregate == AGGREGATE_MIN)
			result = fmin(result, samples[i]);
		else if (aggregate == AGGREGATE_MAX)
			result = fmax(result, samples[i]);
		else
			result += samples[i];
	}
	return aggregate == AGGREGATE_MEAN ? result / (double)count : result;
}

double estimate_deviation(const double *samples, size_t count)
{
	double centre = median(samples, count);
	g_autofree double *distances = g_new(double, count);
	for (size_t i = 0; i < count; i++)
		distances[i] = fabs(samples[i] - centre);
	return MAD_TO_SIGMA * median(distances, count);
}

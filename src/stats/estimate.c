#include "stats/estimate.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The standard deviation of a normal distribution over its median absolute deviation. */
#define MAD_TO_SIGMA 1.4826

const char *const aggregate_names[] = { "median", "mean", "min", "max", "sum", NULL };

int compare_doubles(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;
	return (x > y) - (x < y);
}

/* Moves the values below `pivot`, or those up to it, to the front, and counts them. */
static size_t partition(double *values, size_t count, double pivot, bool equal_too)
{
	size_t front = 0;
	for (size_t i = 0; i < count; i++) {
		double value = values[i];
		values[i] = values[front];
		values[front] = value;
		front += (value < pivot) | (equal_too & (value == pivot));
	}
	return front;
}

/* Puts the value of that rank in its place, with none greater before it and none less after. */
static void select_rank(double *values, size_t count, size_t rank)
{
	for (guint tries = 4 * g_bit_storage(count); count > 1 && tries; tries--) {
		double pivot = values[count / 2];
		size_t split = partition(values, count, pivot, false);
		if (rank < split) {
			count = split;
			continue;
		}
		if (!split && rank < (split = partition(values, count, pivot, true)))
			return;
		values += split;
		count -= split;
		rank -= split;
	}
	/* Bad pivots must not make it quadratic. */
	if (count > 1)
		qsort(values, count, sizeof *values, compare_doubles);
}

double estimate_quantile(double share, const double *samples, size_t count)
{
	g_autofree double *values = g_memdup2(samples, count * sizeof *samples);
	double rank = share * (double)(count - 1), part = rank - floor(rank);
	size_t below = (size_t)rank;
	select_rank(values, count, below);
	if (!(part > 0))
		return values[below];
	double above = values[below + 1];
	for (size_t i = below + 2; i < count; i++)
		above = MIN(above, values[i]);
	return (1 - part) * values[below] + part * above;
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

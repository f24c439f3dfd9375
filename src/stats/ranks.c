#include "stats/ranks.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "stats/estimate.h"

typedef struct {
	double value; /* first, for compare_doubles() */
	int index;
} Placed;

/* Ranks about their mean, equal values sharing one. The caller frees them. */
static double *rank(const double *values, int count)
{
	g_autofree Placed *sorted = g_new(Placed, count);
	double *ranks = g_new0(double, count);
	for (int i = 0; i < count; i++)
		sorted[i] = (Placed){ values[i], i };
	qsort(sorted, count, sizeof *sorted, compare_doubles);
	for (int first = 0, end = 1; first < count; first = end++) {
		while (end < count && sorted[end].value == sorted[first].value)
			end++;
		for (int i = first; i < end; i++)
			ranks[sorted[i].index] = (first + end - count) / 2.0;
	}
	return ranks;
}

/* The z of the later side, given the sum of the earlier one's ranks. */
static double standardise(double sum, int count, int split)
{
	return -sum / sqrt((double)split * (count - split) * (count + 1) / 12);
}

double ranks_shift(const double *values, int count, int split, double margin)
{
	g_autofree double *moved = g_new(double, count);
	for (int i = 0; i < count; i++)
		moved[i] = values[i] + (i < split ? margin : 0);
	g_autofree double *ranks = rank(moved, count);
	return standardise(estimate(AGGREGATE_SUM, ranks, split), count, split);
}

int ranks_best_split(const double *values, int count)
{
	g_autofree double *ranks = rank(values, count);
	double sum = 0, most = 0;
	int best = 1;
	for (int split = 1; split < count; split++) {
		sum += ranks[split - 1];
		double z = fabs(standardise(sum, count, split));
		if (z > most) {
			most = z;
			best = split;
		}
	}
	return best;
}

double ranks_persistence(const double *values, int count)
{
	g_autofree double *ranks = rank(values, count);
	double squares = 0, products = 0;
	for (int i = 0; i < count; i++) {
		squares += ranks[i] * ranks[i];
		products += i ? ranks[i] * ranks[i - 1] : 0;
	}
	return squares > 0 ? products / squares : 0;
}

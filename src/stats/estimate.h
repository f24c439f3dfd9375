/* From many samples to one number. Every function needs at least one sample. */
#ifndef CRUCIBLE_STATS_ESTIMATE_H
#define CRUCIBLE_STATS_ESTIMATE_H

#include <stddef.h>

typedef enum {
	AGGREGATE_MEDIAN,
	AGGREGATE_MEAN,
	AGGREGATE_MIN,
	AGGREGATE_MAX,
	AGGREGATE_SUM,
} Aggregate;

/* In the order of the enum, NULL-terminated. */
extern const char *const aggregate_names[];

double estimate(Aggregate aggregate, const double *samples, size_t count);

/* The value that `share` of the samples lie below. */
double estimate_quantile(double share, const double *samples, size_t count);

/* The standard deviation, from the median distance to the median: outliers do not move it. */
double estimate_deviation(const double *samples, size_t count);

/* For qsort() and g_array_sort() over doubles. */
int compare_doubles(const void *a, const void *b);

#endif

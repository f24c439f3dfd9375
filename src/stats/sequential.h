/* Judging a mean that is looked at again after every sample. */
#ifndef CRUCIBLE_STATS_SEQUENTIAL_H
#define CRUCIBLE_STATS_SEQUENTIAL_H

/* The half-width of a 95% interval, in standard errors. */
#define MARGIN_ERRORS 1.959963984540054

/* A change estimated at a threshold's worth is taken as real once it surely is this share of it. */
#define REAL_SHARE 0.4

typedef struct {
	int count;
	double mean, deviation; /* the deviation is that of one sample */
} Sample;

/*
 * The mean and deviation of at least two values, with outliers drawn in. `grain` is the step to
 * which they may have been rounded, or 0: values that agree by rounding do not look certain.
 */
Sample sample_summarise(const double *values, int count, double grain);

/*
 * The half-width of an interval around the mean. With probability 1 - `risk`, every interval of a
 * growing sample holds the true mean. INFINITY while the sample is too small.
 */
double sample_margin(const Sample *sample, double risk);

/* The log likelihood ratio of a mean of `shift` against a mean of 0. */
double sample_log_ratio(const Sample *sample, double shift);

/* The log likelihood ratio of a mean of `high` against one of `low`, given a normal estimate. */
double normal_log_ratio(double estimate, double variance, double low, double high);

/* The smallest distance between two values that differ, or 0. Sorts the values. */
double smallest_step(double *values, int count);

/*
 * The smallest change worth looking for when no threshold is given: ruling out smaller ones would
 * take runs without bound. `deviation` is that of one run of a number near `level`.
 */
double smallest_real_change(double deviation, double level);

/* The probability that a standard normal variable lies below `z`. */
double normal_below(double z);

#endif

/* A made-up history of one series, with planted steps. Lower is better. */
#ifndef CRUCIBLE_BENCH_DETECT_SERIES_H
#define CRUCIBLE_BENCH_DETECT_SERIES_H

#include "detect/detect.h"

#define MOST_STEPS 8

/* Sizes are shares of the value. */
typedef struct {
	const char *name;
	int count;
	double steps[MOST_STEPS]; /* in order; negative for an improvement */
	int first, last, apart; /* values before the first step, after the last, and between two */
	double creep;           /* spread evenly over all values after `first` */
	bool real;              /* the noise is a stretch of a recorded series */
	double noise;           /* the deviation of each value */
	double memory;          /* the share of it that the next value keeps */
	double spikes;          /* the share of values that are 10-100% slower */
	bool pool;              /* three kinds of runner, 20% and 45% apart */
	bool unnamed;           /* which the values do not name */
	bool is_new;            /* its values arrive one by one from the very first */
} Plan;

/*
 * Fills `plan->count` readings, and `places` with the first reading after each step. `recorded`
 * holds arrays of doubles, one at least as long as the plan if that is real.
 */
void series_make(const Plan *plan, const GPtrArray *recorded, GRand *random, Observation *readings,
		 int places[MOST_STEPS]);

#endif

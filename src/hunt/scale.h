/* Values as heights, on which worse is up and noise is about even. Private to src/hunt. */
#ifndef CRUCIBLE_HUNT_SCALE_H
#define CRUCIBLE_HUNT_SCALE_H

#include "hunt/evidence.h"

typedef struct {
	bool logarithmic;
	double sign, origin;
} Scale;

Scale scale_choose(const Evidence *evidence, Direction better);

double scale_height(const Scale *scale, double value);
double scale_value(const Scale *scale, double height);

/* A small rise as a share of `value`; NaN if that is 0. */
double scale_share(const Scale *scale, double rise, double value);

/* smallest_real_change() as a rise from `value`. `noise` is a height. */
double scale_smallest(const Scale *scale, double noise, double value);

/* The rise from `height` that makes a threshold's worth. */
double scale_threshold(const Scale *scale, const Criterion *criterion, double height);

/* `rise`, or less if less takes `height` past the limit; but never under `smallest` for that. */
double scale_within_limit(const Scale *scale, const Criterion *criterion, double height,
			  double rise, double smallest);

#endif

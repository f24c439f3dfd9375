/* Where to test next between two measured commits, stepping around those that fail. */
#ifndef CRUCIBLE_HUNT_SPLIT_H
#define CRUCIBLE_HUNT_SPLIT_H

#include "hunt/line.h"

/*
 * The untried position between `from` and `to` that promises most, or NO_POSITION if there is
 * none, or if so many have failed that the rest are given up.
 */
int split_between(const Line *line, const Evidence *evidence, int from, int to);

#endif

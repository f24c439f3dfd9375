/* A pool of runners: what each kind of processor adds to a number. */
#ifndef CRUCIBLE_DETECT_MACHINES_H
#define CRUCIBLE_DETECT_MACHINES_H

#include "base/limits.h"
#include "detect/detect.h"

/*
 * Moves from each of `heights` to its place in `offsets`, which start at 0, what sets its machine
 * apart from the others on nearby commits. An unknown machine counts as the first one known.
 */
void machines_even_out(const Course *course, double *heights, double *offsets);

#endif

/* The search of a line whose values repeat exactly. */
#ifndef CRUCIBLE_HUNT_EXACT_H
#define CRUCIBLE_HUNT_EXACT_H

#include "hunt/inquiry.h"

/*
 * Fills in a fresh finding. Every stretch whose ends differ by a threshold's worth is halved down
 * to single commits. That goes for improvements too, since one may be hiding a regression.
 */
void exact_search(const Inquiry *inquiry, Finding *finding);

/* How far apart two measurements of `value` may lie and still count as the same. */
double exact_tolerance(const Criterion *criterion, double value);

#endif

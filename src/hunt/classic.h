/*
 * The two-phase search: a few points spread over the line are each tested against its good end,
 * and the earliest window that is worse is then bisected. It names one culprit at most.
 */
#ifndef CRUCIBLE_HUNT_CLASSIC_H
#define CRUCIBLE_HUNT_CLASSIC_H

#include "hunt/inquiry.h"

/* Fills in a fresh finding. Noisy values are tested by an SPRT, and others by one run. */
void classic_search(const Inquiry *inquiry, Finding *finding);

#endif

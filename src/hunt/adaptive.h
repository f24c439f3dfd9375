/* The default search of a line whose values are noisy. docs/method.md describes it. */
#ifndef CRUCIBLE_HUNT_ADAPTIVE_H
#define CRUCIBLE_HUNT_ADAPTIVE_H

#include "hunt/inquiry.h"

/* Fills in a fresh finding. */
void adaptive_search(const Inquiry *inquiry, Finding *finding);

#endif

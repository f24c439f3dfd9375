/*
 * A number that is not declared exact is hunted as if it were, for as long as its repeats agree.
 * Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_REPEAT_H
#define CRUCIBLE_HUNT_REPEAT_H

#include "hunt/inquiry.h"

/* Whether some commit's runs lie too far apart for that. `inquiry` is about the whole range. */
bool repeats_disagree(const Inquiry *inquiry);

/* Asks for a run, and returns true, if the ends have not been repeated enough to tell. */
bool repeat_ends(const Inquiry *inquiry, Finding *finding);

/* Takes a verdict back, and asks for a run, if the values that it rests on lack repeats. */
void repeat_verdict(const Inquiry *inquiry, Finding *finding);

#endif

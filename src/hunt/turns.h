/*
 * Checks on runs that directly follow each other. They hold whatever the machine did in the rest of
 * the hunt, and however that was misjudged. Paired runs are turns in themselves.
 * Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_TURNS_H
#define CRUCIBLE_HUNT_TURNS_H

#include "hunt/belief.h"

/* Whether enough turns between the two sides of the gap show its step. */
bool turns_show_step(const Belief *belief, int gap);

/* Whether turns between commits thought good and bad go the wrong way too often for chance. */
bool turns_show_rise(const Belief *belief);

#endif

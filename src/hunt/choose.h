/* Which run would tell most about a noisy line, for what it costs. Private to src/hunt. */
#ifndef CRUCIBLE_HUNT_CHOOSE_H
#define CRUCIBLE_HUNT_CHOOSE_H

#include "hunt/belief.h"

/* A position to run, and if runs are paired the one to run it against. */
typedef struct {
	int position, against;
} Choice;

Choice choose_next(const Belief *belief, const Inquiry *inquiry);

/* The position at which to split a gap, or NO_POSITION if nothing in it can be measured. */
int choose_split(const Belief *belief, const Inquiry *inquiry, int gap);

/* The position of stop `a` or of stop `b`: the one that was run longer ago. */
int choose_in_turn(const Belief *belief, int a, int b);

#endif

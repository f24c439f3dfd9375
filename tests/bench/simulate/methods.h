/* The ways to hunt in a world. Each fills in an outcome whose `named` is empty. */
#ifndef CRUCIBLE_SIMULATE_METHODS_H
#define CRUCIBLE_SIMULATE_METHODS_H

#include "hunt/hunt.h"
#include "stats/elo.h"
#include "world.h"

/* Every method is stopped here, and counted as inconclusive. */
#define MOST_RUNS 4000
#define MOST_GAMES 1000000

/* Node 0 is the newest commit. */
Graph *straight_graph(int commits);

/* Plays them, and tells the hunt. `scores` are by the newer node, then the older. */
void play_pairs(Hunt *hunt, World *world, Score *scores, int node, int against, int pairs);

/* The real hunt module. */
void hunt_adaptively(World *world, Outcome *outcome);
void hunt_classically(World *world, Outcome *outcome);

/* The classic search with the error rates that engine testers are used to. */
void hunt_loosely(World *world, Outcome *outcome);

/* Bisection on the median of ten runs, cut halfway between the ends. */
void bisect_medians(World *world, Outcome *outcome);

/* A model of the procedure of Chromium's Pinpoint, which is told the size of the regression. */
void follow_pinpoint(World *world, Outcome *outcome);

#endif

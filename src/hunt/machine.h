/*
 * What the machine did to the runs: which were disturbed, where its speed jumped, how noisy it was
 * between the jumps, and how fast it drifts. Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_MACHINE_H
#define CRUCIBLE_HUNT_MACHINE_H

#include "hunt/track.h"

typedef struct {
	double noise; /* the deviation of one undisturbed run, as a height */
	double drift; /* the variance that its speed gains in one run, over the noise's */
	int runs;     /* that the counts below are taken from */
	int spikes;
	int jumps; /* lasting ones, within a sitting */
} Machine;

/*
 * A first guess, which needs no heights of the stops. If builds tend to be slow on their first
 * run, all those runs are taken out of the track.
 */
Machine machine_guess(Track *track);

/* The noise of the runs that agree best: right even if most pairs of runs hold a spike. */
double machine_calm_noise(const Track *track);

/* Never let the noise be taken as lower than this. */
double machine_least_noise(const Track *track);

/*
 * Sets every run's `weight` and `jump` to the likeliest account, given the `heights` of the stops,
 * and brings all of `machine` but its noise up to date. Returns the account's log likelihood.
 */
double machine_review(Machine *machine, Track *track, const double *heights);

#endif

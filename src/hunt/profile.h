/*
 * The rise over every gap of a track, with the machine's part taken out and nothing assumed about
 * where the culprits are. It holds all that the runs say about the commits. Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_PROFILE_H
#define CRUCIBLE_HUNT_PROFILE_H

#include "hunt/machine.h"

/* With fewer runs, a stop that stands out from both neighbours is put down to the machine. */
#define RUNS_TO_STAND_OUT 3

typedef struct {
	int gaps;
	double *rises;
	double *covariance; /* of the rises, if the runs' weights are right */
	/* The weighted squares left over, which near `freedom` if the weights are right. */
	double squares, freedom;
	/*
	 * The machine's present speed is known from recent runs. `anchor` is, by gap, the share of
	 * those that lay beyond it, and `surprise` the variance of the next run given all rises.
	 */
	double *anchor;
	double surprise;
	Machine machine;
} Profile;

/* Also sets the `weight` and `jump` of the track's runs. */
void profile_init(Profile *profile, Track *track);
void profile_release(Profile *profile);

/* The rise of the whole line; `*error` gets its standard error. */
double profile_total(const Profile *profile, double *error);

#endif

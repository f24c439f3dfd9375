/* A made-up straight history with planted changes, and a made-up machine to run it on. */
#ifndef CRUCIBLE_SIMULATE_WORLD_H
#define CRUCIBLE_SIMULATE_WORLD_H

#include <glib.h>
#include <stdbool.h>

#include "stats/verdict.h"

#define MOST_STEPS 6

#define GAME_NOISE 243.0

/* Sizes are shares of the value. Fields left at 0 take the default in brackets. */
typedef struct {
	const char *name;
	double steps[MOST_STEPS]; /* at random commits; those that reach the threshold are culprits
				   */
	int commits;              /* [256] */
	double threshold;         /* [0.01] */
	bool automatic;           /* the hunt is given no threshold */
	bool thorough;
	double build_cost; /* in runs [10] */
	double slope;      /* spread evenly over the range */
	double wander;     /* the deviation of every other commit's change */
	bool tied;         /* those changes add up to nothing */
	double noise;      /* the deviation of one run [0.02] */
	bool skewed;       /* the noise is exponential */
	double grain;      /* runs are rounded to multiples of this */
	double spikes;     /* the share of runs that are 10-50% slower */
	bool gross;        /* they are five times that: 50-250% */
	double drift;      /* the deviation of the machine's change in one run */
	double jumps;      /* the chance in each run of a lasting change of up to 20% */
	double bursts;     /* the mean length, in runs, of a load and of the pause after it */
	double cold;       /* the first run of a build is slower by up to this */
	bool engine;       /* a run is a pair of games, and sizes are losses of Elo */
	int most_hunts;    /* of a row that is slow to simulate */
} Scenario;

typedef struct {
	Scenario scenario; /* with the defaults filled in */
	GRand *random;
	double *levels; /* by commit, from 0, the good end */
	bool *culprits, *built;
	double speed, load;
	int builds, runs;
} World;

/* What a method made of a world. */
typedef struct {
	HuntState state;
	GArray *named; /* int: commits */
	double stated; /* the sum of their confidences */
	int decisions;
	double seconds, slowest; /* of processor time, deciding */
} Outcome;

Scenario scenario_with_defaults(const Scenario *scenario);
HuntState scenario_state(const Scenario *scenario);

void world_init(World *world, const Scenario *scenario, guint32 seed);
void world_release(World *world);

/* Builds the commit if need be, and runs it once. */
double world_run(World *world, int commit);

/* Builds the two if need be, and plays two games. Gives the half points of `commit`. */
int world_play(World *world, int commit, int against);

#endif

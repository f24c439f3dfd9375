/*
 * The evidence about one line, laid out for the noisy searches. A stop is a position that has
 * evidence, or an end; gap `g` lies between stops `g` and `g + 1`. Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_TRACK_H
#define CRUCIBLE_HUNT_TRACK_H

#include "hunt/line.h"
#include "hunt/scale.h"

typedef struct {
	int stop;
	int elapsed; /* runs of any commit since the one before */
	double height;
	bool cold;    /* the first of a build */
	bool resumed; /* the first of a sitting */
	/* What machine.h makes of it: */
	double weight; /* 1 / variance; 0 for a disturbed run */
	bool jump;     /* the machine's speed changed just before */
} Run;

/* A measured difference: stop `to` less stop `from`. */
typedef struct {
	int from, to;
	double rise, weight;
	int runs;
} Contrast;

typedef struct {
	int position;
	int runs;
	int counted; /* of those, the ones that machine.h lets say something about the commit */
} Stop;

typedef struct {
	const Line *line;
	Scale scale;
	int gaps, run_count, contrast_count;
	Stop *stops; /* gaps + 1 */
	Run *runs;   /* in order */
	Contrast *contrasts;
	double span;  /* from the lowest height to the highest; never 0 */
	double grain; /* the step to which the heights may have been rounded */
} Track;

void track_init(Track *track, const Line *line, const Evidence *evidence, Direction better);
void track_release(Track *track);

/* The stop that was run last. */
int track_latest(const Track *track);

/* How many positions the gap holds, and its share of the line's prior weight. */
int track_width(const Track *track, int gap);
double track_share(const Track *track, int gap);

#endif

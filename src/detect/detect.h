/*
 * The detector: one series' history in, its moves out. It does no I/O, and takes time in
 * proportion to the history. docs/detection.md gives the method.
 */
#ifndef CRUCIBLE_DETECT_DETECT_H
#define CRUCIBLE_DETECT_DETECT_H

#include "base/limits.h"
#include "stats/criterion.h"

/* How many values on each side of a step are weighed. */
#define DETECT_REACH 64

/* Where a course is cut off from earlier values, this many have too little before them. */
#define DETECT_CONTEXT 40

typedef struct {
	double value;        /* finite */
	double error;        /* its standard error, if its own samples show one; else 0 */
	const char *machine; /* interned; NULL if unknown */
	bool recorded;       /* it lies in the suspect range of a recorded regression */
} Observation;

typedef enum {
	NOISE_POSSIBLE,
	NOISE_UNLIKELY, /* a size: exact, unless it plainly jitters */
	NOISE_NONE,
} Noise;

/* One series along one line of ancestry. */
typedef struct {
	Criterion criterion;
	const Observation *readings; /* oldest first */
	int count;
	Noise noise;
	int context; /* this many at the start only serve to judge the others by */
} Course;

typedef enum {
	DETECT_STEADY,       /* not a threshold's worth */
	DETECT_WITHIN_NOISE, /* it is, but it does not count */
	DETECT_REGRESSION,
	DETECT_SUSPECTED, /* later values will tell */
	DETECT_IMPROVEMENT,
} Detection;

/* Why a move did or did not count. */
typedef enum {
	GROUND_SMALL,
	GROUND_EXACT,
	GROUND_STEADY,  /* the series has next to no noise */
	GROUND_LASTING, /* the new level has held for longer than noise would */
	GROUND_CREEP,   /* small moves add up */
	GROUND_LIMIT,
	GROUND_RECENT,  /* it stands out, but has not held for long enough yet */
	GROUND_NOISE,   /* the level is what it was */
	GROUND_MACHINE, /* another processor accounts for it */
} Ground;

/* Places are indices of readings. */
typedef struct {
	Detection detection;
	Ground ground;
	int baseline, detected; /* the best estimate */
	int after, until;       /* the same, or as much wider as noise makes it */
	double from, to;        /* the levels on either side */
	int held;               /* how many values, up to DETECT_REACH, show the new level */
	double noise;           /* an amount that nine in ten values around it stray by at most */
	int recorded;           /* a reading marked so whose regression is this very move, or -1 */
	int continues; /* one whose regression began the creep that this goes on with, or -1 */
	int parts;     /* how many moves of a threshold's worth it joins; at least 1 */
} Movement;

/*
 * The regressions, improvements and suspected move of a course: Movement, oldest first. A creep is
 * one movement, for as long as it keeps its pace.
 */
GArray *detect(const Course *course);

/* The movement, or part of a creep, that is detected at reading `at`, from 1; or why there is none.
 */
Movement detect_at(const Course *course, int at);

#endif

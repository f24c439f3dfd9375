/*
 * What the evidence about one noisy line comes to: the possible answers and how likely each is.
 * Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_BELIEF_H
#define CRUCIBLE_HUNT_BELIEF_H

#include "hunt/explain.h"
#include "hunt/inquiry.h"

#define MOST_CULPRITS (2 * MOST_TERMS)

/* All explanations that put culprits in the same gaps. */
typedef struct {
	int count;
	int gaps[MOST_CULPRITS]; /* rising */
	double probability;
	const Explanation *likeliest;
	/* By stop, on average: how the next run there would differ from the latest runs. */
	double *forecasts;
} Answer;

typedef struct {
	Track track;
	Profile profile;
	Explainer *explainer;
	Criterion criterion; /* with an automatic or empty threshold worked out */
	double base;         /* the height of the good end; all others here are taken from it */
	double threshold;    /* the smallest rise of the whole line that is hunted */
	double share;        /* of a threshold, from which a change may count */
	double *heights;     /* by stop */
	double *guilt;       /* by gap: the probability that it holds a culprit */
	Term *steps;         /* by gap: its step, if it has one */
	double *thresholds;  /* by gap: the step that makes a culprit */
	double total_error;  /* of the last height */
	GArray *answers;     /* Answer, likeliest first */
} Belief;

/* Both ends need evidence. */
void belief_init(Belief *belief, const Inquiry *inquiry, const Criterion *criterion);
void belief_release(Belief *belief);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Belief, belief_release)

bool answer_blames(const Answer *answer, int gap);

/* The probability that the bad end lies more than `rise` above the good one. */
double belief_in_rise(const Belief *belief, double rise);

/* The size of the steps that are being looked for, as a height. */
double belief_step_size(const Belief *belief);

/* The value that a height stands for. */
double belief_value(const Belief *belief, double height);

/* Whether a size is known well enough for its estimate to decide if it reaches `threshold`. */
bool belief_is_precise(double error, double threshold);

#endif

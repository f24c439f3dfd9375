/*
 * The ways to explain a profile, each with its probability. An explanation is a few terms, each a
 * step in one gap or an even slope, over a wander made by the small changes of all other commits.
 * Private to src/hunt.
 */
#ifndef CRUCIBLE_HUNT_EXPLAIN_H
#define CRUCIBLE_HUNT_EXPLAIN_H

#include "hunt/profile.h"

#define MOST_TERMS 12

typedef struct {
	int gap; /* the number of gaps, for the slope */
	double size, error;
} Term;

typedef struct {
	int count;
	Term terms[MOST_TERMS];
	int wander;
	double score; /* the logarithm of its probability, less a constant */
	/* Set only in the final list: */
	double probability;
	double *heights;    /* by stop, from 0 */
	double total_error; /* of the last height */
} Explanation;

typedef struct Explainer Explainer;

/*
 * `threshold` is a height. Beside the largest step, others that are smaller than the noise are
 * not looked for unless the rules are thorough. The track and the profile must outlive the result.
 */
Explainer *explainer_new(const Track *track, const Profile *profile, double threshold,
			 const HuntRules *rules);
void explainer_free(Explainer *explainer);

/* Explanation, likeliest first; never empty. Borrowed. */
const GArray *explainer_list(const Explainer *explainer);

/* The step that `gap` would hold if the explanation were given one more there. */
Term explainer_try(const Explainer *explainer, const Explanation *explanation, int gap);

#endif

#include "hunt/explain.h"

#include <string.h>

#include "base/containers.h"
#include "stats/estimate.h"
#include "stats/matrix.h"
#include "stats/sequential.h"

/* Prior weights, beside 1 for a single wrong-way step anywhere. */
#define NO_TERM_PRIOR 0.3
#define FURTHER_TERM_PRIOR 0.15
#define SLOPE_PRIOR 0.04
#define IMPROVEMENT_PRIOR 0.25

/* Sizes are even in their logarithm, over so many factors of e, from this share of a threshold. */
#define SIZE_RANGE 4.5
#define SMALLEST_SIZE 0.9

/* A smaller step still counts, at this weight, once it stands this many errors from 0. */
#define SMALL_STEP_PRIOR 0.05
#define PLAIN 3.0

/* No one commit's wander has a deviation above this share of the threshold. */
#define WANDER_PER_COMMIT 0.25

/* On a shorter line a slope is no different from a few steps. */
#define SHORTEST_SLOPE 8

/* Nor is one that rises by this share of a threshold in every commit: it is a last resort. */
#define STEEP 0.5
#define STEEP_PRIOR 1e-6

/* The search extends this many sets of terms, if they score within reach of the best. */
#define BEAM 8
#define BEAM_REACH 6.0

/* A rise and a fall may help only together, so it goes two terms past the best, narrowly. */
#define LOOKAHEAD 2
#define LOOKAHEAD_BEAM 3

/* The final list is cut at this length, and this far below the best score. */
#define MOST_KEPT 150
#define KEEP_REACH 10.0

/* The deviation of the wander over the whole line, in thresholds. */
static const struct {
	double size, prior;
	double paired_size; /* nearly every change to an engine moves its strength a little */
} wanders[] = { { 0.2, 1, 0.5 }, { 2, 0.02, 2 } };

#define WANDERS ((int)G_N_ELEMENTS(wanders))

/* The normal equations of all terms, once one size of wander is integrated out. */
typedef struct {
	double variance;  /* of the wander over the whole line */
	double *products; /* by pair of terms */
	double *pulls;    /* by term */
	double squares, score;
} Background;

struct Explainer {
	const Track *track;
	const Profile *profile;
	int gaps;
	double threshold;
	const HuntRules *rules;
	double *shares, *log_priors; /* by term */
	Background backgrounds[WANDERS];
	double best;
	GArray *list;
	double *heights;
};

/* Gives the matrix of the gaps a last row and column for the slope. */
static void add_slope(const Explainer *explainer, Background *background, const double *inverse)
{
	int gaps = explainer->gaps, width = gaps + 1;
	double *slope = &background->products[gaps * width];
	matrix_apply(inverse, gaps, explainer->shares, slope);
	slope[gaps] = vector_dot(slope, explainer->shares, gaps);
	for (int gap = 0; gap < gaps; gap++) {
		memcpy(&background->products[gap * width], &inverse[gap * gaps],
		       gaps * sizeof *inverse);
		background->products[gap * width + gaps] = slope[gap];
	}
	background->pulls[gaps] = vector_dot(background->pulls, explainer->shares, gaps);
}

static Background background_new(const Explainer *explainer, int wander)
{
	const Profile *profile = explainer->profile;
	int gaps = explainer->gaps;
	double size =
		fmin(explainer->rules->paired ? wanders[wander].paired_size : wanders[wander].size,
		     WANDER_PER_COMMIT * sqrt(explainer->track->line->last));
	Background background = { .variance = pow(size * explainer->threshold, 2),
				  .products = g_new(double, (gaps + 1) * (gaps + 1)),
				  .pulls = g_new(double, gaps + 1) };
	g_autofree double *matrix = g_memdup2(profile->covariance, gaps * gaps * sizeof *matrix);
	for (int gap = 0; gap < gaps; gap++)
		matrix[gap * gaps + gap] += background.variance * explainer->shares[gap];
	background.score = log(wanders[wander].prior) - matrix_invert(matrix, gaps) / 2;
	matrix_apply(matrix, gaps, profile->rises, background.pulls);
	background.squares = profile->squares + vector_dot(background.pulls, profile->rises, gaps);
	add_slope(explainer, &background, matrix);
	return background;
}

/*
 * Sets the sizes and errors by least squares, and their `covariance`. Returns the log likelihood,
 * with the sizes and the scale of the noise integrated out.
 */
static double fit(const Explainer *explainer, Explanation *explanation, double *covariance)
{
	const Background *background = &explainer->backgrounds[explanation->wander];
	Term *terms = explanation->terms;
	int count = explanation->count;
	double pulls[MOST_TERMS], squares = background->squares;
	for (int i = 0; i < count; i++) {
		pulls[i] = background->pulls[terms[i].gap];
		for (int j = 0; j < count; j++)
			covariance[i * count + j] =
				background->products[terms[i].gap * (explainer->gaps + 1) +
						     terms[j].gap];
	}
	double volume = matrix_invert(covariance, count);
	for (int i = 0; i < count; i++) {
		terms[i].size = vector_dot(&covariance[i * count], pulls, count);
		squares -= terms[i].size * pulls[i];
	}
	squares = MAX(squares, explainer->profile->squares);
	double freedom = MAX(explainer->profile->freedom, count + 1.0);
	double misfit = squares / (freedom - count);
	for (int i = 0; i < count * count; i++)
		covariance[i] *= misfit;
	for (int i = 0; i < count; i++)
		terms[i].error = sqrt(fabs(covariance[i * count + i]));
	return background->score - (volume + (freedom - count) * log(squares) -
				    count * log(4 * G_PI / (2 * freedom - count - 1))) /
					   2;
}

static double smallest_size(const Explainer *explainer, const Explanation *explanation, int which)
{
	double smallest = SMALLEST_SIZE * explainer->threshold, largest = 0;
	for (int i = 0; i < explanation->count; i++)
		largest = MAX(largest, fabs(explanation->terms[i].size));
	if (explainer->rules->thorough || fabs(explanation->terms[which].size) == largest)
		return smallest;
	/* One paired run is far noisier than any step. */
	double noise = explainer->rules->paired ? largest / 2 : explainer->profile->machine.noise;
	return MAX(smallest, MIN(noise, largest));
}

/* The prior density of sizes, blurred by the term's error. */
static double size_density(const Term *term, double smallest)
{
	double size = fabs(term->size), error = term->error;
	double near = term->size > 0 ? 1 : IMPROVEMENT_PRIOR, mass;
	if (size - smallest > PLAIN * error)
		mass = near;
	else if (size > PLAIN * error)
		mass = near * MAX(normal_below((size - smallest) / error), SMALL_STEP_PRIOR);
	else
		mass = near * normal_below((size - smallest) / error) +
		       (1 + IMPROVEMENT_PRIOR - near) * normal_below((-size - smallest) / error);
	return mass / (SIZE_RANGE * sqrt(size * size + error * error + smallest * smallest));
}

static void score(const Explainer *explainer, Explanation *explanation)
{
	double covariance[MOST_TERMS * MOST_TERMS];
	double prior = explanation->count ? 1 / FURTHER_TERM_PRIOR : NO_TERM_PRIOR;
	explanation->score = fit(explainer, explanation, covariance);
	for (int i = 0; i < explanation->count; i++) {
		const Term *term = &explanation->terms[i];
		explanation->score += explainer->log_priors[term->gap];
		if (term->gap == explainer->gaps &&
		    fabs(term->size) > STEEP * explainer->threshold * explainer->track->line->last)
			prior *= STEEP_PRIOR;
		prior *= (i + 1) * FURTHER_TERM_PRIOR *
			 size_density(term, smallest_size(explainer, explanation, i));
	}
	explanation->score += log(MAX(prior, DBL_MIN));
}

/* Lists the terms over every size of wander. Returns the best score. */
static double consider(Explainer *explainer, Explanation *explanation)
{
	double best = -INFINITY;
	for (explanation->wander = 0; explanation->wander < WANDERS; explanation->wander++) {
		score(explainer, explanation);
		best = fmax(best, explanation->score);
		if (explanation->score > explainer->best - KEEP_REACH || !explainer->list->len)
			g_array_append_val(explainer->list, *explanation);
	}
	explainer->best = fmax(explainer->best, best);
	return best;
}

typedef struct {
	Explanation sets[BEAM]; /* best first */
	int count;
} Beam;

static void offer(Beam *beam, const Explanation *set)
{
	int at = beam->count;
	for (; at > 0 && beam->sets[at - 1].score < set->score; at--)
		if (at < BEAM)
			beam->sets[at] = beam->sets[at - 1];
	if (at < BEAM)
		beam->sets[at] = *set;
	beam->count = MIN(beam->count + 1, BEAM);
}

static bool holds(const Explanation *set, int gap)
{
	for (int i = 0; i < set->count; i++)
		if (set->terms[i].gap == gap)
			return true;
	return false;
}

/* Whether a set earlier in the beam extends to the same terms. */
static bool seen_before(const Beam *beam, int rank, const Explanation *extended)
{
	for (const Explanation *set = beam->sets; set < beam->sets + rank; set++) {
		int shared = 0;
		while (shared < set->count && holds(extended, set->terms[shared].gap))
			shared++;
		if (shared == set->count)
			return true;
	}
	return false;
}

static Beam extend(Explainer *explainer, const Beam *beam)
{
	Beam next = { .count = 0 };
	int terms = explainer->gaps + (explainer->track->line->last >= SHORTEST_SLOPE);
	for (int rank = 0; rank < beam->count; rank++) {
		const Explanation *set = &beam->sets[rank];
		if (set->score < beam->sets[0].score - BEAM_REACH || set->count == explainer->gaps)
			break;
		Explanation extended = *set;
		extended.count++;
		for (int gap = 0; gap < terms; gap++) {
			extended.terms[set->count].gap = gap;
			if (holds(set, gap) || seen_before(beam, rank, &extended))
				continue;
			extended.score = consider(explainer, &extended);
			offer(&next, &extended);
		}
	}
	return next;
}

static void search(Explainer *explainer)
{
	Beam beam = { .count = 1 };
	beam.sets[0].score = consider(explainer, beam.sets);
	for (int count = 1, best_count = 0; count <= MIN(MOST_TERMS, best_count + LOOKAHEAD);
	     count++) {
		beam = extend(explainer, &beam);
		if (beam.count && beam.sets[0].score >= explainer->best)
			best_count = count;
		else
			beam.count = MIN(beam.count, LOOKAHEAD_BEAM);
	}
}

/* A term that the runs barely show is taken at the size it would have if it were real. */
static void expect_sizes(const Explainer *explainer, Explanation *explanation,
			 const double *covariance)
{
	int count = explanation->count;
	for (int i = 0; i < count; i++) {
		const Term *term = &explanation->terms[i];
		if (fabs(term->size) > PLAIN * term->error)
			continue;
		double smallest = smallest_size(explainer, explanation, i);
		bool worse =
			normal_below((term->size - smallest) / term->error) >=
			IMPROVEMENT_PRIOR * normal_below((-term->size - smallest) / term->error);
		double short_by = (smallest - (worse ? term->size : -term->size)) / term->error;
		/* Close to the mean of a normal variable that is known to exceed `short_by`. */
		double excess = (short_by + sqrt(short_by * short_by + 2)) / 2;
		double shift = (worse ? excess : -excess) / term->error;
		for (int j = 0; j < count; j++)
			explanation->terms[j].size += shift * covariance[i * count + j];
	}
}

/* The terms' own rises, and the wander that is likeliest given what they leave over. */
static void trace_heights(const Explainer *explainer, Explanation *explanation)
{
	const Background *background = &explainer->backgrounds[explanation->wander];
	int gaps = explainer->gaps;
	explanation->heights[0] = 0;
	for (int gap = 0; gap < gaps; gap++) {
		double rise = 0, left = background->pulls[gap], share = explainer->shares[gap];
		for (int i = 0; i < explanation->count; i++) {
			const Term *term = &explanation->terms[i];
			rise += term->size * (term->gap == gaps ? share : term->gap == gap);
			left -= term->size * background->products[gap * (gaps + 1) + term->gap];
		}
		explanation->heights[gap + 1] =
			explanation->heights[gap] + rise + background->variance * share * left;
	}
}

/* The wander is spread over the gaps as the slope is, so the slope's products serve for it. */
static double total_error(const Explainer *explainer, const Explanation *explanation,
			  const double *covariance)
{
	const Background *background = &explainer->backgrounds[explanation->wander];
	g_assert(background->products);
	const double *slope = &background->products[explainer->gaps * (explainer->gaps + 1)];
	double wander = background->variance, own[MOST_TERMS], spread[MOST_TERMS];
	for (int i = 0; i < explanation->count; i++)
		own[i] = 1 - wander * slope[explanation->terms[i].gap];
	matrix_apply(covariance, explanation->count, own, spread);
	double variance = vector_dot(own, spread, explanation->count) +
			  wander * (1 - wander * slope[explainer->gaps]);
	return sqrt(fmax(variance, DBL_EPSILON * wander));
}

/* A step and the wander of its own gap are one change, known better than either. */
static void absorb_wander(const Explainer *explainer, const Explanation *explanation, Term *term)
{
	const Profile *profile = explainer->profile;
	double wander = explainer->backgrounds[explanation->wander].variance *
			explainer->shares[term->gap] * profile->squares / profile->freedom;
	double variance = term->error * term->error;
	term->error = sqrt(fmax(variance - wander, variance * FLT_EPSILON));
}

static void complete(const Explainer *explainer, Explanation *explanation)
{
	double covariance[MOST_TERMS * MOST_TERMS];
	fit(explainer, explanation, covariance);
	expect_sizes(explainer, explanation, covariance);
	trace_heights(explainer, explanation);
	explanation->total_error = total_error(explainer, explanation, covariance);
	for (int i = 0; i < explanation->count; i++)
		if (explanation->terms[i].gap < explainer->gaps)
			absorb_wander(explainer, explanation, &explanation->terms[i]);
}

static int likeliest_first(const void *a, const void *b)
{
	return compare_doubles(&((const Explanation *)b)->score, &((const Explanation *)a)->score);
}

static void keep_likeliest(Explainer *explainer)
{
	GArray *list = explainer->list;
	g_array_sort(list, likeliest_first);
	Explanation *sorted = array_data(Explanation, list);
	int kept = 1, width = explainer->gaps + 1;
	while (kept < MIN((int)list->len, MOST_KEPT) &&
	       sorted[kept].score > explainer->best - KEEP_REACH)
		kept++;
	g_array_set_size(list, kept);
	explainer->heights = g_new(double, (gsize)kept *width);
	double total = 0;
	for (int i = 0; i < kept; i++) {
		total += sorted[i].probability = exp(sorted[i].score - explainer->best);
		sorted[i].heights = &explainer->heights[i * width];
		complete(explainer, &sorted[i]);
	}
	for (int i = 0; i < kept; i++)
		sorted[i].probability /= total;
}

Explainer *explainer_new(const Track *track, const Profile *profile, double threshold,
			 const HuntRules *rules)
{
	int gaps = track->gaps;
	Explainer *explainer = g_new(Explainer, 1);
	*explainer = (Explainer){ .track = track,
				  .profile = profile,
				  .gaps = gaps,
				  .threshold = threshold,
				  .rules = rules,
				  .shares = g_new(double, gaps),
				  .log_priors = g_new(double, gaps + 1),
				  .best = -INFINITY,
				  .list = array_new(Explanation) };
	for (int gap = 0; gap < gaps; gap++) {
		explainer->shares[gap] = track_share(track, gap);
		explainer->log_priors[gap] = log(explainer->shares[gap]);
	}
	explainer->log_priors[gaps] = log(SLOPE_PRIOR);
	for (int wander = 0; wander < WANDERS; wander++)
		explainer->backgrounds[wander] = background_new(explainer, wander);
	search(explainer);
	keep_likeliest(explainer);
	return explainer;
}

void explainer_free(Explainer *explainer)
{
	for (int wander = 0; wander < WANDERS; wander++) {
		g_free(explainer->backgrounds[wander].products);
		g_free(explainer->backgrounds[wander].pulls);
	}
	g_free(explainer->shares);
	g_free(explainer->log_priors);
	g_array_unref(explainer->list);
	g_free(explainer->heights);
	g_free(explainer);
}

const GArray *explainer_list(const Explainer *explainer)
{
	return explainer->list;
}

Term explainer_try(const Explainer *explainer, const Explanation *explanation, int gap)
{
	double covariance[MOST_TERMS * MOST_TERMS];
	Explanation extended = *explanation;
	int at = 0;
	while (at < MIN(extended.count, MOST_TERMS - 1) && extended.terms[at].gap != gap)
		at++;
	extended.count = MAX(extended.count, at + 1);
	extended.terms[at].gap = gap;
	fit(explainer, &extended, covariance);
	absorb_wander(explainer, &extended, &extended.terms[at]);
	return extended.terms[at];
}

#include "hunt/belief.h"

#include <string.h>

#include "base/containers.h"
#include "stats/estimate.h"
#include "stats/matrix.h"
#include "stats/sequential.h"

/* An error of this share of the threshold is as small as is worth paying for. */
#define PRECISE 0.15

double belief_value(const Belief *belief, double height)
{
	return scale_value(&belief->track.scale, belief->base + height);
}

bool belief_is_precise(double error, double threshold)
{
	return error < PRECISE * threshold;
}

static double smallest_rise(const Belief *belief)
{
	double level = belief->track.scale.logarithmic ? 1 : belief_value(belief, 0);
	double noise = fmax(belief->profile.machine.noise, machine_least_noise(&belief->track));
	return smallest_real_change(noise, level);
}

/* The rise from `height` that makes a culprit. */
static double threshold_at(const Belief *belief, double height)
{
	const Scale *scale = &belief->track.scale;
	double rise = scale_threshold(scale, &belief->criterion, belief->base + height);
	double room = scale_headroom(scale, &belief->criterion, belief->base + height);
	return isnan(room) ? rise : fmin(rise, fmax(room, smallest_rise(belief)));
}

bool answer_blames(const Answer *answer, int gap)
{
	for (int i = 0; i < answer->count; i++)
		if (answer->gaps[i] == gap)
			return true;
	return false;
}

double belief_in_rise(const Belief *belief, double rise)
{
	double probability = 0;
	array_each (Explanation, each, explainer_list(belief->explainer))
		probability += each->probability *
			       normal_below((each->heights[belief->track.gaps] - rise) /
					    each->total_error);
	return probability;
}

/* Values are given as the machine usually reads them. */
static double find_base(const Track *track, const double *heights)
{
	g_autofree double *offsets = g_new(double, track->run_count);
	int count = 0;
	for (const Run *run = track->runs; run < track->runs + track->run_count; run++)
		if (run->weight > 0)
			offsets[count++] = run->height - heights[run->stop];
	return count ? estimate(AGGREGATE_MEDIAN, offsets, count) : 0;
}

/* A threshold of nothing, or of a share of the whole change, stops at what the noise allows. */
static void settle_threshold(Belief *belief, bool automatic)
{
	const Track *track = &belief->track;
	g_autofree double *heights = g_new0(double, track->gaps + 1);
	for (int gap = 0; gap < track->gaps; gap++)
		heights[gap + 1] = heights[gap] + belief->profile.rises[gap];
	belief->base = find_base(track, heights);
	double good = belief_value(belief, 0), smallest = smallest_rise(belief);
	if (automatic || criterion_amount(&belief->criterion, good) <= 0) {
		double change = fabs(belief_value(belief, heights[track->gaps]) - good);
		belief->criterion.relative = false;
		belief->criterion.threshold = fmax(fabs(belief_value(belief, smallest) - good),
						   automatic ? AUTOMATIC_SHARE * change : 0);
		belief->threshold = smallest;
	} else {
		belief->threshold = threshold_at(belief, 0);
	}
}

/* Averages the heights, and each gap's step over the explanations that have one there. */
static void average(Belief *belief)
{
	int gaps = belief->track.gaps;
	g_autofree double *weights = g_new0(double, gaps);
	array_each (Explanation, each, explainer_list(belief->explainer)) {
		for (int stop = 0; stop <= gaps; stop++)
			belief->heights[stop] += each->probability * each->heights[stop];
		for (const Term *term = each->terms; term < each->terms + each->count; term++) {
			if (term->gap == gaps || term->size <= 0)
				continue;
			Term *sum = &belief->steps[term->gap];
			weights[term->gap] += each->probability;
			sum->size += each->probability * term->size;
			sum->error += each->probability *
				      (term->error * term->error + term->size * term->size);
		}
	}
	for (int gap = 0; gap < gaps; gap++) {
		Term *step = &belief->steps[gap];
		double weight = fmax(weights[gap], DBL_MIN), size = step->size / weight;
		*step = (Term){ gap, size, sqrt(fmax(step->error / weight - size * size, 0)) };
	}
}

/*
 * A step counts until it is shown to be under the threshold. That is decided once for the gap:
 * one close to the threshold would otherwise split the explanations for ever.
 */
static bool may_be_culprit(const Belief *belief, const Term *term)
{
	if (term->gap == belief->track.gaps || term->size <= 0)
		return false;
	const Term *step = &belief->steps[term->gap];
	double threshold = belief->thresholds[term->gap];
	double doubt = belief_is_precise(step->error, threshold) ? 0 : MARGIN_ERRORS * step->error;
	return step->size + doubt >= threshold;
}

static Answer *answer_of(Belief *belief, const Explanation *explanation)
{
	Answer answer = { .likeliest = explanation };
	for (int i = 0; i < explanation->count; i++) {
		if (!may_be_culprit(belief, &explanation->terms[i]))
			continue;
		int at = answer.count++;
		for (; at > 0 && answer.gaps[at - 1] > explanation->terms[i].gap; at--)
			answer.gaps[at] = answer.gaps[at - 1];
		answer.gaps[at] = explanation->terms[i].gap;
	}
	array_each (Answer, known, belief->answers)
		if (known->count == answer.count &&
		    !memcmp(known->gaps, answer.gaps, answer.count * sizeof *answer.gaps))
			return known;
	answer.forecasts = g_new0(double, belief->track.gaps + 1);
	g_array_append_val(belief->answers, answer);
	return &array_data(Answer, belief->answers)[belief->answers->len - 1];
}

static void weigh_in(Belief *belief, const Explanation *explanation)
{
	int gaps = belief->track.gaps;
	const double *heights = explanation->heights, *anchor = belief->profile.anchor;
	double weight = explanation->probability;
	double latest = vector_dot(anchor, heights + 1, gaps) - vector_dot(anchor, heights, gaps);
	Answer *answer = answer_of(belief, explanation);
	answer->probability += weight;
	for (int stop = 0; stop <= gaps; stop++)
		answer->forecasts[stop] += weight * (heights[stop] - latest);
	for (int i = 0; i < answer->count; i++)
		belief->guilt[answer->gaps[i]] += weight;
}

static int likeliest_first(const void *a, const void *b)
{
	double x = ((const Answer *)a)->probability, y = ((const Answer *)b)->probability;
	return (x < y) - (x > y);
}

static void gather_answers(Belief *belief)
{
	int gaps = belief->track.gaps;
	const GArray *explanations = explainer_list(belief->explainer);
	array_each (Explanation, each, explanations)
		weigh_in(belief, each);
	array_each (Answer, answer, belief->answers)
		for (int stop = 0; stop <= gaps; stop++)
			answer->forecasts[stop] /= answer->probability;
	g_array_sort(belief->answers, likeliest_first);
	double variance = 0;
	array_each (Explanation, each, explanations) {
		double off = each->heights[gaps] - belief->heights[gaps];
		variance += each->probability * (off * off + each->total_error * each->total_error);
	}
	belief->total_error = sqrt(variance);
}

void belief_init(Belief *belief, const Inquiry *inquiry, const Criterion *criterion)
{
	*belief = (Belief){ .criterion = *criterion, .answers = array_new(Answer) };
	track_init(&belief->track, inquiry->line, inquiry->evidence, criterion->better);
	profile_init(&belief->profile, &belief->track);
	settle_threshold(belief, inquiry->automatic);
	belief->explainer = explainer_new(&belief->track, &belief->profile, threshold_at(belief, 0),
					  inquiry->rules->thorough);
	belief->heights = g_new0(double, belief->track.gaps + 1);
	belief->guilt = g_new0(double, belief->track.gaps);
	belief->steps = g_new0(Term, belief->track.gaps);
	belief->thresholds = g_new(double, belief->track.gaps);
	average(belief);
	for (int gap = 0; gap < belief->track.gaps; gap++)
		belief->thresholds[gap] = threshold_at(belief, belief->heights[gap]);
	gather_answers(belief);
}

void belief_release(Belief *belief)
{
	array_each (Answer, answer, belief->answers)
		g_free(answer->forecasts);
	g_array_unref(belief->answers);
	g_free(belief->heights);
	g_free(belief->guilt);
	g_free(belief->steps);
	g_free(belief->thresholds);
	explainer_free(belief->explainer);
	profile_release(&belief->profile);
	track_release(&belief->track);
}

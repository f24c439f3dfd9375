#include "hunt/belief.h"

#include <string.h>

#include "base/containers.h"
#include "stats/estimate.h"
#include "stats/matrix.h"
#include "stats/sequential.h"

/* An error of this share of the threshold is as small as is worth paying for. */
#define PRECISE 0.15

/* As a share of the threshold. */
#define LARGE_RISE 0.75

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
	double noise = fmax(belief->profile.machine.noise, machine_least_noise(&belief->track));
	return scale_smallest(&belief->track.scale, noise, belief_value(belief, 0));
}

/* The rise from `height` that makes a culprit. */
static double threshold_at(const Belief *belief, double height)
{
	const Scale *scale = &belief->track.scale;
	double rise = scale_threshold(scale, &belief->criterion, belief->base + height);
	return scale_within_limit(scale, &belief->criterion, belief->base + height, rise,
				  smallest_rise(belief));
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

double belief_step_size(const Belief *belief)
{
	int count = array_data(Answer, belief->answers)->count;
	return fmax(belief->heights[belief->track.gaps] / MAX(count, 1), belief->threshold);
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
		criterion_set_amount(&belief->criterion,
				     fmax(fabs(belief_value(belief, smallest) - good),
					  automatic ? AUTOMATIC_SHARE * change : 0));
		belief->threshold = smallest;
	} else {
		belief->threshold = threshold_at(belief, 0);
	}
}

static void average_heights(Belief *belief)
{
	array_each (Explanation, each, explainer_list(belief->explainer))
		for (int stop = 0; stop <= belief->track.gaps; stop++)
			belief->heights[stop] += each->probability * each->heights[stop];
	for (int gap = 0; gap < belief->track.gaps; gap++)
		belief->thresholds[gap] =
			belief->share * threshold_at(belief, belief->heights[gap]);
}

/*
 * The wrong-way step that an explanation puts in a gap; its size is 0 if there is none. A large
 * rise in a single commit is one, even if it goes by the name of slope or wander.
 */
static Term step_in(const Belief *belief, const Explanation *explanation, int gap)
{
	const Profile *profile = &belief->profile;
	for (int i = 0; i < explanation->count; i++)
		if (explanation->terms[i].gap == gap)
			return explanation->terms[i].size > 0 ? explanation->terms[i]
							      : (Term){ gap };
	double rise = explanation->heights[gap + 1] - explanation->heights[gap];
	if (rise < LARGE_RISE * belief->thresholds[gap] || track_width(&belief->track, gap) > 1)
		return (Term){ gap };
	return (Term){ gap, rise, sqrt(profile->covariance[gap * profile->gaps + gap]) };
}

static Term average_step(const Belief *belief, int gap)
{
	double weight = DBL_MIN, sum = 0, squares = 0;
	array_each (Explanation, each, explainer_list(belief->explainer)) {
		Term step = step_in(belief, each, gap);
		if (step.size <= 0)
			continue;
		weight += each->probability;
		sum += each->probability * step.size;
		squares += each->probability * (step.error * step.error + step.size * step.size);
	}
	double size = sum / weight;
	return (Term){ gap, size, sqrt(fmax(squares / weight - size * size, 0)) };
}

/*
 * A step counts until it is shown to be under the threshold. That is decided once for the gap:
 * one close to the threshold would otherwise split the explanations for ever.
 */
static bool is_cleared(const Belief *belief, int gap)
{
	const Term *step = &belief->steps[gap];
	double threshold = belief->thresholds[gap];
	double doubt = belief_is_precise(step->error, threshold) ? 0 : MARGIN_ERRORS * step->error;
	return step->size + doubt < threshold;
}

static Answer *answer_of(Belief *belief, const Explanation *explanation)
{
	Answer answer = { .likeliest = explanation };
	for (int gap = 0; gap < belief->track.gaps && answer.count < MOST_CULPRITS; gap++)
		if (step_in(belief, explanation, gap).size > 0 && !is_cleared(belief, gap))
			answer.gaps[answer.count++] = gap;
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
	return compare_doubles(&((const Answer *)b)->probability,
			       &((const Answer *)a)->probability);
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
	*belief = (Belief){ .criterion = *criterion,
			    .share = inquiry->rules->paired ? PAIRED_SHARE : 1,
			    .answers = array_new(Answer) };
	track_init(&belief->track, inquiry->line, inquiry->evidence, criterion->better);
	profile_init(&belief->profile, &belief->track);
	settle_threshold(belief, inquiry->automatic);
	belief->explainer = explainer_new(&belief->track, &belief->profile, threshold_at(belief, 0),
					  inquiry->rules);
	belief->heights = g_new0(double, belief->track.gaps + 1);
	belief->guilt = g_new0(double, belief->track.gaps);
	belief->steps = g_new0(Term, belief->track.gaps);
	belief->thresholds = g_new(double, belief->track.gaps);
	average_heights(belief);
	for (int gap = 0; gap < belief->track.gaps; gap++)
		belief->steps[gap] = average_step(belief, gap);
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

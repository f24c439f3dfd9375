#include "hunt/turns.h"

#include "stats/estimate.h"
#include "stats/sequential.h"

/* Turns from a culprit to its parent or back that must show its step, and if the machine jumps. */
#define TURNS 3
#define TURNS_IF_JUMPY 8

/* Paired runs of the two must show it by so many errors: strength need not be transitive. */
#define PAIRED_ERRORS 1.5

/* The lead of wrong-way turns that chance does not give, over the root of their number. */
#define SURE_LEAD 3.7

static bool pairs_show_step(const Belief *belief, int gap)
{
	const Track *track = &belief->track;
	for (const Contrast *each = track->contrasts;
	     each < track->contrasts + track->contrast_count; each++)
		if (MIN(each->from, each->to) == gap && MAX(each->from, each->to) == gap + 1)
			return each->rise * (each->to - each->from) * sqrt(each->weight) >
			       PAIRED_ERRORS;
	return false;
}

bool turns_show_step(const Belief *belief, int gap)
{
	const Track *track = &belief->track;
	if (track->contrast_count)
		return pairs_show_step(belief, gap);
	g_autofree double *rises = g_new(double, track->run_count);
	int count = 0;
	for (int i = 1; i < track->run_count; i++) {
		const Run *run = &track->runs[i], *before = run - 1;
		bool turn = MIN(run->stop, before->stop) == gap &&
			    MAX(run->stop, before->stop) == gap + 1;
		if (turn && !run->jump && run->weight > 0 && before->weight > 0)
			rises[count++] =
				(run->height - before->height) * (run->stop - before->stop);
	}
	if (count < (belief->profile.machine.jumps ? TURNS_IF_JUMPY : TURNS))
		return false;
	/* Rounding can leave most turns level, and a disturbance can spoil the mean. */
	return fmax(estimate(AGGREGATE_MEDIAN, rises, count),
		    estimate(AGGREGATE_MEAN, rises, count)) > REAL_SHARE * belief->steps[gap].size;
}

bool turns_show_rise(const Belief *belief)
{
	const Track *track = &belief->track;
	double half = belief->heights[track->gaps] / 2;
	int lead = 0, count = 0;
	for (int i = 1; i < track->run_count; i++) {
		const Run *run = &track->runs[i], *before = run - 1;
		double expected = belief->heights[run->stop] - belief->heights[before->stop];
		if (fabs(expected) > half && run->height != before->height) {
			lead += (run->height > before->height) == (run->stop > before->stop) ? 1
											     : -1;
			count++;
		}
	}
	return track->contrast_count || lead > SURE_LEAD * sqrt(count);
}

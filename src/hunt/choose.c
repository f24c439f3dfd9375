#include "hunt/choose.h"

#include "base/containers.h"
#include "hunt/split.h"

/*
 * What a first run tells is divided by LEAST_AVERSION + BUILD_AVERSION log(1 + a build's cost in
 * runs). Most builds are needed sooner or later, so their full cost would overcharge.
 */
#define LEAST_AVERSION 1.35
#define BUILD_AVERSION 0.15

/* To split a gap that is less likely than this to hold a culprit, it must tell far more. */
#define WORTH_A_BUILD 0.3
#define FAR_MORE 8.0

/* Runs of one commit in a row, on a machine that has never jumped. One otherwise. */
#define LONGEST_STREAK 4

/* Answers further down the list do not sway the choice. */
#define MOST_ANSWERS 32

typedef struct {
	double probability, forecast;
} Outcome;

/* Roughly the information in one run: no outcome gives more than it takes to be sure of it. */
static double information(const Outcome *outcomes, int count, double surprise)
{
	double total = 0, mean = 0, gain = 0;
	for (int i = 0; i < count; i++) {
		total += outcomes[i].probability;
		mean += outcomes[i].probability * outcomes[i].forecast;
	}
	mean /= total;
	for (int i = 0; i < count; i++) {
		double off = outcomes[i].forecast - mean, signal = off * off / (2 * surprise);
		double most = DBL_EPSILON - log(MIN(outcomes[i].probability, 1));
		gain += outcomes[i].probability * signal * most / (signal + most);
	}
	return gain;
}

/* What a run would tell at stop `from`, or halfway to `to` if that is the next stop. */
static double information_at(const Belief *belief, int from, int to)
{
	Outcome outcomes[2 * MOST_ANSWERS];
	int count = 0;
	for (int i = 0; i < MIN((int)belief->answers->len, MOST_ANSWERS); i++) {
		const Answer *answer = &array_data(Answer, belief->answers)[i];
		double before = answer->forecasts[from], after = answer->forecasts[to];
		if (from != to && answer_blames(answer, from)) {
			outcomes[count++] = (Outcome){ answer->probability / 2, before };
			outcomes[count++] = (Outcome){ answer->probability / 2, after };
		} else {
			outcomes[count++] = (Outcome){ answer->probability, (before + after) / 2 };
		}
	}
	return information(outcomes, count, belief->profile.surprise);
}

/* A change of speed that comes and goes with one commit's runs would pass for that commit's. */
static bool needs_a_break(const Belief *belief, int stop)
{
	const Track *track = &belief->track;
	int streak = 0;
	while (streak < track->run_count && track->runs[track->run_count - 1 - streak].stop == stop)
		streak++;
	return streak >= (belief->profile.machine.jumps ? 1 : LONGEST_STREAK);
}

int choose_split(const Belief *belief, const Inquiry *inquiry, int gap)
{
	const Stop *stops = belief->track.stops;
	return split_between(inquiry->line, inquiry->evidence, stops[gap].position,
			     stops[gap + 1].position);
}

int choose_in_turn(const Belief *belief, int a, int b)
{
	const Track *track = &belief->track;
	for (int i = track->run_count - 1; i >= 0; i--)
		if (track->runs[i].stop == a || track->runs[i].stop == b)
			return track->stops[a + b - track->runs[i].stop].position;
	return track->stops[track_latest(track) == b ? a : b].position;
}

int choose_next(const Belief *belief, const Inquiry *inquiry)
{
	const Track *track = &belief->track;
	double unbuilt = 1 / (LEAST_AVERSION + BUILD_AVERSION * log1p(inquiry->build_cost)),
	       best = -1;
	int next = track->line->last;
	for (int stop = 0; stop <= track->gaps; stop++) {
		int position = track->stops[stop].position;
		bool built = inquiry->evidence->nodes[track->line->nodes[position]].built;
		double worth = information_at(belief, stop, stop) * (built ? 1 : unbuilt);
		if (worth > best && !needs_a_break(belief, stop)) {
			best = worth;
			next = position;
		}
	}

	for (int gap = 0; gap < track->gaps; gap++) {
		if (belief->guilt[gap] <= 0 || track_width(track, gap) == 1)
			continue;
		double worth = information_at(belief, gap, gap + 1) * unbuilt;
		if (belief->guilt[gap] < WORTH_A_BUILD)
			worth /= FAR_MORE;
		int position = worth > best ? choose_split(belief, inquiry, gap) : NO_POSITION;
		if (position != NO_POSITION) {
			best = worth;
			next = position;
		}
	}
	return next;
}

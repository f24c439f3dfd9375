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

/* A pairing is kept up for about this many runs, over the square of step to noise. */
#define STINT 2.0

/* However cheap builds are, one must tell this much more than a commit that is built. */
#define PAIRED_AVERSION 1.1

/* What a pairing loses by spanning the whole line, whose other commits blur it. */
#define SPAN_AVERSION 0.15

/* A gap that is less likely to hold a culprit does not bound a pairing. */
#define WORTH_PAIRING 0.002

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

/* Stop `from`, or halfway to `to` if that is the next stop. */
typedef struct {
	int from, to;
} Place;

/* What a run would tell there. If paired, it is against the stop `against`. */
static double information_at(const Belief *belief, Place place, int against, double surprise)
{
	Outcome outcomes[2 * MOST_ANSWERS];
	int count = 0;
	for (int i = 0; i < MIN((int)belief->answers->len, MOST_ANSWERS); i++) {
		const Answer *answer = &array_data(Answer, belief->answers)[i];
		double base = against == NO_POSITION ? 0 : answer->forecasts[against];
		double before = answer->forecasts[place.from] - base;
		double after = answer->forecasts[place.to] - base;
		if (place.from != place.to && answer_blames(answer, place.from)) {
			outcomes[count++] = (Outcome){ answer->probability / 2, before };
			outcomes[count++] = (Outcome){ answer->probability / 2, after };
		} else {
			outcomes[count++] = (Outcome){ answer->probability, (before + after) / 2 };
		}
	}
	return information(outcomes, count, surprise);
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

static int choose_single(const Belief *belief, const Inquiry *inquiry)
{
	const Track *track = &belief->track;
	double unbuilt = 1 / (LEAST_AVERSION + BUILD_AVERSION * log1p(inquiry->build_cost));
	double best = -1;
	int next = track->line->last;
	for (int stop = 0; stop <= track->gaps; stop++) {
		int position = track->stops[stop].position;
		bool built = inquiry_node(inquiry, position)->built;
		double worth = information_at(belief, (Place){ stop, stop }, NO_POSITION,
					      belief->profile.surprise) *
			       (built ? 1 : unbuilt);
		if (worth > best && !needs_a_break(belief, stop)) {
			best = worth;
			next = position;
		}
	}

	for (int gap = 0; gap < track->gaps; gap++) {
		if (belief->guilt[gap] <= 0 || track_width(track, gap) == 1)
			continue;
		double worth = information_at(belief, (Place){ gap, gap + 1 }, NO_POSITION,
					      belief->profile.surprise) *
			       unbuilt;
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

typedef struct {
	const Belief *belief;
	const Inquiry *inquiry;
	double surprise; /* the variance of a run */
	double unbuilt;  /* what a commit that needs a build is worth */
	double best;
	Choice choice;
} Pairing;

static double discount(const Pairing *pairing, int position)
{
	return inquiry_node(pairing->inquiry, position)->built ? 1 : pairing->unbuilt;
}

/* Moving an end across a gap that is beyond suspicion would only lengthen the pairing. */
static bool borders_suspicion(const Belief *belief, int stop)
{
	return (stop > 0 && belief->guilt[stop - 1] >= WORTH_PAIRING) ||
	       (stop < belief->track.gaps && belief->guilt[stop] >= WORTH_PAIRING);
}

static void consider_pairings(Pairing *pairing, Place place, int position)
{
	const Belief *belief = pairing->belief;
	const Track *track = &belief->track;
	for (int stop = 0; stop <= track->gaps; stop++) {
		int against = track->stops[stop].position;
		if (against == position || !borders_suspicion(belief, stop))
			continue;
		double span = fabs((double)(position - against) / track->line->last);
		double worth = information_at(belief, place, stop, pairing->surprise) *
			       discount(pairing, position) * discount(pairing, against) /
			       (1 + SPAN_AVERSION * span);
		if (worth > pairing->best) {
			pairing->best = worth;
			pairing->choice =
				(Choice){ MAX(position, against), MIN(position, against) };
		}
	}
}

static Choice choose_pairing(const Belief *belief, const Inquiry *inquiry)
{
	const Track *track = &belief->track;
	double noise = belief->profile.machine.noise;
	double stint = 1 + STINT * pow(noise / belief_step_size(belief), 2);
	Pairing pairing = { belief,
			    inquiry,
			    noise * noise,
			    1 / (PAIRED_AVERSION +
				 BUILD_AVERSION * log1p(inquiry->build_cost / stint)),
			    0,
			    { track->line->last, 0 } };
	for (int stop = 0; stop <= track->gaps; stop++) {
		if (borders_suspicion(belief, stop))
			consider_pairings(&pairing, (Place){ stop, stop },
					  track->stops[stop].position);
		int split = stop < track->gaps && belief->guilt[stop] >= WORTH_PAIRING
				    ? choose_split(belief, inquiry, stop)
				    : NO_POSITION;
		if (split != NO_POSITION)
			consider_pairings(&pairing, (Place){ stop, stop + 1 }, split);
	}
	return pairing.choice;
}

Choice choose_next(const Belief *belief, const Inquiry *inquiry)
{
	return inquiry->rules->paired ? choose_pairing(belief, inquiry)
				      : (Choice){ choose_single(belief, inquiry) };
}

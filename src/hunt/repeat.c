#include "hunt/repeat.h"

#include "base/containers.h"

/* Runs of one commit agree if they lie within this share of the threshold. */
#define AGREEMENT 0.2

/*
 * Rounding tells two equal commits apart, the wrong way, in one round of four at most: so one
 * time in 1,000 for five rounds.
 */
#define REPEATS 5

/* A load that came and went could account for two turns between a culprit and its parent. */
#define TURNS 3

static double tolerance(const Inquiry *inquiry, double good, double bad)
{
	const Criterion *criterion = &inquiry->rules->criterion;
	double change = fabs(bad - good), amount = criterion_amount(criterion, good);
	if (inquiry->automatic)
		amount = automatic_amount(good, bad);
	else if (criterion_regressed(criterion, good, bad))
		amount = fmin(amount, change); /* It may be the limit that was crossed. */
	return AGREEMENT * amount;
}

bool repeats_disagree(const Inquiry *inquiry)
{
	const Evidence *evidence = inquiry->evidence;
	const NodeEvidence *good = inquiry_node(inquiry, 0);
	const NodeEvidence *bad = inquiry_node(inquiry, inquiry->line->last);
	if (!good->runs || !bad->runs)
		return false;
	double most = tolerance(inquiry, good->median, bad->median);
	array_each (Reading, reading, evidence->readings) {
		const NodeEvidence *known = &evidence->nodes[reading->node];
		if (known->highest - known->lowest > most)
			return true;
	}
	return false;
}

/* Of two positions, the one that is further short of `wanted` runs, or NO_POSITION. */
static int short_of(const Inquiry *inquiry, int a, int b, int wanted)
{
	int next = NO_POSITION;
	const int pair[] = { a, b };
	for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
		int runs = inquiry_node(inquiry, pair[i])->runs;
		if (runs < wanted && !inquiry_is_broken(inquiry, pair[i])) {
			wanted = runs;
			next = pair[i];
		}
	}
	return next;
}

/* The side of a step to run next, or NO_POSITION once they have been seen to differ in turn. */
static int unconfirmed_side(const Inquiry *inquiry, int position)
{
	const int *pair = &inquiry->line->nodes[position - 1];
	int turns = 0, previous = NO_NODE;
	array_each (Reading, reading, inquiry->evidence->readings) {
		if (reading->node != pair[0] && reading->node != pair[1])
			continue;
		turns += previous != NO_NODE && reading->node != previous;
		previous = reading->node;
	}
	int side = short_of(inquiry, position - 1, position, REPEATS);
	if (side != NO_POSITION || turns >= TURNS)
		return side;
	side = previous == pair[0] ? position : position - 1;
	return inquiry_is_broken(inquiry, side) ? NO_POSITION : side;
}

bool repeat_ends(const Inquiry *inquiry, Finding *finding)
{
	if (inquiry_end_is_broken(inquiry) ||
	    short_of(inquiry, 0, inquiry->line->last, REPEATS) == NO_POSITION)
		return false;
	finding_sample_ends(finding, inquiry);
	return true;
}

void repeat_verdict(const Inquiry *inquiry, Finding *finding)
{
	int next = NO_POSITION;
	/* One more round shows whether it was the machine that changed along the way. */
	if (finding->state == HUNT_GRADUAL)
		next = short_of(inquiry, 0, inquiry->line->last, REPEATS + 1);
	for (int i = (int)finding->steps->len - 1; i >= 0; i--) {
		int position = array_data(Step, finding->steps)[i].position;
		int side = unconfirmed_side(inquiry, position);
		if (side == NO_POSITION)
			continue;
		next = side;
		g_array_remove_index(finding->steps, i);
		finding_suspect(finding, position - 1, position, NAN);
		finding->steps_left = fmax(finding->steps_left, 0) + REPEATS;
	}
	if (next != NO_POSITION && finding->state != HUNT_RUNNING) {
		finding->state = HUNT_RUNNING;
		finding->phase = PHASE_CONFIRMING;
		finding->next = next;
	}
}

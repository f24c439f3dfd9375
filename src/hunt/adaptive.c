#include "hunt/adaptive.h"

#include "base/containers.h"
#include "hunt/choose.h"
#include "hunt/split.h"
#include "hunt/turns.h"
#include "stats/sequential.h"

/* Runs at each end before anything is worked out, and in all before the ends are judged. */
#define FIRST_RUNS 3
#define FIRST_PAIRED_RUNS 8
#define FEWEST_TO_JUDGE 16

/* The share of the allowed risk that saying early that the ends differ may take. */
#define ALARM_RISK 0.03

typedef struct {
	/* The multiple of the allowed risk that each verdict may take. */
	double culprits, whole_answer, gradual, no_change, ends;
	/* The share of the threshold that ends which agree must be under. */
	double cleared;
	/* How sure the search must be that the ends differ, to start building. */
	double worth_narrowing;
} Standards;

/* Single runs keep much of the risk back for faults of the model. The noise of pairs is known. */
static const Standards for_runs = { 0.45, 0.45, 0.3, 0.08, ALARM_RISK, 1, 0.75 };
static const Standards for_pairs = { 1, 2, 0.3, 0.02, 1, 0.8, 0.5 };

/* A slope is split until no gap holds more than this share of it, or the noise, or a threshold. */
#define SLOPE_SHARE 0.05

/* A suspect this likely is being confirmed. */
#define LEADING 0.5

/* Gaps that are less likely to hold a culprit are not listed. */
#define WORTH_LISTING 0.002

/* No model deserves more. */
#define MOST_CONFIDENCE 0.999

/* The runs that halving a gap takes, over the square of noise to step; and those of confirming. */
#define RUNS_PER_HALVING 8.0
#define CONFIRMING_HALVINGS 3.0

/* Paired runs between two decisions, over the square of noise to step. */
#define BATCH 0.25
#define LARGEST_BATCH 1000

typedef struct {
	const Inquiry *inquiry;
	const Belief *belief;
	const Answer *answer; /* the likeliest */
	Finding *finding;
	double risk;
	const Standards *standards;
	double real; /* the probability that the ends really differ */
} Search;

static double amount_of(const Belief *belief, double height, double rise)
{
	return fabs(belief_value(belief, height + rise) - belief_value(belief, height));
}

static bool ask(const Search *search, HuntPhase phase, Choice choice)
{
	search->finding->phase = phase;
	search->finding->next = choice.position;
	search->finding->against = choice.against;
	return choice.position != NO_POSITION;
}

static bool ask_ends(const Search *search, HuntPhase phase)
{
	return ask(search, phase, (Choice){ inquiry_next_end(search->inquiry), 0 });
}

/* Returns false if nothing in the gap can be measured. */
static bool ask_split(const Search *search, int gap)
{
	const Belief *belief = search->belief;
	return ask(search, PHASE_NARROWING,
		   (Choice){ choose_split(belief, search->inquiry, gap),
			     belief->track.stops[gap].position });
}

/* Unless paired, asks for the side of the gap that has had fewer runs, but never twice running. */
static bool ask_sides(const Search *search, int gap)
{
	const Stop *stops = search->belief->track.stops;
	int stop = stops[gap].runs <= stops[gap + 1].runs ? gap : gap + 1;
	return ask(search, PHASE_CONFIRMING,
		   search->inquiry->rules->paired
			   ? (Choice){ stops[gap + 1].position, stops[gap].position }
			   : (Choice){ choose_in_turn(search->belief, 2 * gap + 1 - stop, stop) });
}

static void report_levels(const Search *search)
{
	const Belief *belief = search->belief;
	const Track *track = &belief->track;
	double threshold = belief->thresholds[0];
	for (int stop = 0; stop <= track->gaps; stop++) {
		double bad = 0;
		array_each (Explanation, each, explainer_list(belief->explainer))
			bad += each->heights[stop] >= threshold ? each->probability : 0;
		Level level = { track->stops[stop].position,
				belief_value(belief, belief->heights[stop]), VERDICT_INCONCLUSIVE };
		if (bad <= search->risk || bad >= 1 - search->risk)
			level.verdict = bad <= search->risk ? VERDICT_GOOD : VERDICT_BAD;
		g_array_append_val(search->finding->levels, level);
	}
}

static void report_estimates(const Search *search)
{
	const Belief *belief = search->belief;
	Finding *finding = search->finding;
	double total = belief->heights[belief->track.gaps], noise = belief->profile.machine.noise;
	finding->criterion = belief->criterion;
	finding->good = belief_value(belief, 0);
	finding->bad = belief_value(belief, total);
	finding->margin = amount_of(belief, total, MARGIN_ERRORS * belief->total_error);
	finding->noise = scale_share(&belief->track.scale, noise, finding->good);
	double signal = belief_step_size(belief) / noise;
	double halvings = CONFIRMING_HALVINGS * (1 - search->answer->probability / 2);
	for (int gap = 0; gap < belief->track.gaps; gap++)
		if (belief->guilt[gap] > 0)
			halvings += belief->guilt[gap] *
				    log2(track_width(&belief->track, gap) / belief->guilt[gap]);
	finding->steps_left = ceil(halvings * (1 + RUNS_PER_HALVING / (signal * signal)));
	finding->batch = (int)CLAMP(BATCH / (signal * signal), SMALLEST_BATCH, LARGEST_BATCH);
	finding->gradual = 0;
	array_each (Answer, answer, belief->answers)
		finding->gradual += answer->count ? 0 : answer->probability * search->real;
	report_levels(search);
}

static void report_windows(const Search *search)
{
	const Belief *belief = search->belief;
	const Stop *stops = belief->track.stops;
	for (int gap = 0; gap < belief->track.gaps; gap++)
		if (belief->guilt[gap] >= WORTH_LISTING)
			finding_suspect(search->finding, stops[gap].position,
					stops[gap + 1].position,
					fmin(belief->guilt[gap], MOST_CONFIDENCE));
}

/* The gap in which the largest further step could be hiding, or -1; and that step. */
static int find_hiding_place(const Search *search, Term *worst)
{
	const Belief *belief = search->belief;
	const Explanation *explanation = search->answer->likeliest;
	int place = -1;
	*worst = (Term){ 0 };
	for (int gap = 0; gap < belief->track.gaps; gap++) {
		if (answer_blames(search->answer, gap))
			continue;
		Term term = explainer_try(belief->explainer, explanation, gap);
		/* What is put down to slope or wander in this gap could be one commit's as well. */
		term.size =
			fmax(term.size, explanation->heights[gap + 1] - explanation->heights[gap]);
		if (term.size + MARGIN_ERRORS * term.error >
		    worst->size + MARGIN_ERRORS * worst->error) {
			*worst = term;
			place = gap;
		}
	}
	return place;
}

static void report_hiding(const Search *search)
{
	Term worst;
	int gap = find_hiding_place(search, &worst);
	search->finding->hiding = gap < 0 ? 0
					  : amount_of(search->belief, search->belief->heights[gap],
						      worst.size + MARGIN_ERRORS * worst.error);
}

static bool flush_out(const Search *search)
{
	const Belief *belief = search->belief;
	Term worst;
	int gap = find_hiding_place(search, &worst);
	if (gap < 0)
		return false;
	double threshold = belief->thresholds[gap] / belief->share;
	if (worst.size + MARGIN_ERRORS * worst.error < threshold)
		return false;
	bool splitting_helps = worst.size > MARGIN_ERRORS * worst.error;
	return (splitting_helps && ask_split(search, gap)) ||
	       (!belief_is_precise(worst.error, threshold) && ask_sides(search, gap));
}

static bool is_confirmed(const Search *search, int gap)
{
	const Belief *belief = search->belief;
	Term step = belief->steps[gap];
	double threshold = belief->thresholds[gap];
	return step.size >= threshold &&
	       step.size - MARGIN_ERRORS * step.error > REAL_SHARE * threshold &&
	       turns_show_step(belief, gap);
}

/*
 * An improvement may be the sum of a larger one and a regression. A large rise that is put down to
 * a slope may be steps that happen to line up.
 */
static bool unmask(const Search *search)
{
	const Belief *belief = search->belief;
	double large = fmax(search->inquiry->rules->paired ? 0 : belief->profile.machine.noise,
			    SLOPE_SHARE * belief->heights[belief->track.gaps]);
	for (int gap = 0; gap < belief->track.gaps; gap++) {
		double rise = belief->heights[gap + 1] - belief->heights[gap];
		if (fabs(rise) > belief->thresholds[gap] / belief->share &&
		    (rise < 0 || rise > large) && ask_split(search, gap))
			return true;
	}
	return false;
}

/* A commit whose few runs were all put down to the machine may really stand out. */
static bool retry_doubtful(const Search *search)
{
	const Track *track = &search->belief->track;
	for (const Stop *stop = track->stops; stop <= track->stops + track->gaps; stop++)
		if (stop->runs && !stop->counted && stop->runs < RUNS_TO_STAND_OUT)
			return ask(search, PHASE_NARROWING, (Choice){ stop->position });
	return false;
}

/* Asks for whatever the likeliest answer still lacks. */
static bool confirm(const Search *search)
{
	const Answer *answer = search->answer;
	for (int i = 0; i < answer->count; i++)
		if (ask_split(search, answer->gaps[i]))
			return true;
	for (int i = 0; i < answer->count; i++)
		if (!is_confirmed(search, answer->gaps[i]))
			return ask_sides(search, answer->gaps[i]);
	return false;
}

static void conclude(const Search *search)
{
	const Belief *belief = search->belief;
	const Stop *stops = belief->track.stops;
	Finding *finding = search->finding;
	finding->ends_differ = true;
	finding->state = search->answer->count ? HUNT_FOUND : HUNT_GRADUAL;
	finding->confidence = fmin(search->answer->probability, MOST_CONFIDENCE);
	for (int i = 0; i < search->answer->count; i++) {
		int gap = search->answer->gaps[i];
		double confidence = fmin(belief->guilt[gap], MOST_CONFIDENCE);
		if (track_width(&belief->track, gap) > 1) {
			finding_suspect(finding, stops[gap].position, stops[gap + 1].position,
					confidence);
			finding->state = HUNT_FAILED;
			continue;
		}
		Term term = belief->steps[gap];
		double before = belief->heights[gap], after = before + term.size;
		Step step = { stops[gap + 1].position, belief_value(belief, before),
			      belief_value(belief, after), confidence,
			      amount_of(belief, after, MARGIN_ERRORS * term.error) };
		g_array_append_val(finding->steps, step);
	}
	if (finding->state == HUNT_GRADUAL)
		finding_suspect(finding, 0, belief->track.line->last, NAN);
}

static HuntPhase phase_of(const Search *search)
{
	const Belief *belief = search->belief;
	for (int i = 0; i < search->answer->count; i++) {
		int gap = search->answer->gaps[i];
		if (track_width(&belief->track, gap) > 1 || belief->guilt[gap] < LEADING)
			return PHASE_NARROWING;
	}
	return search->answer->count ? PHASE_CONFIRMING : PHASE_NARROWING;
}

static bool is_sure(const Search *search)
{
	const Answer *answer = search->answer;
	const Standards *standards = search->standards;
	double innocence = 0;
	for (int i = 0; i < answer->count; i++)
		innocence = fmax(innocence, 1 - search->belief->guilt[answer->gaps[i]]);
	return innocence <= search->risk * standards->culprits &&
	       1 - answer->probability <=
		       fmin(search->risk *
				    (answer->count ? standards->whole_answer : standards->gradual),
			    0.5);
}

/* Returns whether it asks for a run. */
static bool narrow(const Search *search)
{
	if (!is_sure(search))
		return ask(search, phase_of(search), choose_next(search->belief, search->inquiry));
	if (confirm(search) || retry_doubtful(search) || unmask(search) ||
	    (search->inquiry->rules->thorough && flush_out(search)))
		return true;
	if (search->real < 1 - search->risk * search->standards->ends)
		return ask_ends(search, PHASE_CONFIRMING);
	conclude(search);
	return false;
}

/* To say so before the end takes a check of its own, since no culprit has been confirmed yet. */
static bool is_alarming(const Search *search)
{
	return search->real >= 1 - search->risk * ALARM_RISK && turns_show_rise(search->belief);
}

/* The explanations lean towards no change at all, so the plain estimate must agree with them. */
static bool ends_agree(const Search *search, double reaches)
{
	const Belief *belief = search->belief;
	if (belief->track.run_count < FEWEST_TO_JUDGE && !belief->track.contrast_count)
		return false;
	double error, total = profile_total(&belief->profile, &error);
	if (belief_is_precise(error, belief->threshold))
		return belief->heights[belief->track.gaps] < belief->share * belief->threshold;
	return reaches < search->risk * search->standards->no_change &&
	       total + MARGIN_ERRORS * error < belief->threshold;
}

/* Returns whether it asks for a run. */
static bool compare_ends(const Search *search)
{
	Finding *finding = search->finding;
	double reaches = belief_in_rise(search->belief,
					search->standards->cleared * search->belief->threshold);
	if (!ends_agree(search, reaches))
		return ask_ends(search, PHASE_SAMPLING);
	finding->state = HUNT_NO_CHANGE;
	finding->confidence = fmin(1 - reaches, MOST_CONFIDENCE);
	return false;
}

static bool ends_lack_runs(const Inquiry *inquiry)
{
	int last = inquiry->line->last;
	if (inquiry->rules->paired)
		return inquiry_difference(inquiry, 0, last).runs < FIRST_PAIRED_RUNS;
	return MIN(inquiry_node(inquiry, 0)->runs, inquiry_node(inquiry, last)->runs) < FIRST_RUNS;
}

void adaptive_search(const Inquiry *inquiry, Finding *finding)
{
	if (inquiry_end_is_broken(inquiry) || ends_lack_runs(inquiry)) {
		finding_sample_ends(finding, inquiry);
		return;
	}
	g_auto(Belief) belief;
	belief_init(&belief, inquiry, &finding->criterion);
	Search search = { inquiry,
			  &belief,
			  array_data(Answer, belief.answers),
			  finding,
			  1 - inquiry->rules->confidence,
			  inquiry->rules->paired ? &for_pairs : &for_runs };
	double least = belief.share * belief.threshold;
	if (belief.heights[belief.track.gaps] >= least)
		search.real = belief_in_rise(&belief, REAL_SHARE * least);
	report_estimates(&search);
	finding->ends_differ = is_alarming(&search);
	if (search.real >= search.standards->worth_narrowing ? narrow(&search)
							     : compare_ends(&search))
		report_windows(&search);
	report_hiding(&search);
}

#include "hunt/classic.h"

#include "base/containers.h"
#include "hunt/split.h"
#include "hunt/track.h"
#include "stats/estimate.h"
#include "stats/sequential.h"

/* The first phase cuts the line into this many windows. */
#define WINDOWS 5

#define FEWEST_PAIRS 5

/* A test of paired runs is looked at again when it has grown by one part in so many. */
#define BATCHES_PER_TEST 50

/* What the test of one position against the good end has come to. */
typedef struct {
	Verdict verdict;
	double value, margin;
} Test;

typedef struct {
	const Inquiry *inquiry;
	Finding *finding;
	Track track;
	double base;  /* the height of the good end */
	double shift; /* the rise that the SPRT is set to detect */
	int tests;    /* that have ended */
} Search;

/*
 * The rises of a position over the run of the good end next to each of its own. `*waiting` says
 * whether the latest run is of the good end, and still lacks its partner.
 */
static GArray *pair_up(const Track *track, int position, bool *waiting)
{
	GArray *rises = array_new(double);
	int i = 0;
	for (; i + 1 < track->run_count; i++) {
		const Run *first = &track->runs[i], *second = first + 1;
		if ((first->stop == 0) == (second->stop == 0) || second->resumed)
			continue;
		double rise = (second->height - first->height) * (first->stop ? -1 : 1);
		if (track->stops[first->stop + second->stop].position == position)
			g_array_append_val(rises, rise);
		i++;
	}
	*waiting = i < track->run_count && track->runs[i].stop == 0;
	return rises;
}

/* Without a threshold, the test of the bad end sets one. */
static void settle_shift(Search *search, const Sample *ends)
{
	Criterion *criterion = &search->finding->criterion;
	const Scale *scale = &search->track.scale;
	double good = search->finding->good, noise = ends->deviation / G_SQRT2;
	double smallest = scale_smallest(scale, noise, good);
	search->finding->noise = scale_share(scale, noise, good);
	search->shift = scale_threshold(scale, criterion, search->base);
	if (search->inquiry->automatic || search->shift <= 0) {
		search->shift = fmax(smallest, AUTOMATIC_SHARE * ends->mean);
		criterion_set_amount(criterion,
				     fabs(scale_value(scale, search->base + search->shift) - good));
	}
	search->shift = scale_within_limit(scale, criterion, search->base, search->shift, smallest);
}

/* Every test on the way has to be right, so they share the risk. */
static double risk_per_test(const Inquiry *inquiry)
{
	double tests = WINDOWS + ceil(log2(fmax(1, (double)inquiry->line->last / WINDOWS)));
	return (1 - inquiry->rules->confidence) / tests;
}

static Verdict verdict_at(const Inquiry *inquiry, double log_ratio)
{
	double risk = risk_per_test(inquiry);
	if (fabs(log_ratio) < log((1 - risk) / risk))
		return VERDICT_INCONCLUSIVE;
	return log_ratio > 0 ? VERDICT_BAD : VERDICT_GOOD;
}

static Test test_paired(Search *search, int position)
{
	Difference known = inquiry_difference(search->inquiry, 0, position);
	double shift = PAIRED_SHARE * search->finding->criterion.threshold;
	double rise = search->track.scale.sign * known.value;
	search->finding->next = position;
	search->finding->batch = MAX(SMALLEST_BATCH, known.runs / BATCHES_PER_TEST);
	return (Test){ verdict_at(search->inquiry,
				  normal_log_ratio(rise, known.variance, 0, shift)),
		       known.runs ? known.value : NAN, MARGIN_ERRORS * sqrt(known.variance) };
}

static Test test_noisy(Search *search, int position)
{
	const Track *track = &search->track;
	bool waiting;
	g_autoptr(GArray) rises = pair_up(track, position, &waiting);
	search->finding->next = waiting ? position : 0;
	if (rises->len < FEWEST_PAIRS)
		return (Test){ VERDICT_INCONCLUSIVE, NAN, NAN };
	Sample sample = sample_summarise(array_data(double, rises), (int)rises->len, track->grain);
	if (position == track->line->last)
		settle_shift(search, &sample);
	double height = search->base + sample.mean, value = scale_value(&track->scale, height);
	double margin = MARGIN_ERRORS * sample.deviation / sqrt(sample.count);
	return (Test){ verdict_at(search->inquiry, sample_log_ratio(&sample, search->shift)), value,
		       fabs(scale_value(&track->scale, height + margin) - value) };
}

static Test test_exact(Search *search, int position)
{
	const Inquiry *inquiry = search->inquiry;
	Finding *finding = search->finding;
	double value = inquiry_value(inquiry, position);
	finding->next = isnan(finding->good) ? 0 : position;
	if (isnan(value) || isnan(finding->good))
		return (Test){ VERDICT_INCONCLUSIVE, value, 0 };
	if (inquiry->automatic && position == inquiry->line->last)
		criterion_set_amount(&finding->criterion, automatic_amount(finding->good, value));
	bool bad = criterion_regressed(&finding->criterion, finding->good, value);
	return (Test){ bad ? VERDICT_BAD : VERDICT_GOOD, value, 0 };
}

/* Leaves in the finding the run that it would need next. */
static Test run_test(Search *search, int position)
{
	Test test = search->inquiry->rules->paired ? test_paired(search, position)
		    : search->inquiry->noisy       ? test_noisy(search, position)
						   : test_exact(search, position);
	search->tests += test.verdict != VERDICT_INCONCLUSIVE;
	if (!isnan(test.value))
		g_array_append_val(search->finding->levels,
				   ((Level){ position, test.value, test.verdict }));
	return test;
}

typedef struct {
	int from, to;
	Test before, after;
} Bracket;

/* Returns whether the test has ended. */
static bool tighten(Search *search, Bracket *bracket, int position)
{
	Test test = run_test(search, position);
	if (test.verdict == VERDICT_INCONCLUSIVE || position >= bracket->to)
		return test.verdict != VERDICT_INCONCLUSIVE;
	*bracket = test.verdict == VERDICT_BAD
			   ? (Bracket){ bracket->from, position, bracket->before, test }
			   : (Bracket){ position, bracket->to, test, bracket->after };
	return true;
}

static bool sample(Search *search, Bracket *bracket)
{
	const Line *line = search->inquiry->line;
	for (int i = 1, position = 0; i < WINDOWS; i++) {
		position = MAX(position + 1, i * line->last / WINDOWS);
		if (position < line->last && !inquiry_is_broken(search->inquiry, position) &&
		    !tighten(search, bracket, position))
			return false;
	}
	return true;
}

static bool bisect(Search *search, Bracket *bracket)
{
	const Inquiry *inquiry = search->inquiry;
	search->finding->phase = PHASE_NARROWING;
	for (;;) {
		int position =
			split_between(inquiry->line, inquiry->evidence, bracket->from, bracket->to);
		if (position == NO_POSITION)
			return true;
		if (!tighten(search, bracket, position))
			return false;
	}
}

static void conclude(Search *search, const Bracket *bracket)
{
	Finding *finding = search->finding;
	Step step = { bracket->to, bracket->before.value, bracket->after.value, 1,
		      hypot(bracket->before.margin, bracket->after.margin) };
	if (search->inquiry->noisy)
		step.confidence = pow(1 - risk_per_test(search->inquiry), search->tests);
	finding->confidence = step.confidence;
	double benefit = finding->criterion.better == BETTER_LOWER ? step.margin : -step.margin;
	if (bracket->to > bracket->from + 1) {
		finding->state = HUNT_FAILED;
		finding_suspect(finding, bracket->from, bracket->to, NAN);
	} else if (criterion_regressed(&finding->criterion, step.before, step.after + benefit)) {
		finding->state = HUNT_FOUND;
		g_array_append_val(finding->steps, step);
	} else {
		finding->state = HUNT_GRADUAL;
		finding_suspect(finding, 0, search->track.line->last, NAN);
	}
}

static void search_line(Search *search)
{
	Finding *finding = search->finding;
	int last = search->track.line->last;
	Bracket bracket = { 0, last, { VERDICT_GOOD, finding->good, 0 }, run_test(search, last) };
	finding->bad = bracket.after.value;
	finding->margin = bracket.after.margin;
	finding->ends_differ = bracket.after.verdict == VERDICT_BAD;
	if (bracket.after.verdict == VERDICT_GOOD) {
		finding->state = HUNT_NO_CHANGE;
		finding->confidence =
			search->inquiry->noisy ? search->inquiry->rules->confidence : 1;
	} else if (finding->ends_differ && sample(search, &bracket) && bisect(search, &bracket)) {
		conclude(search, &bracket);
	} else {
		finding_suspect(finding, bracket.from, bracket.to, NAN);
		int runs = search->track.run_count;
		for (int i = 0; i < search->track.contrast_count; i++)
			runs += search->track.contrasts[i].runs;
		if (search->tests)
			finding->steps_left = ceil(log2(bracket.to - bracket.from + 1)) *
					      MAX(runs / search->tests, 1);
	}
}

void classic_search(const Inquiry *inquiry, Finding *finding)
{
	finding->good = inquiry->rules->paired ? 0 : inquiry_value(inquiry, 0);
	if (inquiry_end_is_broken(inquiry)) {
		finding_sample_ends(finding, inquiry);
		return;
	}
	Search search = { .inquiry = inquiry, .finding = finding };
	track_init(&search.track, inquiry->line, inquiry->evidence, finding->criterion.better);
	search.base = scale_height(&search.track.scale, finding->good);
	if (!isnan(finding->good))
		g_array_append_val(finding->levels, ((Level){ 0, finding->good, VERDICT_GOOD }));
	search_line(&search);
	track_release(&search.track);
}

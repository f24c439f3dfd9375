#include "hunt/exact.h"

#include "base/containers.h"
#include "hunt/split.h"

/* A stretch this near the threshold may hold a culprit beside a small improvement. */
#define NEARLY 0.75

typedef struct {
	const Line *line;
	const Evidence *evidence;
	Finding *finding;
	int next, next_unlikely; /* positions */
	bool blocked;
	bool thorough; /* changes may cancel out anywhere, so every commit is measured */
} Search;

double exact_tolerance(const Criterion *criterion, double value)
{
	return criterion_amount(criterion, value) / 4;
}

static double value_at(const Search *search, int position)
{
	return evidence_value(search->evidence, search->line->nodes[position]);
}

static void ask(int *next, int position)
{
	if (*next == NO_POSITION)
		*next = position;
}

/* Of two neighbours measured at different times, the one to measure again before blaming. */
static int stale_side(const Search *search, int position)
{
	const NodeEvidence *nodes = search->evidence->nodes;
	const int *pair = &search->line->nodes[position - 1];
	if (nodes[pair[0]].sitting && nodes[pair[0]].sitting == nodes[pair[1]].sitting)
		return NO_POSITION;
	for (int side = position; side >= position - 1; side--) {
		double tolerance =
			exact_tolerance(&search->finding->criterion, value_at(search, side));
		if (!evidence_is_current(search->evidence, search->line->nodes[side], tolerance))
			return side;
	}
	return NO_POSITION;
}

static void examine(Search *search, int from, int to)
{
	Finding *finding = search->finding;
	double before = value_at(search, from), after = value_at(search, to);
	bool worse = criterion_regressed(&finding->criterion, before, after);
	if (!worse)
		finding->hiding = fmax(finding->hiding,
				       criterion_worsening(&finding->criterion, before, after));
	bool rises = criterion_worsening(&finding->criterion, before, after) > 0;
	bool telling = worse || criterion_reaches(&finding->criterion, before,
						  (after - before) / (rises ? NEARLY : 1));
	if (!telling && !search->thorough)
		return;
	int split = split_between(search->line, search->evidence, from, to);
	if (split != NO_POSITION)
		finding->steps_left += search->thorough ? to - from - 1 : ceil(log2(to - from));
	if (!worse) {
		ask(&search->next_unlikely, split);
		return;
	}
	if (to == from + 1)
		split = stale_side(search, to);
	ask(&search->next, split);
	if (to == from + 1 && split == NO_POSITION) {
		g_array_append_val(finding->steps, ((Step){ to, before, after, 1 }));
		return;
	}
	search->blocked |= split == NO_POSITION;
	finding_suspect(finding, from, to, NAN);
}

static void narrow(Search *search)
{
	Finding *finding = search->finding;
	finding->steps_left = finding->hiding = 0;
	for (int from = 0, to = 1; to <= search->line->last; to++) {
		if (!isnan(value_at(search, to))) {
			examine(search, from, to);
			from = to;
		}
	}
	ask(&search->next, search->next_unlikely);
	finding->phase = PHASE_NARROWING;
	finding->next = search->next;
	if (search->next != NO_POSITION)
		finding->state = HUNT_RUNNING;
	else if (search->blocked)
		finding->state = HUNT_FAILED;
	else
		finding->state = finding->steps->len ? HUNT_FOUND : HUNT_GRADUAL;
}

/* Suspects the narrowest stretch that holds the whole of a gradual change. */
static void suspect_slope(const Search *search)
{
	Finding *finding = search->finding;
	int from = 0, to = search->line->last;
	for (int position = 1; position <= search->line->last; position++) {
		double value = value_at(search, position);
		if (criterion_worsening(&finding->criterion, finding->good, value) <= 0)
			from = position;
	}
	for (int position = search->line->last; position > from; position--)
		if (criterion_worsening(&finding->criterion, value_at(search, position),
					finding->bad) <= 0)
			to = position;
	finding_suspect(finding, from, to, NAN);
}

void exact_search(const Inquiry *inquiry, Finding *finding)
{
	const Line *line = inquiry->line;
	const Evidence *evidence = inquiry->evidence;
	Search search = {
		line, evidence, finding, NO_POSITION, NO_POSITION, false, inquiry->rules->thorough
	};
	finding->good = value_at(&search, 0);
	finding->bad = value_at(&search, line->last);
	if (isnan(finding->good) || isnan(finding->bad)) {
		bool failed = evidence_unusable(evidence, line->nodes[0]) ||
			      evidence_unusable(evidence, line->nodes[line->last]);
		finding->state = failed ? HUNT_FAILED : HUNT_RUNNING;
		finding->next = isnan(finding->bad) ? line->last : 0;
		finding->steps_left =
			isnan(finding->good) + isnan(finding->bad) + ceil(log2(line->last));
		finding_suspect(finding, 0, line->last, NAN);
		return;
	}
	if (inquiry->automatic)
		criterion_set_amount(&finding->criterion,
				     automatic_amount(finding->good, finding->bad));
	finding->ends_differ =
		criterion_regressed(&finding->criterion, finding->good, finding->bad);
	if (!finding->ends_differ) {
		finding->state = HUNT_NO_CHANGE;
		return;
	}
	narrow(&search);
	if (finding->state == HUNT_GRADUAL)
		suspect_slope(&search);
}

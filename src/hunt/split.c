#include "hunt/split.h"

/* After this many failures in a window, only the edges of the broken stretch are looked for. */
#define PATIENCE 16

/* The share of a broken stretch's window that it is expected to reach beyond a known failure. */
#define REACH 0.08

static double entropy(double share)
{
	return share <= 0 || share >= 1 ? 0 : -share * log(share) - (1 - share) * log(1 - share);
}

typedef struct {
	const Line *line;
	int from, to;
	int failures;
	int best;
	double best_score;
} Split;

/*
 * Commits break in stretches, so the chance that one builds rises with its distance from a
 * failure. Between a failure and a commit that works, it is an even bet at the midpoint.
 */
static double chance_to_work(const Split *split, int left, int position, int right)
{
	bool left_failed = left != split->from, right_failed = right != split->to;
	double reach = fmax(REACH * (split->to - split->from), split->failures * split->failures);
	double chance = 1;
	if (left_failed)
		chance *= 1 - exp((left - position) / reach);
	if (right_failed)
		chance *= 1 - exp((position - right) / reach);
	if (left_failed && right_failed)
		return chance / 4;
	if (left_failed || right_failed)
		chance = fmax(chance, (double)(left_failed ? position - left : right - position) /
					      (right - left));
	return chance;
}

/* Scores the untried positions between two tried ones. */
static void consider_gap(Split *split, int left, int right)
{
	if (split->failures >= PATIENCE && left != split->from && right != split->to)
		return;
	const double *weight = split->line->weight;
	for (int position = left + 1; position < right; position++) {
		double share = (weight[position] - weight[split->from]) /
			       (weight[split->to] - weight[split->from]);
		double score = entropy(share) * chance_to_work(split, left, position, right);
		if (split->best == NO_POSITION || score > split->best_score) {
			split->best = position;
			split->best_score = score;
		}
	}
}

int split_between(const Line *line, const Evidence *evidence, int from, int to)
{
	Split split = { .line = line, .from = from, .to = to, .best = NO_POSITION };
	for (int position = from + 1; position < to; position++)
		split.failures += evidence_broken(evidence, line->nodes[position]);
	for (int left = from, right = from + 1; right <= to; right++) {
		if (right == to || evidence_broken(evidence, line->nodes[right])) {
			consider_gap(&split, left, right);
			left = right;
		}
	}
	return split.best;
}

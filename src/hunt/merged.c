#include "hunt/merged.h"

#include "base/containers.h"

/* As shares of the merge's step: a shortfall that is let pass, and how closely one is explained. */
#define ORDINARY_SHORTFALL 0.5
#define TOLERANCE 0.25
/* Every subset of this many culprits is tried. */
#define MOST_COMBINED 12

/* A fork this many times the level at the merge is well beyond noise. */
#define HIGHER_FORK 1.25

Criterion merged_criterion(const Criterion *criterion, const Step *step)
{
	Criterion branch = *criterion;
	branch.limit = NAN;
	/* A step that counts only because it crossed the limit is below the threshold. */
	if (!criterion_reaches(criterion, step->before, step->after - step->before))
		criterion_set_amount(&branch, fabs(step->after - step->before) / 2);
	return branch;
}

Criterion merged_criterion_at_fork(const Criterion *criterion, const Step *step, double fork)
{
	Criterion adjusted = *criterion;
	if (fabs(fork) > HIGHER_FORK * fabs(step->before))
		criterion_set_amount(&adjusted, criterion_amount(criterion, step->before));
	return adjusted;
}

double merged_drop_repeated(GArray *culprits, guint first, const Line *line, int position)
{
	double change = 0;
	for (guint i = culprits->len; i-- > first;) {
		const Culprit *culprit = &array_data(Culprit, culprits)[i];
		bool repeated = !line_brings(line, position, culprit->node);
		for (guint j = first; j < i; j++)
			repeated |= array_data(Culprit, culprits)[j].node == culprit->node;
		if (repeated) {
			change += culprit->after - culprit->before;
			g_array_remove_index(culprits, i);
		}
	}
	return change;
}

/* A bit for each culprit of the subset nearest to `target`, or 0 if none is within `tolerance`. */
static guint nearest_subset(const Culprit *culprits, guint count, double target, double tolerance)
{
	guint best = 0;
	for (guint subset = 1; count <= MOST_COMBINED && subset < 1U << count; subset++) {
		double sum = 0;
		for (guint i = 0; i < count; i++)
			sum += subset >> i & 1 ? culprits[i].after - culprits[i].before : 0;
		if (fabs(sum - target) < tolerance) {
			tolerance = fabs(sum - target);
			best = subset;
		}
	}
	return best;
}

bool merged_drop_unbrought(GArray *culprits, guint first, const Step *step, double shortfall)
{
	double change = step->after - step->before;
	guint count = culprits->len - first;
	if (!count || shortfall / change <= ORDINARY_SHORTFALL)
		return true;
	const Culprit *found = &array_data(Culprit, culprits)[first];
	/* The line may have shrunk since the fork, and a slowdown by some factor with it. */
	double factor = 0;
	for (guint i = 0; i < count; i++)
		factor += relative_change(found[i].before, found[i].after);
	if (fabs(factor / relative_change(step->before, step->after) - 1) < TOLERANCE)
		return true;
	guint left_out = nearest_subset(found, count, shortfall, TOLERANCE * fabs(change));
	for (guint i = count; i--;)
		if (!left_out || left_out >> i & 1)
			g_array_remove_index(culprits, first + i);
	return culprits->len > first;
}

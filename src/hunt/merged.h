/* What counts on merged branches, and what the merge really brought. Private to src/hunt. */
#ifndef CRUCIBLE_HUNT_MERGED_H
#define CRUCIBLE_HUNT_MERGED_H

#include "hunt/inquiry.h"

/* The criterion for the branches that a step's merge brought in. */
Criterion merged_criterion(const Criterion *criterion, const Step *step);

/* A branch that forked at a higher level would need a larger change to reach a percentage. */
Criterion merged_criterion_at_fork(const Criterion *criterion, const Step *step, double fork);

/* In these two, the branches' culprits are those of `culprits` from index `first` on. */

/*
 * Where branches have merged each other, one can lead to culprits that entered the line earlier,
 * or by another branch. Drops those, and returns the sum of their changes.
 */
double merged_drop_repeated(GArray *culprits, guint first, const Line *line, int position);

/*
 * A merge that moved much less than its branches, by `shortfall`, left some of their commits out:
 * they were cherry-picked before, say. Drops those whose changes add up to the shortfall. If none
 * do, drops them all and returns false, since only the merge is then known to be to blame.
 */
bool merged_drop_unbrought(GArray *culprits, guint first, const Step *step, double shortfall);

#endif

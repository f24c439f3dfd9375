/*
 * One step is one regression. Two of one series and platform are the same step if they share a
 * culprit, if the range of one that has none holds a culprit of the other, or if neither has any
 * and their ranges overlap. One that holds a further step, outside the other, stands apart.
 */
#ifndef CRUCIBLE_NOTES_GROUP_H
#define CRUCIBLE_NOTES_GROUP_H

#include "notes/regression.h"

/*
 * Sets the lead of each of `regressions`, given earliest first, and the leads' members, culprits
 * and decision. A member on which nobody has decided is covered by the resolution of those that
 * are surely the same step, if they account for its culprits or, without any, for its size.
 * Failing that, it is covered by the acceptance of the same patches on other commits.
 */
bool group_regressions(const Repo *repo, const GPtrArray *regressions, GError **error);

/* Sets `*known` to one of the grouped `regressions` if they account for `move`, else to NULL. */
bool group_find_known(const Repo *repo, const GPtrArray *regressions, const Move *move,
		      const Regression **known, GError **error);

#endif

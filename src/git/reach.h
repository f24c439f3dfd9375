/* Which commits some tips reach, at a cost that follows how far the tips moved since last time. */
#ifndef CRUCIBLE_GIT_REACH_H
#define CRUCIBLE_GIT_REACH_H

#include "git/repo.h"

/* The set of those of `commits` that any of the ids `tips` reaches, borrowed from `commits`. */
GHashTable *reach_find(const Repo *repo, const GPtrArray *tips, const GPtrArray *commits,
		       GError **error);

#endif

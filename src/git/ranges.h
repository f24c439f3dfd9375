/* The commits of many ranges at once. */
#ifndef CRUCIBLE_GIT_RANGES_H
#define CRUCIBLE_GIT_RANGES_H

#include "git/repo.h"

/*
 * For each pair in `ends`, a base and then a tip, the ids of `base..tip` as a string vector; none
 * if this clone lacks either end. They are remembered in a disposable file of
 * `repo`: two ids fix their range for good.
 */
GPtrArray *ranges_list(const Repo *repo, const GPtrArray *ends, GError **error);

#endif

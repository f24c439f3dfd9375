/*
 * Deepening a shallow clone as far as a task needs, announcing it first. In any other clone these
 * do nothing. No branch moves.
 */
#ifndef CRUCIBLE_GIT_SHALLOW_H
#define CRUCIBLE_GIT_SHALLOW_H

#include "git/repo.h"

/*
 * Fetches at least `commits` more behind each cut, or all there are. Fails if the remote gives
 * none. `purpose` completes "to ...".
 */
bool shallow_deepen(Repo *repo, int commits, const char *purpose, GError **error);

/* Deepens until `revision` names a commit, if that can help. It may still be unknown. */
bool shallow_reach(Repo *repo, const char *revision, GError **error);

/* Deepens until no commit of `base..tip` is cut off from its parents. */
bool shallow_fill(Repo *repo, const char *base, const char *tip, GError **error);

/* Whether the commit has parents that this clone does not show. */
bool shallow_cuts(const Repo *repo, const char *commit);

#endif

/* Moving refs by compare-and-swap. */
#ifndef CRUCIBLE_GIT_REFS_H
#define CRUCIBLE_GIT_REFS_H

#include "git/repo.h"

/* Adds a move to `moves`. An empty `from` demands that the ref does not exist. */
void refs_plan(GString *moves, const char *prefix, const char *name, const char *from,
	       const char *to);

/* Makes all the moves, flushed, or none. Ctrl-C does not cut it short. */
bool refs_move(const Repo *repo, const GString *moves, const char *message, GError **error);

#endif

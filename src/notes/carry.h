/* An acceptance carries over to the same change on other commits. For group.c. */
#ifndef CRUCIBLE_NOTES_CARRY_H
#define CRUCIBLE_NOTES_CARRY_H

#include "notes/placed.h"

/* Whether any of the moves stands accepted, with its patches named. */
bool carry_is_possible(const GArray *moves);

/* In one call of git, the patches that carry_find() can need for these arrays; NULL if none. */
GHashTable *carry_load_patches(const GList *lists);

/*
 * Of `others`, one that was accepted and whose patches `placed` has again, after a rebase, a squash
 * or a cherry-pick, if together such ones account for its culprits and its size. `patches` may be
 * NULL.
 */
Regression *carry_find(const GArray *others, const Placed *placed, GHashTable *patches);

/* The same for a move that is not recorded. It also looks for accepted lines in a larger squash. */
Regression *carry_find_unrecorded(const GArray *others, const Placed *placed);

#endif

/*
 * Second names for the loose objects that we wrote lately. A `git prune` that began before a ref
 * reached them takes them for garbage, and leaves no sign that it runs. For objects.c.
 */
#ifndef CRUCIBLE_GIT_SPARE_H
#define CRUCIBLE_GIT_SPARE_H

#include "git/loose.h"

/* Does nothing where the file system has no hard links. */
void spares_keep(const Repo *repo, const Loose *all, size_t count);

/* Puts back those that git has lost, and says whether there were any. Lets go of the oldest. */
bool spares_restore(const Repo *repo);

#endif

/* What a commit changes, as `git patch-id --stable` names it: a rebase or cherry-pick keeps that.
 */
#ifndef CRUCIBLE_GIT_PATCH_H
#define CRUCIBLE_GIT_PATCH_H

#include "git/repo.h"

/*
 * A table from commit to the id of its change against its first parent. Commits that change
 * nothing, or that this clone lacks, are left out.
 */
GHashTable *patch_ids(const GPtrArray *commits);

/* The id of the whole change from `base` to `tip`, as a squash would make it; or NULL. */
char *patch_id_between(const char *base, const char *tip);

#endif

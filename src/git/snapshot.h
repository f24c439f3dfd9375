/* Uncommitted work as a commit, so that it can be measured like any other. */
#ifndef CRUCIBLE_GIT_SNAPSHOT_H
#define CRUCIBLE_GIT_SNAPSHOT_H

#include "git/repo.h"

/*
 * A child of `head` that holds the work tree's files, but for those that git ignores. No ref names
 * it, and the user's index is not touched.
 */
char *snapshot_work_tree(const Repo *repo, const char *head, GError **error);

#endif

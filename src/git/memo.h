/* Disposable files of what walks of history have shown: tables from one line of text to another. */
#ifndef CRUCIBLE_GIT_MEMO_H
#define CRUCIBLE_GIT_MEMO_H

#include "git/repo.h"

/*
 * The table owns its keys and values. It is empty if the file is absent or damaged, and where
 * ancestry is not only what the commits themselves say.
 */
GHashTable *memo_recall(const Repo *repo, const char *name);

/* Writes the file if it can. Writers that meet leave one's file, or one that counts as damaged. */
void memo_keep(const Repo *repo, const char *name, GHashTable *table);

#endif

/* What people want to know about a commit. All of it is other people's text. */
#ifndef CRUCIBLE_GIT_COMMIT_H
#define CRUCIBLE_GIT_COMMIT_H

#include "git/repo.h"

typedef struct {
	char *id, *author, *date, *subject;
	char **tags; /* NULL-terminated */
} Commit;

/* A table from id to Commit, for those of `ids` that this clone has. */
GHashTable *commits_describe(const GPtrArray *ids, GError **error);

/* The table's entry, or one with empty fields. */
const Commit *commits_find(GHashTable *commits, const char *id);

/* A table from commit id to the name of one of its tags. */
GHashTable *commits_tagged(GError **error);

/* The files that `id` changed against its first parent, as `git diff --stat` draws them. */
char *commit_diffstat(const char *id, GError **error);

#endif

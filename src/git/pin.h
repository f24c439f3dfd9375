/* Where a commit's change stands in a later tree, across edits and renames. */
#ifndef CRUCIBLE_GIT_PIN_H
#define CRUCIBLE_GIT_PIN_H

#include "git/repo.h"

typedef struct {
	const char *path; /* interned; NULL if nothing of the change is left */
	int first, last;  /* lines, from 1; both 0 for a file as a whole */
} Pin;

/*
 * The longest run of lines that `commit` wrote and `head` still has, or else what took their
 * place. Files under `paths`, which may be NULL, go before all others.
 */
bool pin_find(const char *commit, const char *head, const GPtrArray *paths, Pin *pin,
	      GError **error);

#endif

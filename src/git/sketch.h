/*
 * A sample of the lines that a change adds and removes. Unlike a patch id, it is found again inside
 * a larger change, as when the commit is squashed with others.
 */
#ifndef CRUCIBLE_GIT_SKETCH_H
#define CRUCIBLE_GIT_SKETCH_H

#include "git/repo.h"

/*
 * A set of hashes, one for each changed line and binary file; empty if git cannot tell. Each line
 * of `commits` is a commit, and may go on with what to take for its parent.
 */
GHashTable *sketch_lines(const char *commits);

/* The sketch of such a set, as text. Notes keep it, so the hashes must never change. */
char *sketch_make(GHashTable *lines);

/* Takes the lines of `sketch` out of `lines`, if that has nearly all of them. */
bool sketch_take(const char *sketch, GHashTable *lines);

#endif

/*
 * The tree of a notes ref. A note's name may be split into directories at any depth, differently
 * under different prefixes, and one commit may have notes at several depths: all are read.
 */
#ifndef CRUCIBLE_NOTES_TREE_H
#define CRUCIBLE_NOTES_TREE_H

#include "git/objects.h"

/* Remembers the directories that it has read. */
typedef struct NoteTrees NoteTrees;

NoteTrees *note_trees_new(Objects *objects);
void note_trees_free(NoteTrees *trees);

typedef void (*NoteVisitor)(const char *commit, const char *text, size_t length, void *data);

/* Visits the notes on `commit` under the tree `root`, or all notes if `commit` is NULL. */
bool note_trees_read(NoteTrees *trees, const char *root, const char *commit, NoteVisitor visit,
		     void *data, GError **error);

/*
 * Writes a tree that is `root` (NULL: empty) with text appended to some notes. `additions` maps
 * commit ids to GStrings. What was there is kept byte for byte, and full directories fan out.
 */
bool note_trees_append(NoteTrees *trees, const char *root, GHashTable *additions, ObjectId *out,
		       GError **error);

#endif

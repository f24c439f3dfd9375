/*
 * The tree of a notes ref. A note's name may be split into directories at any depth, differently
 * under different prefixes, and one commit may have notes at several depths: all are read.
 */
#ifndef CRUCIBLE_NOTES_TREE_H
#define CRUCIBLE_NOTES_TREE_H

#include "base/limits.h"
#include "git/objects.h"

/* Remembers the directories that it has read. */
typedef struct NoteTrees NoteTrees;

NoteTrees *note_trees_new(Objects *objects);
void note_trees_free(NoteTrees *trees);

/* In place of an id: a tree without notes. */
#define NO_TREE ""

typedef struct {
	const char *commit;
	const ObjectId *blob;
	const char *text;
	size_t length;
} NoteText;

typedef void (*NoteVisitor)(const NoteText *note, void *data);

/* Gives the line at `*at`, without its end, and moves on. False after the last. */
bool note_next_line(const NoteText *note, size_t *at, const char **line, size_t *length);

/* Visits the notes on `commit` under the tree `root`, or all notes if `commit` is NULL. */
bool note_trees_read(NoteTrees *trees, const char *root, const char *commit, NoteVisitor visit,
		     void *data, GError **error);

/*
 * Says that the notes on each of `commits` will be read next, under each of `roots` in turn. That
 * is NULL-terminated.
 */
void note_trees_expect(NoteTrees *trees, const char *const *roots, const GPtrArray *commits);

/*
 * The set of commits whose notes may differ between two trees. What they share is not read. More
 * than LIMIT_MERGED_ENTRIES differences are refused.
 */
GHashTable *note_trees_differ(NoteTrees *trees, const char *one, const char *other, GError **error);

/* What is to become of one note. */
typedef struct {
	const char *name; /* its commit's id */
	/* Adds lines to what is there, which is kept byte for byte. */
	void (*append)(GString *note, const void *data);
	const void *data;
	ObjectId blob; /* without `append`, the whole of its new content */
} NoteChange;

/* Replaces `*root` by a tree with the changes, at most one a commit. Full directories fan out. */
bool note_trees_change(NoteTrees *trees, ObjectId *root, GArray *changes, GError **error);

/* Replaces `*root` by a tree that also has the files at the top of `other` that are not notes. */
bool note_trees_keep_files(NoteTrees *trees, ObjectId *root, const char *other, GError **error);

#endif

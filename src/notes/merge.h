/* The union of two notes trees, line by line. The work follows their differences, not their size.
 */
#ifndef CRUCIBLE_NOTES_MERGE_H
#define CRUCIBLE_NOTES_MERGE_H

#include "notes/tree.h"

typedef enum { SIDE_OURS, SIDE_THEIRS, SIDES } MergeSide;

typedef struct Merge Merge;

typedef void (*LineVisitor)(const char *commit, const char *line, size_t length, void *data);

/* Compares the trees, and visits each line that only `theirs` has. */
Merge *merge_plan(Objects *objects, NoteTrees *trees, const char *ours, const char *theirs,
		  LineVisitor visit, void *data, GError **error);

void merge_free(Merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merge, merge_free)

/* Whether the other side has a line that this one lacks. */
bool merge_adds_to(const Merge *merge, MergeSide side);

/* Writes the union. A note to which both sides add is sorted, as by git's cat_sort_uniq. */
bool merge_write(const Merge *merge, ObjectId *tree, GError **error);

#endif

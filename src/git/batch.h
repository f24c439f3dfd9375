/* A `git cat-file --batch` that stays, so that an object costs no process. For objects.c. */
#ifndef CRUCIBLE_GIT_BATCH_H
#define CRUCIBLE_GIT_BATCH_H

#include "git/objects.h"

typedef struct Batch Batch;

Batch *batch_new(void);
void batch_free(Batch *batch);

/* Starts git, which the first question would otherwise wait for. */
bool batch_start(Batch *batch, GError **error);

/*
 * Has git read these ObjectIds while we do other work, in place of any that are still expected.
 * The array is taken.
 */
void batch_expect(Batch *batch, GArray *ids);

/* Whether batch_read() can give the object without dropping others that are expected later. */
bool batch_suits(const Batch *batch, const char *id);

/* Sets `*content`, to NULL if the object is of another type or past LIMIT_OBJECT_BYTES. */
bool batch_read(Batch *batch, const char *id, ObjectType type, GBytes **content, GError **error);

#endif

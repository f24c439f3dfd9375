/* Objects through git's own commands, where libgit2 cannot read them. Only objects.c uses this. */
#ifndef CRUCIBLE_GIT_PLUMBING_H
#define CRUCIBLE_GIT_PLUMBING_H

#include "git/objects.h"

/* Keeps each command that it has started, so that an object costs no process. */
typedef struct Plumbing Plumbing;

Plumbing *plumbing_new(void);
void plumbing_free(Plumbing *plumbing);

/* In the order of ObjectType. */
extern const char *const object_type_names[];

/* Sets `*content`, to NULL if the object is of another type or past LIMIT_OBJECT_BYTES. */
bool plumbing_read(Plumbing *plumbing, const char *id, ObjectType type, GBytes **content,
		   GError **error);

bool plumbing_write(Plumbing *plumbing, ObjectType type, const GString *content, ObjectId *id,
		    GError **error);

#endif

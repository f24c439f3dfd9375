/* New objects, and their way into files of their own. For objects.c and pack.c. */
#ifndef CRUCIBLE_GIT_LOOSE_H
#define CRUCIBLE_GIT_LOOSE_H

#include "git/objects.h"

typedef struct {
	ObjectType type;
	ObjectId id;
	GString *bytes; /* git's header, and from `start` on the content */
	size_t start;
} Loose;

Loose loose_new(GChecksumType hash, ObjectType type, const GString *content);
void loose_clear(void *loose);

/* Where an object's file belongs. The caller frees it. */
char *loose_path(const char *id, const char *objects_dir);

/* Puts `count` objects on disk, flushed. */
bool loose_write(const Loose *all, size_t count, const char *objects_dir, GError **error);

#endif

/* Many objects as one pack, which takes one flush to disk in place of one each. For objects.c. */
#ifndef CRUCIBLE_GIT_PACK_H
#define CRUCIBLE_GIT_PACK_H

#include "git/objects.h"

typedef struct Pack Pack;

/* `digits` is the length of the repository's ids. */
Pack *pack_new(size_t digits);
void pack_free(Pack *pack);

/* Keeps the object in memory, and gives its id. */
void pack_add(Pack *pack, ObjectType type, const GString *content, ObjectId *id);
bool pack_has(const Pack *pack, const char *id);

/* Puts the pack and its index under `objects_dir`, flushed. It can only be freed afterwards. */
bool pack_write(Pack *pack, const char *objects_dir, GError **error);

#endif

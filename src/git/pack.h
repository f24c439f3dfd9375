/* Many objects as one pack, which takes one flush to disk in place of one each. For objects.c. */
#ifndef CRUCIBLE_GIT_PACK_H
#define CRUCIBLE_GIT_PACK_H

#include "git/loose.h"

typedef struct Pack Pack;

Pack *pack_new(GChecksumType hash);
void pack_free(Pack *pack);

/* Keeps the object in memory, compressed. */
void pack_add(Pack *pack, const Loose *object);
bool pack_has(const Pack *pack, const char *id);
size_t pack_size(const Pack *pack);

/*
 * Puts the pack and its index under `objects_dir`, flushed. It can only be freed afterwards. git
 * leaves it alone until the file whose path is added to `keeps` is removed.
 */
bool pack_write(Pack *pack, const char *objects_dir, GPtrArray *keeps, GError **error);

#endif

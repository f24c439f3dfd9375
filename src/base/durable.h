/*
 * Read-only files that appear whole or not at all, and outlast a crash. Written together, they wait
 * for the disk about as long as one.
 */
#ifndef CRUCIBLE_BASE_DURABLE_H
#define CRUCIBLE_BASE_DURABLE_H

#include "base/error.h"

typedef struct Durable Durable;

/* Until it is finished, a file's name begins with `prefix`, which is borrowed. */
Durable *durable_new(const char *prefix);

/* Removes what is unfinished. */
void durable_free(Durable *durable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Durable, durable_free)

/* The file's folder is made if need be. It holds a descriptor until it is finished. */
bool durable_add(Durable *durable, const char *path, const void *bytes, size_t length,
		 GError **error);

/* Gives each file its name, in place of any other. */
bool durable_finish(Durable *durable, GError **error);

#endif

/* The ids of objects: full, in lower-case hexadecimal. */
#ifndef CRUCIBLE_GIT_ID_H
#define CRUCIBLE_GIT_ID_H

#include <glib.h>
#include <stdbool.h>

#define SHA1_DIGITS 40

/* The most that an id has: those of SHA-256. */
#define ID_BYTES 32
#define ID_DIGITS 64

typedef struct {
	char hex[ID_DIGITS + 1];
} ObjectId;

/* Whether `text` has the form of a full id. */
bool id_is_valid(const char *text);

void id_set(ObjectId *id, const char *hex);
void id_from_bytes(ObjectId *id, const unsigned char *bytes, size_t count);
void id_append_bytes(GString *out, const ObjectId *id);

#endif

/* Raw objects in and out of the object database: the only user of libgit2's object layer. */
#ifndef CRUCIBLE_GIT_OBJECTS_H
#define CRUCIBLE_GIT_OBJECTS_H

#include "git/repo.h"

#define ID_BYTES 20
#define ID_DIGITS 40

typedef struct {
	char hex[ID_DIGITS + 1];
} ObjectId;

typedef enum { OBJECT_COMMIT, OBJECT_TREE, OBJECT_BLOB } ObjectType;

typedef struct Objects Objects;

/* Must come before any use of libgit2. The first call takes milliseconds. */
void objects_start_library(void);

/* Makes that call beside whatever the caller does next. The caller joins the thread. */
GThread *objects_warm_up(void);

Objects *objects_open(const Repo *repo, GError **error);
void objects_free(Objects *objects);

/* An object's content, which must be of `type` and within LIMIT_OBJECT_BYTES. */
GBytes *objects_read(Objects *objects, const char *id, ObjectType type, GError **error);

/* The object is on disk, flushed, when this returns. */
bool objects_write(Objects *objects, ObjectType type, const GString *content, ObjectId *id,
		   GError **error);

/* Whether `text` has the form of a full id. */
bool id_is_valid(const char *text);

void id_from_bytes(ObjectId *id, const unsigned char *bytes);
void id_append_bytes(GString *out, const ObjectId *id);

#endif

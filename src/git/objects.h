/* Raw objects in and out of the object database. */
#ifndef CRUCIBLE_GIT_OBJECTS_H
#define CRUCIBLE_GIT_OBJECTS_H

#include "git/id.h"
#include "git/repo.h"

typedef enum { OBJECT_COMMIT, OBJECT_TREE, OBJECT_BLOB } ObjectType;

/* In the order of the enum. */
extern const char *const object_type_names[];

typedef struct Objects Objects;

Objects *objects_new(const Repo *repo);
void objects_free(Objects *objects);

/* How many digits this repository's ids have. */
size_t objects_id_digits(const Objects *objects);

/* Lets git start beside whatever the caller does before its first read. */
void objects_warm_up(Objects *objects);

/*
 * Says that these ObjectIds will be read next, in this order, which makes that several times
 * quicker. Reads of others may come between. It replaces an earlier call, and takes the array.
 */
void objects_expect(Objects *objects, GArray *ids);

/* An object's content, which must be of `type` and within LIMIT_OBJECT_BYTES. */
GBytes *objects_read(Objects *objects, const char *id, ObjectType type, GError **error);

/* The sum of all that those calls have given. */
size_t objects_bytes_read(const Objects *objects);

/* The object may wait in memory. */
bool objects_write(Objects *objects, ObjectType type, const GString *content, ObjectId *id,
		   GError **error);

/* Puts all that was written on disk, flushed. */
bool objects_flush(Objects *objects, GError **error);

/*
 * After a failure, forgets what was written. Says whether a `git gc` may have been the cause, so
 * that writing it all again is worth a try.
 */
bool objects_abandon(Objects *objects);

/*
 * Call it once a ref reaches the objects written since the last call. A `git gc --prune=now` that
 * began earlier takes them for garbage, so if there is a sign of one they are written again,
 * packed.
 */
bool objects_secure(Objects *objects, GError **error);

#endif

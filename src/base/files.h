/* Directories and advisory locks. Nothing here follows a symbolic link into a directory. */
#ifndef CRUCIBLE_BASE_FILES_H
#define CRUCIBLE_BASE_FILES_H

#include <errno.h>
#include <sys/stat.h>

#include "base/error.h"

typedef void (*FileVisitor)(const char *path, const struct stat *status, void *data);

/* Visits `path` and all below it, each directory before its contents. */
void files_walk(const char *path, FileVisitor visit, void *data);

/* Removes `path` and all below it, read-only directories too. Its absence is success. */
bool files_remove(const char *path, GError **error);

/* Bytes of disk that `path` and all below it take up. */
double files_disk_usage(const char *path);

bool files_make_directory(const char *path, int mode, GError **error);

/* Writes a small file in place, with no promise about crashes: for disposable state. */
bool files_write(const char *path, const char *text, GError **error);
bool files_write_bytes(const char *path, const char *bytes, size_t length, GError **error);

/* As the shell's `>` or `>>`, for a path that the user names: it may be a link, a pipe or a device.
 */
bool files_redirect(const char *path, const char *text, bool append, GError **error);

/* A small file's text, or "" if it cannot be read. The caller frees it. */
char *files_read(const char *path);

/* The names in a directory, sorted; none if it cannot be read. The array owns them. */
GPtrArray *files_list(const char *path);

/* From now on the umask has the bits `kept` of the user's own, and the bits `set`. */
void files_share(mode_t kept, mode_t set);

/* Brings back the user's own umask until the pair ends, for what is theirs and not the
 * repository's. */
void files_begin_private(void);
void files_end_private(void);

/* A lock on a file, which dies with the process. Children do not inherit it. */
typedef struct Lock Lock;

typedef enum { LOCK_EXCLUSIVE = 0, LOCK_SHARED = 1, LOCK_WAIT = 2 } LockFlags;

/* Creates the file if need be. Without LOCK_WAIT, a busy lock gives NULL and no error. */
Lock *lock_take(const char *path, LockFlags flags, GError **error);
void lock_release(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_release)

/* Whether some process, this one included, holds an exclusive lock on `path`. */
bool lock_is_held(const char *path);

#endif

/*
 * A local file of pooled measurements, series by series, which spares long walks the parsing of
 * every note. It names the notes tree that it was made from, and answers only for commits whose
 * notes are still the same. Each part has a checksum, and the file may be deleted at any time.
 */
#ifndef CRUCIBLE_NOTES_DIGEST_H
#define CRUCIBLE_NOTES_DIGEST_H

#include "notes/measurement.h"

/* The most commits that the digest of recent ones holds. */
#define DIGEST_RECENT_COMMITS 512

typedef struct Digest Digest;

/* Of all notes. Makes or renews the file first, if that is due and possible. NULL if none. */
Digest *digest_open(Store *store);

/* A second, small one, of the commits that short walks have lately read. NULL if there is none. */
Digest *digest_open_recent(Store *store);

/* Makes that one hold `commits`, if it can be written. It keeps others while it has room. */
void digest_keep_recent(Store *store, const GPtrArray *commits);

void digest_free(Digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_free)

/* Whether digest_open() is likely to find a file, and so to be quick. */
bool digest_exists(const Store *store);

/* In place of a row: the commit has no note, or one that must be read. */
enum { ROW_EMPTY = -1, ROW_UNKNOWN = -2 };

int digest_row(const Digest *digest, const char *commit);

/* Of all notes, the commits that are ROW_UNKNOWN, borrowed. Only they hold matches or retractions.
 */
GPtrArray *digest_unknown(const Digest *digest);

/* For extract.c; the types are in digest_file.h. */
struct DigestColumn;
const struct DigestFile *digest_file(const Digest *digest);

/* As digest_file_read(), but a damaged file is removed. Suits any thread. */
char *digest_read_column(const Digest *digest, const struct DigestColumn *column);

/* Whether the file's row no longer holds. */
bool digest_has_changed(const Digest *digest, guint row);

#endif

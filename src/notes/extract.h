/* The measurements of some series, taken out of a digest. */
#ifndef CRUCIBLE_NOTES_EXTRACT_H
#define CRUCIBLE_NOTES_EXTRACT_H

#include "notes/digest.h"

/* The series that `names` selects, as for measurements_read(), within a part of the alphabet. */
typedef struct {
	const char *const *names;
	const char *from, *before; /* NULL: no bound */
} Slice;

bool slice_holds(const Slice *slice, const char *name);

/* Slice: in order, parts of about `values` each, that together cover any series of `names`. */
GArray *digest_slices(const Digest *digest, const char *const *names, size_t values);

/* The measurements of a slice, by row. */
typedef struct Extract Extract;

/* NULL if the file is damaged, which is then removed. Suits any thread. */
Extract *digest_extract(const Digest *digest, const Slice *slice, bool with_times);
void extract_free(Extract *extract);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Extract, extract_free)

/* How many commits it holds any measurement of, leaving out those whose notes have changed. */
guint extract_count_rows(const Extract *extract, const Digest *digest);

/*
 * What measurements_read() gives, but without `ids`. The list and the samples are views into the
 * extract: they have their public members, and are not for GLib's functions.
 */
const GPtrArray *extract_row(const Extract *extract, int row);

#endif

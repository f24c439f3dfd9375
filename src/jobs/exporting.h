/* `export`: the notes, for other tools and other clones. `names` is as for measurements_read(). */
#ifndef CRUCIBLE_JOBS_EXPORTING_H
#define CRUCIBLE_JOBS_EXPORTING_H

#include "notes/store.h"

/* Takes whole lines, each with its end. Nothing in them acts on a terminal. */
typedef void (*LineSink)(void *data, const char *lines);

/* The measurements that stand on any branch or tag, oldest first. Counts them in `*count`. */
bool exporting_csv(Store *store, const char *const *names, LineSink sink, void *data, size_t *count,
		   GError **error);

/*
 * Every record of both refs, whatever its kind or commit, as formats/records.h has them, commit by
 * commit. With `names`, those of these series and their
 * regressions.
 */
bool exporting_records(Store *store, const char *const *names, LineSink sink, void *data,
		       size_t *count, GError **error);

#endif

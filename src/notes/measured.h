/* A stretch of history together with the measurements on it. */
#ifndef CRUCIBLE_NOTES_MEASURED_H
#define CRUCIBLE_NOTES_MEASURED_H

#include "git/history.h"
#include "notes/extract.h"

typedef struct {
	History *history;
	GPtrArray *measurements; /* by node: as from ratings_read(), or NULL if there are none */
	GPtrArray *extracts; /* private: what some of them borrow from, as extract_row() tells */
} Measured;

typedef struct {
	const char *const *revisions; /* arguments of `git rev-list` */
	const char *const *names;     /* as for measurements_read() */
	const char *platform;         /* interned; NULL: any */
	/*
	 * Stop after this many measured commits on the first-parent line, or perhaps earlier if
	 * there are no more; 0: never.
	 */
	size_t enough;
	const char *recipe; /* interned; NULL: any */
	bool with_times;    /* otherwise a measurement's `time` may be empty */
	/* If set, sees each measured commit's measurements, and may stop the walk before that. */
	bool (*suffices)(const GPtrArray *found, void *data);
	void *data;
} MeasuredQuery;

Measured *measured_walk(Store *store, const MeasuredQuery *query, GError **error);
/*
 * A whole walk that leaves in the digest what that holds. `rows` gets each node's digest_row(), and
 * `*digest` is the caller's to free, or NULL.
 */
Measured *measured_walk_rows(Store *store, const MeasuredQuery *query, GArray *rows,
			     Digest **digest, GError **error);

void measured_free(Measured *measured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measured, measured_free)

/* measurements_find() on one node, which may be NO_NODE. */
Measurement *measured_find(const Measured *measured, int node, const Series *series,
			   bool comparable);

/*
 * For each node, its closest ancestor that has the series on its platform, under any recipe, or
 * NO_NODE. The caller frees the array.
 */
int *measured_baselines(const Measured *measured, const Series *series);

#endif

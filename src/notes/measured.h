/* A stretch of history together with the measurements on it. */
#ifndef CRUCIBLE_NOTES_MEASURED_H
#define CRUCIBLE_NOTES_MEASURED_H

#include "git/history.h"
#include "notes/digest.h"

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
	/* If set, sees each measured commit's measurements, and may stop the walk before that. */
	bool (*suffices)(const GPtrArray *found, void *data);
	void *data;
} MeasuredQuery;

Measured *measured_walk(Store *store, const MeasuredQuery *query, GError **error);
void measured_free(Measured *measured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measured, measured_free)

/* The whole of a history, to be taken a few series at a time so that little memory is needed. */
typedef struct Sweep Sweep;

/* The arguments are as in a MeasuredQuery, and are borrowed. */
Sweep *sweep_begin(Store *store, const char *const *revisions, const char *const *names,
		   GError **error);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

/* The parts are in order of name, and each name is in one. */
guint sweep_parts(const Sweep *sweep);

/* Gets a part, which is only for reading and only lasts for the call. */
typedef void (*PartVisitor)(const Measured *measured, guint part, void *data);

/* Visits each part once, in any order, and on several threads at once. */
bool sweep_run(Sweep *sweep, PartVisitor visit, void *data, GError **error);

/* measurements_find() on one node, which may be NO_NODE. */
Measurement *measured_find(const Measured *measured, int node, const Series *series,
			   bool comparable);

/*
 * For each node, its closest ancestor that has the series on its platform, under any recipe, or
 * NO_NODE. The caller frees the array.
 */
int *measured_baselines(const Measured *measured, const Series *series);

#endif

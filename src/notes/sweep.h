/* The whole of a history, taken a few series at a time so that little memory is needed. */
#ifndef CRUCIBLE_NOTES_SWEEP_H
#define CRUCIBLE_NOTES_SWEEP_H

#include "notes/measured.h"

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

#endif

/* Files from today's tree that go into every commit measured, as they were when first read. */
#ifndef CRUCIBLE_MEASURE_OVERLAY_H
#define CRUCIBLE_MEASURE_OVERLAY_H

#include "git/repo.h"

typedef struct Overlay Overlay;

/*
 * Reads `paths`, which must outlive the overlay. Within a directory, ignored files are left out.
 * What a sparse checkout or a bare repository has not checked out comes from git.
 */
Overlay *overlay_read(const Repo *repo, const GPtrArray *paths, GError **error);
void overlay_free(Overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlay, overlay_free)

/* Of the names, modes and contents. */
const char *overlay_digest(const Overlay *overlay);

/* Replaces whatever `dir` has at the overlay's paths. */
bool overlay_apply(const Overlay *overlay, const char *dir, GError **error);

#endif

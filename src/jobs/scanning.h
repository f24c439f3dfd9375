/* `detect`: judges whole histories, and records the regressions that the notes lack. */
#ifndef CRUCIBLE_JOBS_SCANNING_H
#define CRUCIBLE_JOBS_SCANNING_H

#include "jobs/session.h"
#include "view/trend.h"

/*
 * Scans the series that `names` select, as for measurements_read(), on every branch and tag. The
 * session must have its config. A series that the config does not fit is passed over with a
 * warning.
 */
Scan *scanning_run(Session *session, const char *const *names, GError **error);
void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

#endif

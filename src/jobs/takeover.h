/* After an amend, a rebase or a squash, a commit with the same tree takes over the measurements. */
#ifndef CRUCIBLE_JOBS_TAKEOVER_H
#define CRUCIBLE_JOBS_TAKEOVER_H

#include "base/limits.h"
#include "jobs/session.h"

/*
 * Copies to each of `commits` the records, of whatever kind, that the measurements' ref has on
 * another commit with its tree, and writes them. That other is one of `earlier` (which may be
 * NULL), a branch's tip or in the reflog, and neither an ancestor nor a descendant. A copy keeps
 * its id and is the same line in every clone, so nothing ever counts twice. Open regressions
 * follow, as jobs/reworded.h says.
 *
 * Says whether anything was copied. A failure is a warning: the commit is then simply measured.
 */
bool takeover_run(const Session *session, const GPtrArray *commits, const GPtrArray *earlier);

#endif

/* After `git commit --amend` has changed only the message, an open regression follows its commit.
 */
#ifndef CRUCIBLE_JOBS_REWORDED_H
#define CRUCIBLE_JOBS_REWORDED_H

#include "jobs/session.h"

/*
 * Records on `commit`, with its hunt's result, each open regression that was detected at another
 * commit with the same tree and parents. The copy replaces that one, and is announced to nobody.
 */
bool reworded_take_regressions(const Session *session, const char *commit, GError **error);

#endif

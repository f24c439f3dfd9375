/* What the hooks queue for new commits. The outcome goes to the bulletin. */
#ifndef CRUCIBLE_JOBS_COMMITTED_H
#define CRUCIBLE_JOBS_COMMITTED_H

#include "jobs/session.h"

/* In the user's own git config: whether that may play engine games. */
#define COMMITTED_GAMES_KEY "crucible.hookgames"

/* Measures the commit, unless it can take over another's measurements. It starts no hunt. */
bool committed_measure(Session *session, const char *commit, GError **error);

#endif

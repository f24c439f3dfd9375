/* A worker of another process: see jobs/crew.h. */
#ifndef CRUCIBLE_JOBS_HAND_H
#define CRUCIBLE_JOBS_HAND_H

#include "jobs/session.h"

#define HAND_OPTION "--stdin"

/*
 * Answers the tasks on standard input until that ends, which also stops a task under way. It opens
 * the session: if it is away, on a repository of its own that it removes again.
 */
bool hand_serve(Session *session, GError **error);

#endif

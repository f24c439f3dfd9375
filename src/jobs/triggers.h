/*
 * What happens when git runs a hook. Each call is quick, opens no notes, and leaves anything slow
 * to a process of its own. They need only the session's repository.
 */
#ifndef CRUCIBLE_JOBS_TRIGGERS_H
#define CRUCIBLE_JOBS_TRIGGERS_H

#include "jobs/hooks.h"
#include "jobs/session.h"

/* What follows `git crucible hook` to start those processes. */
#define TRIGGER_WORK "work"
#define TRIGGER_SHARE "share"

/* `args` and `input` are what git gave the hook. */
bool trigger_fire(const Session *session, Hook hook, char **args, const char *input,
		  GError **error);

/* Pushes the notes to `crucible.remote`, and posts what came of it. Needs the whole session. */
void trigger_share(Session *session);

#endif

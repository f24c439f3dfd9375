/* `retract`: withdraws what was measured of a series at one commit. */
#ifndef CRUCIBLE_JOBS_RETRACTING_H
#define CRUCIBLE_JOBS_RETRACTING_H

#include "jobs/session.h"

typedef struct {
	const char *series; /* if none has this very name, all those under it */
	const char *commit;
	const char *platform; /* interned; NULL: this machine's */
	const char *reason;   /* or NULL */
} RetractRequest;

/* Records it, and gives the Measurements that it withdrew. To find none is an error. */
GPtrArray *retracting_run(const Session *session, const RetractRequest *request, GError **error);

/* Only a person closes a regression, so this says which open ones rest on those values. */
bool retracting_point_out(const Session *session, const char *commit, const GPtrArray *retracted,
			  GError **error);

#endif

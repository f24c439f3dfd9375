/* `doctor`: checks the config, the repository, the remote, the hooks and the machine. */
#ifndef CRUCIBLE_JOBS_CHECKUP_H
#define CRUCIBLE_JOBS_CHECKUP_H

#include "jobs/session.h"

typedef enum {
	HEALTH_OK,
	HEALTH_ADVICE, /* it works, but could do more or better */
	HEALTH_FAULT,  /* something fails, or can lose records */
} Health;

/* In the order of the enum. */
extern const char *const health_names[];

typedef struct {
	const char *topic;
	Health health;
	char *text;
	char *fix; /* NULL if it is ok, or if `text` has it */
} Finding;

/* An array of Finding. Asks the remote for its refs, and changes nothing there. */
GArray *checkup_run(Session *session);

/* Only the findings on refspecs that endanger the notes. Each has a fix. */
GArray *checkup_refspecs(Session *session);

#endif

/* `add`: records numbers that were measured elsewhere, and detects a regression in them. */
#ifndef CRUCIBLE_JOBS_ADDING_H
#define CRUCIBLE_JOBS_ADDING_H

#include "jobs/detecting.h"

typedef struct {
	const char *series, *commit;
	const char *const *values; /* each may carry a unit */
	/* NULL: as in the config, or else as the series had them last. */
	const char *unit, *better;
} AddRequest;

/* Nothing is recorded unless all of it is sound. The assessed value pools the commit's samples. */
bool adding_run(Session *session, const AddRequest *request, Assessment *assessment,
		GError **error);

#endif

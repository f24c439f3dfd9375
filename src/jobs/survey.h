/* `run`: measures commits, records them, and records the regressions that hold up. */
#ifndef CRUCIBLE_JOBS_SURVEY_H
#define CRUCIBLE_JOBS_SURVEY_H

#include "jobs/detecting.h"
#include "jobs/runner.h"

/* One summary of one commit. */
typedef struct {
	Subject *subject;
	const char *commit; /* interned */
	bool measured;      /* just now, and not earlier */
	GError *failure;    /* of the commit, which then has no assessment */
	Assessment assessment;
} SurveyResult;

typedef struct {
	const GPtrArray *subjects;
	const GPtrArray *commits; /* oldest first; the last descends from all others */
	bool skip_measured;       /* leave alone what has a value under today's recipe */
	const char *unjudged;     /* interned: a commit that is only a baseline here; or NULL */
} SurveyRequest;

/* An array of SurveyResult, by commit and then by subject. What was finished is kept on failure. */
GArray *survey_run(Runner *runner, const SurveyRequest *request, GError **error);

#endif

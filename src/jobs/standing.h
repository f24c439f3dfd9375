/* `run` for an engine: plays commits against earlier ones, and records the drops that hold up. */
#ifndef CRUCIBLE_JOBS_STANDING_H
#define CRUCIBLE_JOBS_STANDING_H

#include "jobs/survey.h"

/* Appends a SurveyResult to `results` for each of the request's commits that has a parent. */
bool standing_survey(Runner *runner, const SurveyRequest *request, Subject *subject,
		     GArray *results, GError **error);

#endif

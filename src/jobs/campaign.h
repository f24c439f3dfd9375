/* Several hunts in a row. Those of one report's benchmarks share their builds and runs. */
#ifndef CRUCIBLE_JOBS_CAMPAIGN_H
#define CRUCIBLE_JOBS_CAMPAIGN_H

#include "jobs/hunting.h"
#include "notes/ledger.h"

/* A campaign is an array of HuntRequest, whose commits are interned. */

/* The hunt that a regression gets when nobody has asked for another. */
HuntRequest campaign_request(Subject *subject, const Regression *regression);

/* For the regressions of `results`, an array of SurveyResult, that are due to be hunted. */
GArray *campaign_for_results(Runner *runner, const GArray *results, GError **error);

/*
 * For `request`, and for whatever else its runs can serve. If its subject is a benchmark, that is
 * the report's other regressions over the same range that are due. If it is a whole report, it is
 * each benchmark that is worse at the bad end, or else the one that comes nearest.
 */
GArray *campaign_around(Runner *runner, const HuntRequest *request, GError **error);

typedef bool (*HuntVisitor)(const HuntReport *report, void *data, GError **error);

/* Stops, with no error, after a hunt that was interrupted. */
bool campaign_run(Runner *runner, const GArray *campaign, HuntVisitor visit, void *data,
		  GError **error);

#endif

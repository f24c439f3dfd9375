/* The `report` executor: one run of a benchmark harness, and what it reports. */
#ifndef CRUCIBLE_MEASURE_HARNESS_H
#define CRUCIBLE_MEASURE_HARNESS_H

#include "config/recipe.h"
#include "measure/site.h"

/*
 * An array of Report: of standard output, or of each file that the run has written. If the summary
 * has a filter, `benchmarks` are the only ones to run; all do if it is empty. Fails as
 * executor_sample() does.
 */
GPtrArray *harness_run(const Summary *summary, const Site *site, const GPtrArray *benchmarks,
		       GError **error);

#endif

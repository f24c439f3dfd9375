/* Runs that a worker takes for this process: both ends of such a task. */
#ifndef CRUCIBLE_JOBS_DELEGATING_H
#define CRUCIBLE_JOBS_DELEGATING_H

#include "jobs/crew.h"
#include "jobs/runner.h"

/* The runner's workers, as many as there are slots that no other job needs. */
Crew *delegating_crew(Runner *runner, GError **error);

/* Asks for one run. Those of a number that is not exact all go to one worker. */
bool delegating_submit(Runner *runner, Subject *subject, const char *commit, GError **error);

/*
 * Waits for any of those, and then is as runner_sample(). Unless it fails for another reason than
 * the commit's, `*commit` is the one that it was of.
 */
bool delegating_collect(Runner *runner, Subject *subject, const char **commit, double *value,
			GError **error);

/* Counts a reply's builds. If it tells of a failure, keeps the job's log and sets the error. */
bool delegating_take_reply(Runner *runner, const cJSON *reply, GError **error);

/*
 * Runs a whole report once, here or on a launcher's worker, and records nothing. Gives the series'
 * names of the benchmarks that its harness says have failed. The array owns them.
 */
GPtrArray *delegating_list_failures(Runner *runner, Subject *suite, const char *commit,
				    GError **error);

/* The worker's side. */
bool delegating_serve(Runner *runner, Subject *subject, const cJSON *task, cJSON *reply,
		      GError **error);
void delegating_put_failure(const Runner *runner, cJSON *reply, const GError *failure);

#endif

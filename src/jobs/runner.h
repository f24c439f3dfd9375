/* The one way to measure a commit: build it if need be, run it, and keep the samples for the notes.
 */
#ifndef CRUCIBLE_JOBS_RUNNER_H
#define CRUCIBLE_JOBS_RUNNER_H

#include "jobs/builds.h"
#include "notes/hunt_record.h"

/* One reading that this process took, of a clean build. */
typedef struct {
	const Subject *subject;
	const char *commit; /* interned */
	double value;
} Taken;

typedef struct {
	Session *session;
	Builds builds;
	GArray *taken; /* Taken, in order */
	int runs, games;
	double run_seconds;
	const char *jobs;       /* how much to do at once, as the user typed it, or NULL */
	const char *unrecorded; /* a commit that stands for uncommitted work, or NULL */

	const char *launcher; /* if set, workers that it starts do all building and measuring */
	const char *cpu;      /* the model that they have, or NULL */
	struct Crew *crew;    /* NULL until it is needed */

	bool serving; /* it is such a worker, so its failures are for another to announce */

	/* Private. */
	GPtrArray *blueprints, *subjects, *waiting;
	double recorded_at;
} Runner;

Runner *runner_new(Session *session);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Makes a summary ready to measure. The runner owns the result. `threshold` may be NULL. */
Subject *runner_prepare(Runner *runner, const Summary *summary, const char *threshold,
			GError **error);

/* The same for each of `summaries`, with the threshold that the config gives it. */
GPtrArray *runner_prepare_all(Runner *runner, const GPtrArray *summaries, GError **error);

/* The commit's build, as from builds_get(). It fails as runner_read() does. */
Build *runner_build(Runner *runner, const Subject *subject, const char *commit, GError **error);

/* Ends the build's job with `failure`, drops the build, and sets an error that names the job. */
void runner_condemn(Runner *runner, Build *build, const GError *failure, GError **error);

/*
 * Takes one reading, in the subject's unit. What fails is tried once more. If error_is_commits(),
 * the message names the job, which is also runner->builds.last_job.
 */
bool runner_read(Runner *runner, Subject *subject, const char *commit, double *value,
		 GError **error);

/* For jobs/suite.h: one run, tried again and failing as above. A report gives no `value`. */
bool runner_sample(Runner *runner, Subject *subject, const char *commit, double *value,
		   GError **error);

/* The same: keeps the samples of one reading for the notes, and returns that reading. */
double runner_keep(Runner *runner, const Subject *subject, const char *commit, bool clean,
		   const GArray *samples);

/* Takes as many readings as the summary asks for, and gives their aggregate. */
bool runner_measure(Runner *runner, Subject *subject, const char *commit, double *value,
		    GError **error);

/* The readings of one commit that this process has taken. The caller frees the array. */
GArray *runner_readings(const Runner *runner, const Subject *subject, const char *commit);

/* Takes the subject's readings out of `taken`. They are still recorded. */
void runner_forget(Runner *runner, const Subject *subject);

/* The model of the processor that measures. Interned. */
const char *runner_cpu(const Runner *runner);

/* Writes the samples taken since the last time, with whatever else waits in the store. */
bool runner_record(Runner *runner, const char *message, GError **error);

/* Seconds since then. */
double runner_unrecorded_seconds(const Runner *runner);

/* What has been spent since `earlier`, itself a result of this or all zero. */
Cost runner_cost(const Runner *runner, Cost earlier);

/* A bound on work. 0 means none. */
typedef struct {
	double seconds;
	int runs; /* or games */
} Budget;

/* Reads "10min", "200runs" or "5000games". */
bool budget_parse(const char *text, Budget *budget, GError **error);
Budget budget_left(const Budget *budget, const Cost *cost);
bool budget_is_spent(const Budget *budget, const Cost *cost);

#endif

/*
 * The benchmarks of a `report` summary. Each is a Subject of its own, and one run of the harness
 * gives a reading of all that it ran, which waits until that benchmark is asked for one.
 */
#ifndef CRUCIBLE_JOBS_SUITE_H
#define CRUCIBLE_JOBS_SUITE_H

#include "jobs/runner.h"

struct Benchmark {
	Subject *suite;
	Summary summary;  /* the suite's, borrowed, with this one's name and settings */
	const char *name; /* for the harness's filter, interned; NULL until it has run */
	GQueue readings;  /* Taken: those that wait */
	bool wanted;      /* it is to be run along with any other */
};

void benchmark_free(Benchmark *benchmark);

/* Forgets the readings that wait. */
void benchmark_drop_readings(Benchmark *benchmark);

/* The suite's benchmark with that series' name. It may turn out not to exist. */
Subject *suite_find(Runner *runner, Subject *suite, const char *name);

/*
 * The benchmarks that a run of the whole harness reports on the commit, or with `skip_measured`
 * those that the notes have if there are any. The array borrows them. Fails as runner_read() does.
 */
GPtrArray *suite_list(Runner *runner, Subject *suite, const char *commit, bool skip_measured,
		      GError **error);

/* For the runner: one run, for the sake of `subject`, which is a suite or one of its benchmarks. */
bool suite_sample(Runner *runner, Subject *subject, const Build *build, GError **error);

/* Takes the oldest reading of the commit that waits. It is NaN if the run lacked the benchmark. */
bool benchmark_take(Benchmark *benchmark, const char *commit, double *value);

#endif

/* Experiments and summaries made ready to measure: with today's overlay and toolchain, hashed. */
#ifndef CRUCIBLE_JOBS_SUBJECT_H
#define CRUCIBLE_JOBS_SUBJECT_H

#include "jobs/session.h"
#include "measure/overlay.h"
#include "notes/measurement.h"

typedef struct {
	const Experiment *experiment;
	Overlay *overlay;
	char *digest; /* of all that defines its builds */
} Blueprint;

Blueprint *blueprint_new(const Session *session, const Experiment *experiment, GError **error);
void blueprint_free(Blueprint *blueprint);

typedef struct Benchmark Benchmark;

typedef struct {
	const Summary *summary;
	const Blueprint *blueprint;
	Series series;
	bool exact;
	const char *threshold; /* NULL: any real change counts */
	/* Until the unit is known, `series.unit` is "" and `criterion` has only its direction. */
	bool unit_known;
	Criterion criterion;
	bool warned;            /* of a caveat, which is said once */
	Openings *openings;     /* of an engine; otherwise NULL */
	GHashTable *benchmarks; /* of a report: Subject by its series' name; otherwise NULL */
	Benchmark *benchmark;   /* if it is one of those: see jobs/suite.h */
} Subject;

Subject *subject_new(const Session *session, const Summary *summary, const Blueprint *blueprint,
		     const char *threshold, GError **error);

void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* Fixes the unit, if it is not yet known. Fails if the threshold or limit is not of that kind. */
bool subject_adopt_unit(Subject *subject, const char *unit, GError **error);

/* The same, and for a benchmark the direction too, unless the config gives that. */
bool subject_adopt_series(Subject *subject, const Series *series, GError **error);

/* A report's benchmarks so far, by name. The array borrows them. */
GPtrArray *subject_list_benchmarks(const Subject *suite);

/* How many runs make one reading. A hunt sets outliers aside, which suits only the median. */
int subject_runs_per_reading(const Subject *subject);

#endif

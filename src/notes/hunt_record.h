/* A hunt as the notes have it. All its events sit on its bad end. */
#ifndef CRUCIBLE_NOTES_HUNT_RECORD_H
#define CRUCIBLE_NOTES_HUNT_RECORD_H

#include "notes/measurement.h"
#include "stats/verdict.h"

/* A culprit. The difference of its two values is its own change. */
typedef struct {
	const char *commit;
	double before, after; /* `after` is INFINITY if its run hangs */
	double margin;        /* half the 95% interval of the change; 0 if exact */
	double confidence;
} Blame;

/* Where a probe stands. */
typedef struct {
	const char *commit;
	Verdict verdict;
	double value; /* NaN if it was skipped, INFINITY if it hung */
	int runs;
} ProbeRecord;

/* One run, or one failure, that a hunt has seen. */
typedef struct {
	const char *commit;
	double value; /* NaN for a failure, INFINITY for a timeout */
	int sitting, order;
} RunRecord;

typedef struct {
	int builds, runs;
	double seconds;
	int games;
} Cost;

/* When read, its strings are borrowed from the events. */
typedef struct {
	const char *id, *regression;
	Series series;
	const char *good, *bad;
	bool first_parent;
	const char *strategy;
	const char *cpu;     /* the model that its latest sitting ran on, or NULL */
	const char *command; /* the flags of a hunt without a config, for display only, or NULL */
	/*
	 * Each time that a hunt begins or is taken up again is a sitting, numbered above all those
	 * that its regression is known to have had. This is the latest.
	 */
	int sitting;
	HuntState state;
	const char *job;     /* the failing one, if it failed */
	Cost cost;           /* of that sitting */
	GArray *culprits;    /* Blame */
	GPtrArray *suspects; /* commit ids */
	GArray *probes;      /* ProbeRecord */
	GArray *runs;        /* RunRecord, in order */
} HuntRecord;

HuntRecord *hunt_record_new(void);
void hunt_record_free(HuntRecord *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HuntRecord, hunt_record_free)

/* Folds one hunt's events, oldest first. NULL if no "started" event among them makes sense. */
HuntRecord *hunt_record_fold(const GPtrArray *events);

/* Adds the "started" event of the hunt's sitting. */
void hunt_record_add_start(Store *store, const HuntRecord *hunt);

/* Adds a "probe" event with those of `runs` that are of this probe. `job` may be NULL. */
void hunt_record_add_probe(Store *store, const HuntRecord *hunt, const ProbeRecord *probe,
			   const GArray *runs, const char *job);

/* Adds the "culprit" events and the "ended" event. */
void hunt_record_add_end(Store *store, const HuntRecord *hunt);

/* These fill in objects as both the notes and --json have them. */
void blame_put(cJSON *object, const char *commit_key, const Blame *blame);
void probe_put(cJSON *object, const char *commit_key, const ProbeRecord *probe);
void cost_put(cJSON *object, const Cost *cost);

/* A member that is a number, null for NaN, or null beside "timed_out": true for INFINITY. */
void value_put(cJSON *object, const char *key, double value);
double value_get(const cJSON *object, const char *key);

#endif

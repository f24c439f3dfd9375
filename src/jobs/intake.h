/* The last step of `import`: of what the sources hold, the notes get what they lack. */
#ifndef CRUCIBLE_JOBS_INTAKE_H
#define CRUCIBLE_JOBS_INTAKE_H

#include "config/recipe.h"
#include "formats/records.h"
#include "formats/report.h"
#include "notes/measurement.h"

typedef struct Intake Intake;

/* What many results share. */
typedef struct {
	Series series;
	const char *cpu;        /* for results that name no commit, and so were measured here */
	const Summary *summary; /* or NULL */
} Setting;

/* A result, and where and how it is to be recorded. */
typedef struct {
	const Result *result;
	const char *commit; /* interned */
	const Setting *setting;
} Arrival;

Aggregate arrival_aggregate(const Arrival *arrival);

Intake *intake_new(Store *store, Format format);
void intake_free(Intake *intake);

/* Either kind is borrowed until the store has been committed. One intake takes only one kind. */
void intake_add(Intake *intake, Arrival *arrival);
void intake_carry(Intake *intake, Carried *record);

typedef struct {
	size_t added, known; /* records that are new, and that the notes already had */
	size_t commits;
} Tally;

/* Counts, and unless `dry_run` is set adds the new records to the store. */
bool intake_finish(Intake *intake, bool dry_run, Tally *tally, GError **error);

#endif

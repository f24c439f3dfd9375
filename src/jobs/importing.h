/* `import`: records what other tools measured, or what `export` wrote. */
#ifndef CRUCIBLE_JOBS_IMPORTING_H
#define CRUCIBLE_JOBS_IMPORTING_H

#include "jobs/intake.h"
#include "jobs/session.h"

typedef struct {
	Format format;
	const char *const *names; /* of the sources, as for source_read(); may be empty */
	/* Each may be NULL. */
	const char *revision; /* for results that name no commit */
	const char *prefix;   /* of the series' names */
	const char *unit;     /* for results that have none */
	const char *better;   /* for results whose direction is not stated */
	bool keep_unknown;    /* record on full ids that this clone lacks */
	bool dry_run;
} ImportRequest;

/* What an import has for one series. */
typedef struct {
	Series series; /* as its last result has it */
	size_t measurements;
	double value; /* of that result */
} ImportedSeries;

typedef struct {
	Tally tally;
	GPtrArray *series; /* ImportedSeries, in the order of the files */
	GArray *omissions; /* Omission, with interned names */
	/*
	 * The series to scan for regressions: interned names, then NULL. Those whose values were
	 * all known are among them. JSON Lines gives none, since it carries its own regressions.
	 */
	GPtrArray *touched;
} Imported;

void imported_free(Imported *imported);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Imported, imported_free)

/*
 * Records all that the sources hold, as one notes commit, or else nothing. A record's id derives
 * from its content, so that one which the notes already have is not added again.
 */
Imported *importing_run(Session *session, const ImportRequest *request, GError **error);

#endif

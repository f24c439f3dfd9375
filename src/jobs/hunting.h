/* A hunt from its request to its report: begun or taken up again, searched, and checked. */
#ifndef CRUCIBLE_JOBS_HUNTING_H
#define CRUCIBLE_JOBS_HUNTING_H

#include "hunt/hunt.h"
#include "jobs/contest.h"
#include "notes/regression.h"

/* Without a budget, a noisy hunt stops to ask after this many runs. */
#define MOST_RUNS 2000

typedef struct {
	Subject *subject;
	const char *good; /* NULL: step back until the number was better */
	const char *bad;
	/* The criterion, and whether it is exact, come from the subject. */
	HuntRules rules;
	Budget budget;
	const char *command; /* as in HuntRecord */
} HuntRequest;

typedef struct {
	HuntRecord *record;    /* its strings are interned */
	GArray *probabilities; /* double: of each of the record's suspects, or NaN */
	Move move;             /* from end to end; a value is NaN if it is not known */
	bool ends_differ;      /* and so the record's regression is in the notes */
	int commits;           /* in the range */
	bool noisy;
	double noise, hiding, confidence; /* as in HuntStatus */
	char *failure;                    /* what the record's job failed of, or NULL */
	bool engine;
	GPtrArray *remarks; /* sentences on an engine's games, and on what to play next */
} HuntReport;

void hunt_report_free(HuntReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HuntReport, hunt_report_free)

/*
 * Runs a hunt to its end, going on from where the same request stopped. An interrupt is no error:
 * the hunt then ends cancelled.
 */
HuntReport *hunting_run(Runner *runner, const HuntRequest *request, GError **error);

/* Whether the move was raised for lying past its limit, so that no threshold applies to its hunt.
 */
bool hunting_is_for_limit(const Move *move);

/* Whether it is open, and no hunt of it has come to an end or is under way here. */
bool hunting_is_due(const Repo *repo, const Regression *regression);

#endif

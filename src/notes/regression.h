/* A regression, and the events that record it and the team's decisions on it. */
#ifndef CRUCIBLE_NOTES_REGRESSION_H
#define CRUCIBLE_NOTES_REGRESSION_H

#include "base/limits.h"
#include "notes/hunt_record.h"

typedef struct {
	const char *commit;
	double value; /* INFINITY: its run timed out */
} End;

/* A wrong-way move. */
typedef struct {
	Series series;
	Criterion criterion;
	End baseline, detected;
	/* Where noise blurs the step, the wider suspect range `after..until`; else both NULL. */
	const char *after, *until;
} Move;

/* The ends of the suspect range, wider or not. */
#define move_after(move) ((move)->after ? (move)->after : (move)->baseline.commit)
#define move_until(move) ((move)->until ? (move)->until : (move)->detected.commit)

typedef struct {
	bool resolved;
	const char *how; /* "fixed" or "accepted", if resolved */
	const char *who, *when, *why;
	const cJSON *event; /* that it was read from, or NULL */
} Decision;

/* Its strings are borrowed from the events, which the Ledger owns. */
typedef struct Regression Regression;
struct Regression {
	const char *id;
	Move move;
	const char *last_seen; /* a time */
	GPtrArray *hunts;      /* HuntRecord, latest first, borrowed */
	GPtrArray *decisions;  /* cJSON, borrowed: those that no other answers */
	Regression *successor; /* the one that replaces it on a reworded commit, or NULL */

	/* Regressions that are one and the same step form a group. */
	Regression *lead; /* the one that stands for the group */
	/* The rest is filled in on the lead alone. */
	GPtrArray *members; /* Regression, earliest first */
	GArray *culprits;   /* Blame */
	Decision decision;
};

/* Derived from the series' name, its platform and the two ends. The caller frees it. */
char *regression_id(const Series *series, const char *baseline, const char *detected);

/* From a "detected" event; NULL if that makes no sense. */
Regression *regression_parse(const cJSON *event);
void regression_free(Regression *regression);

/* Leaves in `decisions` only the events that no other answers, latest first. */
void regression_settle_decisions(Regression *regression);

/* This member's own decision: resolved if there is any, and every one that stands says so. */
Decision regression_own_decision(const Regression *regression);

/* This member's latest hunt, unless an earlier one went further; NULL if it has none. */
const HuntRecord *regression_hunt(const Regression *regression);

/* Adds the "detected" event, and returns it as store_add() does. */
cJSON *regression_add(Store *store, const Move *move);

/*
 * Adds a "resolved" or "reopened" event for every member of the lead's group. An acceptance names
 * the patches that it accepts, since their commits may never reach another clone.
 */
void regression_decide(Store *store, const Regression *lead, const Decision *decision);

/* The members "series" to "detected", as both the notes and --json have them. */
void move_put(cJSON *object, const Move *move);
void threshold_put(cJSON *object, const Criterion *criterion, const char *unit);
void end_put(cJSON *object, const char *key, End end);

/* "app/size rose from 10 KiB to 74 KiB: +64 KiB (+640.0%)". The caller frees it. */
char *move_describe(const Move *move);

#endif

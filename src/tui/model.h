/* What all pages share, and the knowledge of what has changed since they were loaded. */
#ifndef CRUCIBLE_TUI_MODEL_H
#define CRUCIBLE_TUI_MODEL_H

#include "jobs/session.h"
#include "view/regressions.h"

typedef enum {
	CHANGE_MEASUREMENTS = 1,
	CHANGE_LEDGER = 2,  /* `ledger` and `regressions` are new, and the old ones freed */
	CHANGE_HISTORY = 4, /* branches, tags, HEAD or the config */
	CHANGE_JOBS = 8,    /* likewise for `jobs` */
	CHANGE_ACTIVE = 16, /* a command has been queued, has begun or has ended */
	CHANGE_NOTES = CHANGE_MEASUREMENTS | CHANGE_LEDGER | CHANGE_HISTORY,
} Change;

typedef struct {
	Session *session; /* its config is NULL while that is unsound */
	bool all;         /* every branch and build, and not only HEAD and the commands */
	Ledger *ledger;
	GPtrArray *regressions; /* as from regressions_list() */
	GPtrArray *jobs;
	GHashTable *tags;    /* as from commits_tagged() */
	int running, queued; /* commands */

	/* Private. */
	char *marks[3];
	GHashTable *commits;
	GPtrArray *descriptions, *wanted, *scratch;
} Model;

void model_init(Model *model, Session *session, bool all);
void model_release(Model *model);

/*
 * Looks at what has `stirred`, a set of Stir, and adds to `changed` what it has loaded anew. After
 * a failure the model is whole, but old.
 */
bool model_refresh(Model *model, unsigned stirred, unsigned *changed, GError **error);

/* Makes the next refresh find everything changed. */
void model_forget(Model *model);

/* A commit's description. It is empty until model_describe() has been called. */
const Commit *model_commit(Model *model, const char *id);

/* Reads, in one go, the commits that were asked for in vain. False if there were none. */
bool model_describe(Model *model);

/* The job with that id, or NULL. `id` may be NULL. */
const Job *model_job(const Model *model, const char *id);

/* The command that is at work on the hunt, or else the last that was; or NULL. */
const Job *model_hunt_job(const Model *model, const HuntRecord *hunt);

/* A running or queued command that hunts the regression's group, or NULL. */
const Job *model_hunter(const Model *model, const Regression *regression);

/* Takes a string and keeps it until model_sweep(), so that it can be used in passing. */
const char *model_keep(Model *model, char *text);
void model_sweep(Model *model);

#endif

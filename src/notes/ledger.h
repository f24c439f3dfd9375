/* The state of every regression and hunt: a fold over the events, whatever their order. */
#ifndef CRUCIBLE_NOTES_LEDGER_H
#define CRUCIBLE_NOTES_LEDGER_H

#include "notes/regression.h"

typedef struct {
	GPtrArray *regressions; /* the lead of each group, latest first */
	GPtrArray *all;         /* Regression: every member, earliest first */
	GPtrArray *hunts;       /* HuntRecord, latest sitting first */
	GPtrArray *events;      /* cJSON */
	const Repo *repo;
} Ledger;

Ledger *ledger_load(Store *store, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* The member with exactly this id, or NULL. */
const Regression *ledger_get(const Ledger *ledger, const char *id);

/* The member whose id begins with `name`. None, or several groups, is an error. */
const Regression *ledger_find(const Ledger *ledger, const char *name, GError **error);

/* Whether `name` has the form of a regression's id, or of the start of one. */
bool ledger_is_id(const char *name);

#endif

/* The loop of a hunt: asks it for the next step, measures that, and keeps the journal. */
#ifndef CRUCIBLE_JOBS_SEARCH_H
#define CRUCIBLE_JOBS_SEARCH_H

#include "jobs/hunting.h"
#include "jobs/journal.h"
#include "jobs/priors.h"

/* jobs/hunting.c sets up all but `hunt` and what follows it. */
typedef struct {
	Runner *runner;
	const HuntRequest *request;
	Subject *subject;
	Cost start;
	GHashTable *failures; /* commit to message */
	GArray *inherited;    /* RunRecord: from other clones' hunts, with sittings from 1 */
	Ledger *ledger;
	History *history;
	Priors priors;
	Journal journal;
	Playing *playing; /* for an engine; otherwise NULL */

	Hunt *hunt;
	const char *hunt_unit; /* that its criterion was worked out in */
	const HuntStatus *status;
	bool raised; /* the regression is in the store */
	bool probed; /* a commit has had its first run since the journal was written */
	bool told_first, told_cost, told_gradual;
} Search;

void search_release(Search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_release)

/* Goes on until the hunt ends or its budget is spent. The status is valid even if it fails. */
bool search_run(Search *search, GError **error);

bool search_is_out_of_budget(const Search *search);

/* Interned. */
const char *search_commit(const Search *search, int node);

/* From end to end, as far as it is known. */
Move search_move(const Search *search);

#endif

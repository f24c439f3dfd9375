/* A hunt's trail in the notes: begun or taken up again, written as it goes, and closed. */
#ifndef CRUCIBLE_JOBS_JOURNAL_H
#define CRUCIBLE_JOBS_JOURNAL_H

#include "jobs/runner.h"
#include "notes/ledger.h"

typedef struct {
	Runner *runner;
	HuntRecord *record; /* its strings are interned, and its runs include earlier sittings' */
	Lock *lock;
	bool started;        /* the sitting is in the store */
	guint written;       /* of the record's runs */
	GHashTable *jobs;    /* commit to the id of its latest job */
	GHashTable *touched; /* the commits with news that is not written */
} Journal;

/*
 * The latest hunt that this clone began with the series, ends and options of `wanted`, if it is
 * not over, or if `even_if_over`. A NULL good end in `wanted` matches any.
 */
const HuntRecord *journal_find_resumable(const Repo *repo, const Ledger *ledger,
					 const HuntRecord *wanted, bool even_if_over);

/*
 * The hunts of the same question that other clones left unfinished, on a processor like that of
 * `wanted`. The array borrows them.
 */
GPtrArray *journal_find_foreign(const Repo *repo, const Ledger *ledger, const HuntRecord *wanted);

bool journal_began_here(const Repo *repo, const HuntRecord *hunt);

/* Whether a live process in this clone is working on the hunt. */
bool journal_is_live(const Repo *repo, const HuntRecord *hunt);

/* The name of its state, or "unfinished" if it was left running. */
const char *journal_state_name(const Repo *repo, const HuntRecord *hunt);

/* Begins a sitting of `resumed`, or of a new hunt if that is NULL. The journal takes `record`. */
bool journal_open(Journal *journal, Runner *runner, const Ledger *ledger, HuntRecord *record,
		  const HuntRecord *resumed, GError **error);

void journal_release(Journal *journal);

/* `value` is as in RunRecord. `job` may be NULL. */
void journal_add_run(Journal *journal, const char *commit, double value, const char *job);

/* The commit has evidence that is kept elsewhere, as games are. */
void journal_touch(Journal *journal, const char *commit, const char *job);

bool journal_is_behind(const Journal *journal);

/* Writes the runs added since the last time, with the verdicts that the record's probes have now.
 */
bool journal_write(Journal *journal, GError **error);

/* The same, and the hunt's end. */
bool journal_close(Journal *journal, GError **error);

#endif

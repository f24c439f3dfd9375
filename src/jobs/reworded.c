#include "jobs/reworded.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/history.h"
#include "notes/ledger.h"

#define HUNT_ID_LENGTH 10

typedef struct {
	const char *from, *to;
} Rewording;

static const char *renamed(const Rewording *rewording, const char *commit)
{
	return g_strcmp0(commit, rewording->from) ? commit : rewording->to;
}

/* Its runs stay with the original: they were not made on this commit. */
static void copy_hunt(Store *store, const HuntRecord *original, const char *regression,
		      const Rewording *rewording)
{
	g_autofree char *id = text_random_id("h", HUNT_ID_LENGTH);
	g_autoptr(GArray) culprits = g_array_copy(original->culprits);
	g_autoptr(GArray) probes = g_array_copy(original->probes);
	g_autoptr(GPtrArray) suspects = g_ptr_array_new();
	array_each (Blame, blame, culprits)
		blame->commit = renamed(rewording, blame->commit);
	array_each (ProbeRecord, probe, probes)
		probe->commit = renamed(rewording, probe->commit);
	ptr_array_each (const char, suspect, original->suspects)
		g_ptr_array_add(suspects, (char *)renamed(rewording, suspect));
	HuntRecord hunt = *original;
	hunt.id = id;
	hunt.regression = regression;
	hunt.bad = renamed(rewording, original->bad);
	hunt.culprits = culprits;
	hunt.probes = probes;
	hunt.suspects = suspects;
	hunt_record_add_start(store, &hunt);
	hunt_record_add_end(store, &hunt);
}

static void copy_regression(Store *store, const Ledger *ledger, const Regression *original,
			    const char *commit)
{
	Rewording rewording = { original->move.detected.commit, commit };
	Move move = original->move;
	move.detected.commit = commit;
	move.until = renamed(&rewording, move.until);
	json_put_string(regression_add(store, &move), "replaces", original->id);
	g_autofree char *id = regression_id(&move.series, move.baseline.commit, commit);
	const Regression *known = ledger_get(ledger, id);
	const HuntRecord *hunt = regression_hunt(original);
	if (hunt && hunt->state != HUNT_RUNNING && !(known && known->hunts->len))
		copy_hunt(store, hunt, id, &rewording);
}

/* A table from each of `commits` that this clone has to its tree and parents. */
static GHashTable *read_contents(const GPtrArray *commits, GError **error)
{
	g_autofree char *input = history_input(commits);
	g_autoptr(GPtrArray) lines =
		history_list(GIT_ARGS("--no-walk", "--ignore-missing", "--missing=allow-any",
				      "--no-commit-header", "--format=%H %T %P", "--stdin"),
			     input, error);
	if (!lines)
		return NULL;
	GHashTable *contents = string_table_owning(g_free);
	ptr_array_each (char, line, lines) {
		size_t length = strcspn(line, " ");
		g_hash_table_insert(contents, g_strndup(line, length),
				    g_strdup(g_strchomp(line + length)));
	}
	return contents;
}

static bool may_move(const Regression *regression, const char *commit)
{
	return !regression->successor && !regression->lead->decision.resolved &&
	       strcmp(regression->move.detected.commit, commit) != 0;
}

static bool copy_all(Store *store, const char *commit, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(store, error);
	if (!ledger)
		return false;
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	ptr_array_each (const Regression, regression, ledger->all)
		if (may_move(regression, commit))
			g_ptr_array_add(commits, (char *)regression->move.detected.commit);
	if (!commits->len)
		return true;
	g_ptr_array_add(commits, (char *)commit);
	g_autoptr(GHashTable) contents = read_contents(commits, error);
	if (!contents)
		return false;
	const char *own = g_hash_table_lookup(contents, commit);
	ptr_array_each (const Regression, regression, ledger->all)
		if (own && may_move(regression, commit) &&
		    !g_strcmp0(own,
			       g_hash_table_lookup(contents, regression->move.detected.commit)))
			copy_regression(store, ledger, regression, commit);
	return store_commit(store, "Take over regressions", error);
}

bool reworded_take_regressions(const Session *session, const char *commit, GError **error)
{
	if (store_is_empty(session->store, NOTES_REGRESSIONS))
		return true;
	/* Webhooks observe the session's store, and have already been told. */
	g_autoptr(Store) quiet = store_open(session->repo, error);
	return quiet && copy_all(quiet, commit, error) &&
	       (!store_has_written(quiet) || store_refresh(session->store, error));
}

#include "jobs/journal.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"

#define ID_LENGTH 10

/* A hunt began in this clone if its file is here, and is live while that is locked. */
static char *marker_path(const Repo *repo, const char *id)
{
	bool is_id = *id == 'h' && text_is_hex(id + 1, ID_LENGTH);
	return g_build_filename(repo->state_dir, "hunts", is_id ? id : "none", NULL);
}

bool journal_is_live(const Repo *repo, const HuntRecord *hunt)
{
	g_autofree char *path = marker_path(repo, hunt->id);
	return lock_is_held(path);
}

const char *journal_state_name(const Repo *repo, const HuntRecord *hunt)
{
	bool left = hunt->state == HUNT_RUNNING && !journal_is_live(repo, hunt);
	return left ? "unfinished" : hunt_state_names[hunt->state];
}

static bool same_question(const HuntRecord *hunt, const HuntRecord *wanted)
{
	return series_same(&hunt->series, &wanted->series) &&
	       hunt->series.recipe == wanted->series.recipe && !strcmp(hunt->bad, wanted->bad) &&
	       (!wanted->good || !strcmp(hunt->good, wanted->good)) &&
	       hunt->first_parent == wanted->first_parent &&
	       !strcmp(hunt->strategy, wanted->strategy);
}

bool journal_began_here(const Repo *repo, const HuntRecord *hunt)
{
	g_autofree char *path = marker_path(repo, hunt->id);
	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_unfinished(const HuntRecord *hunt)
{
	return hunt->state == HUNT_RUNNING || hunt->state == HUNT_CANCELLED ||
	       hunt->state == HUNT_INCONCLUSIVE;
}

GPtrArray *journal_find_foreign(const Repo *repo, const Ledger *ledger, const HuntRecord *wanted)
{
	GPtrArray *hunts = g_ptr_array_new();
	ptr_array_each (HuntRecord, hunt, ledger->hunts)
		if (same_question(hunt, wanted) && is_unfinished(hunt) && wanted->cpu &&
		    !g_strcmp0(hunt->cpu, wanted->cpu) && !journal_began_here(repo, hunt))
			g_ptr_array_insert(hunts, 0, hunt);
	return hunts;
}

const HuntRecord *journal_find_resumable(const Repo *repo, const Ledger *ledger,
					 const HuntRecord *wanted, bool even_if_over)
{
	ptr_array_each (const HuntRecord, hunt, ledger->hunts) {
		if (!same_question(hunt, wanted) || !journal_began_here(repo, hunt))
			continue;
		/* A failed hunt starts afresh: whatever broke its builds may have been mended. */
		return is_unfinished(hunt) || (even_if_over && hunt->state != HUNT_FAILED) ? hunt
											   : NULL;
	}
	return NULL;
}

bool journal_open(Journal *journal, Runner *runner, const Ledger *ledger, HuntRecord *record,
		  const HuntRecord *resumed, GError **error)
{
	const Repo *repo = runner->session->repo;
	g_autofree char *fresh = text_random_id("h", ID_LENGTH);
	g_autofree char *regression = regression_id(&record->series, record->good, record->bad);
	*journal = (Journal){ runner, record, .jobs = g_hash_table_new(NULL, NULL),
			      .touched = g_hash_table_new(NULL, NULL) };
	record->id = text_intern_string(resumed ? resumed->id : fresh);
	record->regression = text_intern_string(regression);
	ptr_array_each (const HuntRecord, hunt, ledger->hunts)
		if (!strcmp(hunt->regression, regression))
			record->sitting = MAX(record->sitting, hunt->sitting);
	record->sitting++;
	if (resumed)
		g_array_append_vals(record->runs, resumed->runs->data, resumed->runs->len);
	array_each (RunRecord, run, record->runs)
		run->commit = text_intern_string(run->commit);
	journal->written = record->runs->len;

	g_autofree char *folder = repo_state_folder(repo, "hunts", error);
	g_autofree char *path = marker_path(repo, record->id);
	if (!folder)
		return false;
	journal->lock = lock_take(path, LOCK_EXCLUSIVE, error);
	if (!journal->lock && !*error)
		error_set(error, ERROR_INPUT,
			  "the hunt %s is already running in this clone; wait for it, or stop it "
			  "first",
			  record->id);
	return journal->lock != NULL;
}

void journal_release(Journal *journal)
{
	g_clear_pointer(&journal->record, hunt_record_free);
	g_clear_pointer(&journal->lock, lock_release);
	g_clear_pointer(&journal->jobs, g_hash_table_unref);
	g_clear_pointer(&journal->touched, g_hash_table_unref);
}

void journal_add_run(Journal *journal, const char *commit, double value, const char *job)
{
	GArray *runs = journal->record->runs;
	RunRecord run = { text_intern_string(commit), value, journal->record->sitting,
			  (int)runs->len + 1 };
	g_array_append_val(runs, run);
	journal_touch(journal, run.commit, job);
}

void journal_touch(Journal *journal, const char *commit, const char *job)
{
	char *key = (char *)text_intern_string(commit);
	g_hash_table_insert(journal->jobs, key, (char *)text_intern_string(job));
	g_hash_table_add(journal->touched, key);
}

bool journal_is_behind(const Journal *journal)
{
	return g_hash_table_size(journal->touched) > 0;
}

static void add_probes(Journal *journal)
{
	const HuntRecord *record = journal->record;
	Store *store = journal->runner->session->store;
	if (!journal->started)
		hunt_record_add_start(store, record);
	journal->started = true;
	g_autoptr(GArray) fresh = array_new(RunRecord);
	for (; journal->written < record->runs->len; journal->written++)
		g_array_append_val(fresh, array_data(RunRecord, record->runs)[journal->written]);
	array_each (ProbeRecord, probe, record->probes)
		if (g_hash_table_contains(journal->touched, probe->commit))
			hunt_record_add_probe(store, record, probe, fresh,
					      g_hash_table_lookup(journal->jobs, probe->commit));
	g_hash_table_remove_all(journal->touched);
}

bool journal_write(Journal *journal, GError **error)
{
	add_probes(journal);
	return runner_record(journal->runner, "Record a probe", error);
}

bool journal_close(Journal *journal, GError **error)
{
	add_probes(journal);
	hunt_record_add_end(journal->runner->session->store, journal->record);
	return runner_record(journal->runner, "Record the end of a hunt", error);
}

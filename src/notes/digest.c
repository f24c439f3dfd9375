#include "notes/digest.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "git/history.h"
#include "notes/digest_file.h"

/* With more notes changed than this, renewing the file soon costs less than reading them. */
#define MOST_CHANGED 64

#define FILE_OF_ALL "digest"
#define FILE_OF_RECENT "digest-recent"

struct Digest {
	char *path;
	bool whole;          /* a commit that it does not name has no note */
	DigestFile *file;    /* NULL while there is none */
	GHashTable *changed; /* the commits whose notes may differ from the file's */
	GHashTable *rows;    /* commit to its row plus 1 */
};

static char *digest_path(const Store *store, bool whole)
{
	return g_build_filename(store_repo(store)->state_dir, whole ? FILE_OF_ALL : FILE_OF_RECENT,
				NULL);
}

bool digest_exists(const Store *store)
{
	g_autofree char *path = digest_path(store, true);
	return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* A file is of no use once git has pruned the tree that it was made from. */
static Digest *load(Store *store, bool whole)
{
	Digest *digest = g_new(Digest, 1);
	*digest = (Digest){ digest_path(store, whole), whole, .rows = string_table_new(NULL) };
	DigestFile *file = digest_file_open(digest->path);
	digest->changed = file ? store_changes(store, NOTES_MEASUREMENTS, file->tree.hex) : NULL;
	if (!digest->changed || file->whole != whole) {
		digest_file_free(file);
		return digest;
	}
	digest->file = file;
	return digest;
}

/* Made at first use: some walks need only the columns. */
static GHashTable *rows_of(const Digest *digest)
{
	const DigestFile *file = digest->file;
	if (!file || g_hash_table_size(digest->rows))
		return digest->rows;
	for (guint row = 0; row < file->commits->len; row++)
		g_hash_table_insert(digest->rows, file->commits->pdata[row],
				    GUINT_TO_POINTER(row + 1));
	return digest->rows;
}

static void draft_note(Draft *draft, Store *store, const char *commit)
{
	g_autoptr(GPtrArray) found = measurements_read_plain(store, commit);
	if (!found) {
		draft_add_unknown(draft, commit);
		return;
	}
	guint row = draft_add_row(draft, commit);
	for (guint rank = 0; rank < found->len; rank++)
		draft_add_cell(draft, row, rank, found->pdata[rank]);
}

/* In the order of history, which is that of walks, and of the deltas in a pack. */
static GPtrArray *put_in_order(GHashTable *commits)
{
	g_autoptr(GPtrArray) history =
		history_list(GIT_ARGS("--topo-order", "--ignore-missing", "--branches", "--remotes",
				      "--tags", "HEAD", "--"),
			     NULL, NULL);
	g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
	GPtrArray *ordered = g_ptr_array_new();
	void *commit;
	for (guint i = 0; history && i < history->len; i++)
		if (g_hash_table_lookup_extended(commits, history->pdata[i], &commit, NULL) &&
		    g_hash_table_add(placed, commit))
			g_ptr_array_add(ordered, commit);
	GHashTableIter iter;
	for (g_hash_table_iter_init(&iter, commits); g_hash_table_iter_next(&iter, &commit, NULL);)
		if (!g_hash_table_contains(placed, commit))
			g_ptr_array_add(ordered, commit);
	return ordered;
}

char *digest_read_column(const Digest *digest, const Column *column)
{
	char *cells = digest_file_read(digest->file, column);
	if (!cells)
		unlink(digest->path);
	return cells;
}

/* Copies what still holds from the old file: all of it, or the commits in `kept`. */
static bool draft_unchanged(Draft *draft, const Digest *digest, GHashTable *kept)
{
	const DigestFile *file = digest->file;
	g_autofree int *rows = g_new(int, file->commits->len);
	for (guint row = 0; row < file->commits->len; row++) {
		const char *commit = file->commits->pdata[row];
		rows[row] = ROW_UNKNOWN;
		if (g_hash_table_contains(digest->changed, commit) ||
		    (kept && !g_hash_table_contains(kept, commit)))
			continue;
		if (row < file->digested)
			rows[row] = (int)draft_add_row(draft, commit);
		else
			draft_add_unknown(draft, commit);
	}
	array_each (Column, column, file->columns) {
		g_autofree char *cells = digest_read_column(digest, column);
		if (!cells)
			return false;
		cells_each (cell, cells, column) {
			GArray samples;
			Measurement measurement = cell_measurement(cell, column, &samples);
			if (rows[cell->row] >= 0)
				draft_add_cell(draft, (guint)rows[cell->row], cell->rank,
					       &measurement);
		}
	}
	return true;
}

/* NULL for whoever cannot write, or finds another at it. They read the notes instead. */
static Lock *take_turn(const Store *store)
{
	const Repo *repo = store_repo(store);
	g_autoptr(Lock) turn = repo_lock(repo, FILE_OF_ALL, LOCK_EXCLUSIVE, NULL);
	return access(repo->state_dir, W_OK) ? NULL : g_steal_pointer(&turn);
}

/* Writes a file of the notes on `fresh`, and of what draft_unchanged() takes from the old one. */
static bool rewrite(const Digest *old, Store *store, const GPtrArray *fresh, GHashTable *kept)
{
	g_autoptr(Draft) draft = draft_new();
	store_expect(store, NOTES_MEASUREMENTS, fresh);
	ptr_array_each (const char, commit, fresh) {
		if (!interrupt_check(NULL))
			return false;
		draft_note(draft, store, commit);
	}
	return (!old->file || draft_unchanged(draft, old, kept)) &&
	       draft_save(draft, store_tree(store, NOTES_MEASUREMENTS), old->whole, old->path);
}

static bool renew(const Digest *old, Store *store)
{
	g_autoptr(Lock) turn = take_turn(store);
	if (!turn)
		return false;
	g_autoptr(GHashTable) changed = old->file ? g_hash_table_ref(old->changed)
						  : store_changes(store, NOTES_MEASUREMENTS, "");
	g_autoptr(GPtrArray) fresh = changed ? put_in_order(changed) : NULL;
	return fresh && rewrite(old, store, fresh, NULL);
}

Digest *digest_open(Store *store)
{
	g_autoptr(Digest) digest = load(store, true);
	if ((!digest->file || g_hash_table_size(digest->changed) > MOST_CHANGED) &&
	    renew(digest, store)) {
		digest_free(digest);
		digest = load(store, true);
	}
	return digest->file ? g_steal_pointer(&digest) : NULL;
}

Digest *digest_open_recent(Store *store)
{
	g_autoptr(Digest) digest = load(store, false);
	return digest->file ? g_steal_pointer(&digest) : NULL;
}

void digest_keep_recent(Store *store, const GPtrArray *commits)
{
	g_autoptr(Lock) turn = take_turn(store);
	if (!turn)
		return;
	g_autoptr(Digest) old = load(store, false);
	g_autoptr(GPtrArray) fresh = g_ptr_array_new();
	g_autoptr(GHashTable) kept = string_table_new(NULL);
	ptr_array_each (char, commit, commits) {
		g_hash_table_add(kept, commit);
		if (!g_hash_table_contains(rows_of(old), commit) ||
		    g_hash_table_contains(old->changed, commit))
			g_ptr_array_add(fresh, commit);
	}
	for (guint row = 0; old->file && row < old->file->commits->len; row++)
		if (g_hash_table_size(kept) < DIGEST_RECENT_COMMITS)
			g_hash_table_add(kept, old->file->commits->pdata[row]);
	rewrite(old, store, fresh, kept);
}

void digest_free(Digest *digest)
{
	if (!digest)
		return;
	digest_file_free(digest->file);
	g_clear_pointer(&digest->changed, g_hash_table_unref);
	g_hash_table_unref(digest->rows);
	g_free(digest->path);
	g_free(digest);
}

int digest_row(const Digest *digest, const char *commit)
{
	if (g_hash_table_size(digest->changed) && g_hash_table_contains(digest->changed, commit))
		return ROW_UNKNOWN;
	int row = GPOINTER_TO_INT(g_hash_table_lookup(rows_of(digest), commit)) - 1;
	if (row < 0)
		return digest->whole ? ROW_EMPTY : ROW_UNKNOWN;
	return row < (int)digest->file->digested ? row : ROW_UNKNOWN;
}

GPtrArray *digest_unknown(const Digest *digest)
{
	GPtrArray *unknown = g_ptr_array_new();
	const GPtrArray *commits = digest->file->commits;
	for (guint row = digest->file->digested; row < commits->len; row++)
		if (!g_hash_table_contains(digest->changed, commits->pdata[row]))
			g_ptr_array_add(unknown, commits->pdata[row]);
	GHashTableIter iter;
	void *commit;
	for (g_hash_table_iter_init(&iter, digest->changed);
	     g_hash_table_iter_next(&iter, &commit, NULL);)
		g_ptr_array_add(unknown, commit);
	return unknown;
}

const DigestFile *digest_file(const Digest *digest)
{
	return digest->file;
}

bool digest_has_changed(const Digest *digest, guint row)
{
	return g_hash_table_contains(digest->changed, digest->file->commits->pdata[row]);
}

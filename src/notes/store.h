/*
 * The two notes refs, as sets of records: JSON objects, one to a line, that are only ever added.
 * docs/notes.md specifies them.
 */
#ifndef CRUCIBLE_NOTES_STORE_H
#define CRUCIBLE_NOTES_STORE_H

#include "git/objects.h"
#include "notes/record.h"

typedef enum { NOTES_MEASUREMENTS, NOTES_REGRESSIONS, NOTES_REFS } NotesRef;

#define NOTES_PREFIX "refs/notes/crucible/"

/* Fetched notes wait under this, in a folder for each remote, to be merged. */
#define TRACKING_PREFIX "refs/crucible/remotes/"

/* What follows either prefix, in the order of the enum, NULL-terminated. */
extern const char *const notes_ref_names[];

typedef struct Store Store;

/* Reads see each ref as it was at opening, or when the store last wrote to it. */
Store *store_open(Repo *repo, GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

bool store_is_empty(const Store *store, NotesRef ref);

/* The notes commit that reads see, or "". */
const char *store_tip(const Store *store, NotesRef ref);

/* Makes reads see the notes as they are now. */
bool store_refresh(Store *store, GError **error);

/* The notes of one remote, as last fetched. */
typedef struct {
	const char *folder;        /* under TRACKING_PREFIX; interned */
	ObjectId tips[NOTES_REFS]; /* empty where it had none */
} Fetched;

/* Fetched, as of opening or the last store_refresh(). */
const GArray *store_fetched(const Store *store);

/*
 * Gets a record of today's format that has an id and a kind, and is about the commit that it
 * sits on. It may steal the record. Returning false says that the record made no sense.
 */
typedef bool (*RecordVisitor)(cJSON **record, void *data);

/*
 * Visits the records on `commit`, or on every commit if that is NULL. The same record may come
 * twice. With `words`, lines that cannot contain any of them are not even parsed.
 */
bool store_read(Store *store, NotesRef ref, const char *commit, const char *const *words,
		RecordVisitor visit, void *data, GError **error);

/* The set of the ids of the records on `commit`. */
GHashTable *store_read_ids(Store *store, NotesRef ref, const char *commit, GError **error);

/* Gets ready for reads, beside whatever the caller does next. */
void store_warm_up(Store *store);

/* Says that the notes on `commits` will be read next, in that order, which makes it quicker. */
void store_expect(Store *store, NotesRef ref, const GPtrArray *commits);

/*
 * Visits every record on `commit`. False if any line or object is unreadable or makes no sense to
 * the visitor; that does not count towards store_unreadable().
 */
bool store_try_read(Store *store, NotesRef ref, const char *commit, RecordVisitor visit,
		    void *data);

/*
 * The set of commits whose notes may differ from those of an earlier store_tree(), or of "" for
 * none. NULL if that cannot be told.
 */
GHashTable *store_changes(Store *store, NotesRef ref, const char *tree);

/* The id of the tree that reads see, once a read or store_changes() has succeeded. */
const char *store_tree(const Store *store, NotesRef ref);

/* How many bytes of notes and their trees have been read so far. */
size_t store_bytes_read(const Store *store);

/* Whether it has moved a ref. */
bool store_has_written(const Store *store);

const Repo *store_repo(const Store *store);

/* How many distinct lines reads have passed over. They stay in the notes untouched. */
size_t store_unreadable(const Store *store);

/*
 * Begins a record about `commit`, for the caller to fill in. `text` may be NULL. The store owns
 * the record, and writes it at the next store_commit().
 */
cJSON *store_add(Store *store, NotesRef ref, const char *commit, const char *kind,
		 const char *text);

/* The same for a record that is complete, and is about the commit that it names. */
void store_add_whole(Store *store, NotesRef ref, cJSON *record);

typedef cJSON *(*RecordMaker)(const void *seed);

/*
 * For more measurements than would fit in memory as records: each is made from its seed as it is
 * written, perhaps more than once. Takes the array, and one call for each commit.
 */
void store_add_later(Store *store, const char *commit, GPtrArray *seeds, RecordMaker make);

/*
 * Writes all that was added as one notes commit per ref, on disk before this returns. Others may
 * write at the same time. After a failure the records are still waiting.
 */
bool store_commit(Store *store, const char *message, GError **error);

#define MOST_OBSERVED_LATE 100

/*
 * Sees the records of each store_commit(), once they are on disk; never those that are merged in.
 * Of those from store_add_later() it sees MOST_OBSERVED_LATE, and `more` counts the rest.
 */
typedef void (*StoreObserver)(const GPtrArray *records, guint more, void *data);
void store_observe(Store *store, StoreObserver observer, void *data);

/* What merges have brought. */
typedef struct {
	size_t measurements, retractions;
	GPtrArray *events; /* cJSON: the readable records that the regressions' ref gained */
} Gain;

/*
 * Makes each ref hold the lines of `fetched` as well as its own, and descend from it, with the
 * guarantees of store_commit(). No line is ever dropped, whatever was done to the other side.
 * Adds to `gain`.
 */
bool store_merge(Store *store, const Fetched *fetched, Gain *gain, GError **error);

#endif

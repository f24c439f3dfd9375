#include "notes/store.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/history.h"
#include "git/refs.h"
#include "notes/merge.h"
#include "notes/waiting.h"

#define MOST_ATTEMPTS 200
#define ANONYMOUS "git crucible <>"

const char *const notes_ref_names[] = { "measurements", "regressions", NULL };

typedef struct {
	ObjectId commit, tree; /* empty if the ref does not exist; `tree` until it is needed */
} Tip;

struct Store {
	Repo *repo;
	Objects *objects;
	NoteTrees *trees;
	Tip tips[NOTES_REFS];
	GArray *fetched;
	Waiting *added[NOTES_REFS];
	GHashTable *unreadable; /* hashes of lines */
	bool has_written;
	StoreObserver observer;
	void *observer_data;
};

static Fetched *fetched_in(GArray *all, const char *folder)
{
	array_each (Fetched, fetched, all)
		if (fetched->folder == folder)
			return fetched;
	g_array_append_val(all, ((Fetched){ folder }));
	return &array_data(Fetched, all)[all->len - 1];
}

/* Takes a line "ID NAME". */
static void take_ref(Store *store, char *line)
{
	char *name = strchr(line, ' '), *leaf = strrchr(line, '/');
	int ref = name && leaf ? text_index(notes_ref_names, leaf + 1) : -1;
	if (ref < 0 || strcmp(leaf + 1, notes_ref_names[ref]) != 0)
		return;
	*name++ = *leaf = '\0';
	if (g_str_has_prefix(name, TRACKING_PREFIX)) {
		const char *folder = text_intern_string(name + strlen(TRACKING_PREFIX));
		id_set(&fetched_in(store->fetched, folder)->tips[ref], line);
	} else if (strlen(name) + 1 == strlen(NOTES_PREFIX)) {
		id_set(&store->tips[ref].commit, line);
	}
}

bool store_refresh(Store *store, GError **error)
{
	g_autoptr(GPtrArray) lines =
		git_lines(GIT_ARGS("for-each-ref", "--format=%(objectname) %(refname)",
				   NOTES_PREFIX, TRACKING_PREFIX),
			  NULL, error);
	if (!lines)
		return false;
	memset(store->tips, 0, sizeof store->tips);
	g_array_set_size(store->fetched, 0);
	ptr_array_each (char, line, lines)
		take_ref(store, line);
	return true;
}

Store *store_open(Repo *repo, GError **error)
{
	g_autoptr(Store) store = g_new0(Store, 1);
	store->repo = repo;
	store->objects = objects_new(repo);
	store->trees = note_trees_new(store->objects);
	store->fetched = array_new(Fetched);
	store->unreadable = g_hash_table_new(NULL, NULL);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		store->added[ref] = waiting_new();
	return store_refresh(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_free(Store *store)
{
	if (!store)
		return;
	note_trees_free(store->trees);
	objects_free(store->objects);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		waiting_free(store->added[ref]);
	g_array_unref(store->fetched);
	g_hash_table_unref(store->unreadable);
	g_free(store);
}

bool store_is_empty(const Store *store, NotesRef ref)
{
	return !*store->tips[ref].commit.hex;
}

const char *store_tip(const Store *store, NotesRef ref)
{
	return store->tips[ref].commit.hex;
}

const GArray *store_fetched(const Store *store)
{
	return store->fetched;
}

const char *store_tree(const Store *store, NotesRef ref)
{
	return store->tips[ref].tree.hex;
}

const Repo *store_repo(const Store *store)
{
	return store->repo;
}

size_t store_bytes_read(const Store *store)
{
	return objects_bytes_read(store->objects);
}

bool store_has_written(const Store *store)
{
	return store->has_written;
}

size_t store_unreadable(const Store *store)
{
	return g_hash_table_size(store->unreadable);
}

/* Finds the tree of the tip, if there is one. */
static bool load_tree(Store *store, Tip *tip, GError **error)
{
	if (!*tip->commit.hex || *tip->tree.hex)
		return true;
	g_autoptr(GBytes) commit =
		objects_read(store->objects, tip->commit.hex, OBJECT_COMMIT, error);
	if (!commit)
		return false;
	size_t digits = objects_id_digits(store->objects);
	if (g_bytes_get_size(commit) <= strlen("tree ") + digits)
		return error_fail(error, ERROR_SYSTEM,
				  "the notes commit %s is damaged; run 'git fsck'",
				  tip->commit.hex);
	memcpy(tip->tree.hex, (const char *)g_bytes_get_data(commit, NULL) + strlen("tree "),
	       digits);
	return true;
}

typedef struct {
	Store *store;
	const char *const *words;
	RecordVisitor visit;
	void *data;
	bool trying, failed;
} Reader;

static bool may_mention(const char *line, size_t length, const char *const *words)
{
	for (const char *const *word = words; word && *word; word++)
		if (memmem(line, length, *word, strlen(*word)))
			return true;
	/* An escape could spell any word. */
	return !words || memchr(line, '\\', length);
}

static bool read_line(const Reader *reader, const char *commit, const char *line, size_t length)
{
	while (length && g_ascii_isspace(line[length - 1]))
		length--;
	if (!length || !may_mention(line, length, reader->words))
		return true;
	g_autoptr(cJSON) record = record_parse(commit, line, length);
	return record && reader->visit(&record, reader->data);
}

static void read_note(const NoteText *note, void *data)
{
	Reader *reader = data;
	const char *line;
	for (size_t at = 0, size; note_next_line(note, &at, &line, &size);) {
		if (read_line(reader, note->commit, line, size))
			continue;
		reader->failed = true;
		if (reader->trying)
			return;
		g_autoptr(GBytes) bytes = g_bytes_new_static(line, size);
		g_hash_table_add(reader->store->unreadable,
				 GUINT_TO_POINTER(g_bytes_hash(bytes) ^ g_str_hash(note->commit)));
	}
}

static bool read_notes(Reader *reader, NotesRef ref, const char *commit, GError **error)
{
	Store *store = reader->store;
	return store_is_empty(store, ref) || (load_tree(store, &store->tips[ref], error) &&
					      note_trees_read(store->trees, store_tree(store, ref),
							      commit, read_note, reader, error));
}

bool store_read(Store *store, NotesRef ref, const char *commit, const char *const *words,
		RecordVisitor visit, void *data, GError **error)
{
	return read_notes(&(Reader){ store, words, visit, data }, ref, commit, error);
}

static bool collect_id(cJSON **record, void *ids)
{
	g_hash_table_add(ids, g_strdup(json_get_string(*record, "id", "")));
	return true;
}

GHashTable *store_read_ids(Store *store, NotesRef ref, const char *commit, GError **error)
{
	g_autoptr(GHashTable) ids = string_table_owning(NULL);
	return store_read(store, ref, commit, NULL, collect_id, ids, error) ? g_steal_pointer(&ids)
									    : NULL;
}

void store_warm_up(Store *store)
{
	if (!store_is_empty(store, NOTES_MEASUREMENTS))
		objects_warm_up(store->objects);
}

void store_expect(Store *store, NotesRef ref, const GPtrArray *commits)
{
	if (commits->len > 1 && load_tree(store, &store->tips[ref], NULL))
		note_trees_expect(store->trees, GIT_ARGS(store_tree(store, ref)), commits);
}

bool store_try_read(Store *store, NotesRef ref, const char *commit, RecordVisitor visit, void *data)
{
	Reader reader = { store, NULL, visit, data, .trying = true };
	return read_notes(&reader, ref, commit, NULL) && !reader.failed;
}

GHashTable *store_changes(Store *store, NotesRef ref, const char *tree)
{
	return load_tree(store, &store->tips[ref], NULL)
		       ? note_trees_differ(store->trees, tree, store_tree(store, ref), NULL)
		       : NULL;
}

cJSON *store_add(Store *store, NotesRef ref, const char *commit, const char *kind, const char *text)
{
	g_autofree char *id = text_random_id("", RECORD_ID_DIGITS);
	g_autofree char *now = text_now();
	cJSON *record = record_new(text, id, commit, kind, now);
	store_add_whole(store, ref, record);
	return record;
}

void store_add_whole(Store *store, NotesRef ref, cJSON *record)
{
	waiting_add(store->added[ref], record);
}

void store_add_later(Store *store, const char *commit, GPtrArray *seeds, RecordMaker make)
{
	waiting_add_later(store->added[NOTES_MEASUREMENTS], commit, seeds, make);
}

/* Gives `next`, which has its tree, a commit. Either parent may be "". */
static bool write_commit(Store *store, Tip *next, const char *first, const char *second,
			 const char *message, GError **error)
{
	g_autofree char *identity = repo_identity(store->repo);
	g_autofree char *signature =
		g_strdup_printf("%s %" G_GINT64_FORMAT " +0000", identity ? identity : ANONYMOUS,
				g_get_real_time() / G_USEC_PER_SEC);
	g_autoptr(GString) commit = g_string_new("");
	g_string_append_printf(commit, "tree %s\n", next->tree.hex);
	for (const char *const *parent = GIT_ARGS(first, second); *parent; parent++)
		if (**parent)
			g_string_append_printf(commit, "parent %s\n", *parent);
	g_string_append_printf(commit, "author %s\ncommitter %s\n\n%s\n", signature, signature,
			       message);
	return objects_write(store->objects, OBJECT_COMMIT, commit, &next->commit, error);
}

/* A change of the notes, which may have to be worked out more than once. */
typedef struct {
	const char *message;
	/* Turns `next`, a copy of the ref's tip, into what that is to become. */
	bool (*advance)(Store *store, NotesRef ref, Tip *next, void *data, GError **error);
	void *data;
} Update;

/* One compare-and-swap of every ref that is to move. */
static bool try_update(Store *store, const Update *update, GError **error)
{
	Tip next[NOTES_REFS] = { store->tips[0], store->tips[1] };
	g_autoptr(GString) moves = g_string_new("");
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		if (!update->advance(store, ref, &next[ref], update->data, error))
			return false;
		if (strcmp(next[ref].commit.hex, store_tip(store, ref)) != 0)
			refs_plan(moves, NOTES_PREFIX, notes_ref_names[ref], store_tip(store, ref),
				  next[ref].commit.hex);
	}
	if (moves->len && !(objects_flush(store->objects, error) &&
			    refs_move(store->repo, moves, update->message, error)))
		return false;
	store->has_written |= moves->len > 0;
	memcpy(store->tips, next, sizeof next);
	return true;
}

/* Catches up with other writers. False if there were none, so that trying again is no use. */
static bool catch_up(Store *store)
{
	Tip before[NOTES_REFS] = { store->tips[0], store->tips[1] };
	bool moved = false;
	store_refresh(store, NULL);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		moved |= strcmp(before[ref].commit.hex, store_tip(store, ref)) != 0;
	return moved;
}

static bool run_update(Store *store, const Update *update, GError **error)
{
	/* Our own writers queue here to spare each other wasted attempts. Safety is the swap's. */
	g_autoptr(Lock) turn = repo_lock(store->repo, "notes", LOCK_EXCLUSIVE, NULL);
	if (!turn && (turn = repo_lock(store->repo, "notes", LOCK_WAIT, NULL)))
		catch_up(store);
	for (int attempt = 0;; attempt++) {
		g_autoptr(GError) failure = NULL;
		if (try_update(store, update, &failure))
			return true;
		bool met_gc = objects_abandon(store->objects);
		g_usleep((gulong)g_random_int_range(0, 1 + 1000 * MIN(attempt, 20)));
		if (attempt == MOST_ATTEMPTS || !(catch_up(store) || met_gc)) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
	}
}

static bool secure(Store *store, GError **error)
{
	if (objects_secure(store->objects, error))
		return true;
	g_prefix_error(error, "the notes are written, but a 'git gc' that runs may prune them, so "
			      "check with 'git fsck': ");
	return false;
}

static bool append_added(Store *store, NotesRef ref, Tip *next, void *message, GError **error)
{
	if (waiting_is_empty(store->added[ref]))
		return true;
	g_autoptr(GArray) changes = waiting_changes(store->added[ref]);
	return load_tree(store, next, error) &&
	       note_trees_change(store->trees, &next->tree, changes, error) &&
	       write_commit(store, next, store_tip(store, ref), "", message, error);
}

bool store_commit(Store *store, const char *message, GError **error)
{
	if (waiting_is_empty(store->added[NOTES_MEASUREMENTS]) &&
	    waiting_is_empty(store->added[NOTES_REGRESSIONS]))
		return true;
	if (!run_update(store, &(Update){ message, append_added, (char *)message }, error)) {
		g_prefix_error(error, "cannot write the notes: ");
		return false;
	}
	for (int ref = 0; ref < NOTES_REFS; ref++)
		waiting_clear(store->added[ref], store->observer, store->observer_data);
	return secure(store, error);
}

void store_observe(Store *store, StoreObserver observer, void *data)
{
	store->observer = observer;
	store->observer_data = data;
}

#define MERGE_MESSAGE "Merge notes"

typedef struct {
	Fetched theirs;
	Gain gain; /* of the latest attempt */
} Merging;

/* A first fetch brings every line there is, so these are counted without being parsed. */
static void count_line(const char *commit G_GNUC_UNUSED, const char *line, size_t length,
		       void *data)
{
	static const char mark[] = "\"retracts\":";
	Gain *gain = data;
	if (memmem(line, length, mark, strlen(mark)))
		gain->retractions++;
	else
		gain->measurements++;
}

static void keep_event(const char *commit, const char *line, size_t length, void *gain)
{
	cJSON *event = record_parse(commit, line, length);
	if (event)
		g_ptr_array_add(((Gain *)gain)->events, event);
}

static bool merge_fetched(Store *store, NotesRef ref, Tip *next, void *data, GError **error)
{
	Merging *merging = data;
	Tip theirs = { merging->theirs.tips[ref] };
	const char *ours = store_tip(store, ref);
	if (ref == NOTES_MEASUREMENTS)
		merging->gain.measurements = merging->gain.retractions = 0;
	else
		g_ptr_array_set_size(merging->gain.events, 0);
	if (!*theirs.commit.hex || !strcmp(theirs.commit.hex, ours))
		return true;
	if (!load_tree(store, next, error) || !load_tree(store, &theirs, error))
		return false;
	g_autoptr(Merge) merge = merge_plan(
		store->objects, store->trees, next->tree.hex, theirs.tree.hex,
		ref == NOTES_MEASUREMENTS ? count_line : keep_event, &merging->gain, error);
	if (!merge)
		return false;
	/* Descent alone is not enough: 'git notes prune' and 'remove' drop lines. */
	if (!merge_adds_to(merge, SIDE_THEIRS) &&
	    (!*ours || history_reaches(theirs.commit.hex, ours))) {
		*next = theirs;
		return true;
	}
	if (!merge_adds_to(merge, SIDE_OURS) && history_reaches(ours, theirs.commit.hex))
		return true;
	return merge_write(merge, &next->tree, error) &&
	       write_commit(store, next, ours, theirs.commit.hex, MERGE_MESSAGE, error);
}

bool store_merge(Store *store, const Fetched *fetched, Gain *gain, GError **error)
{
	g_autoptr(GPtrArray) events = ptr_array_owning(cJSON_Delete);
	Merging merging = { *fetched, { .events = events } };
	if (!run_update(store, &(Update){ MERGE_MESSAGE, merge_fetched, &merging }, error))
		return false;
	gain->measurements += merging.gain.measurements;
	gain->retractions += merging.gain.retractions;
	g_ptr_array_extend_and_steal(gain->events, g_steal_pointer(&events));
	return secure(store, error);
}

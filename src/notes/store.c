#include "notes/store.h"

#include <string.h>

#include "base/containers.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "notes/tree.h"

#define ID_LENGTH 16
#define MOST_ATTEMPTS 200
#define ANONYMOUS "git crucible <>"

static const char *const ref_names[] = { "refs/notes/crucible/measurements",
					 "refs/notes/crucible/regressions" };

typedef struct {
	ObjectId commit, tree; /* empty if the ref does not exist; `tree` until it is needed */
} Tip;

struct Store {
	Repo *repo;
	Objects *objects; /* opened at first use, which takes milliseconds */
	NoteTrees *trees;
	Tip tips[NOTES_REFS];
	GPtrArray *added[NOTES_REFS]; /* cJSON */
	GHashTable *unreadable;       /* hashes of lines */
};

static bool read_tips(Tip tips[NOTES_REFS], GError **error)
{
	g_autofree char *list =
		git_output(GIT_ARGS("for-each-ref", "--format=%(refname) %(objectname)",
				    ref_names[0], ref_names[1]),
			   NULL, error);
	for (int ref = 0; list && ref < NOTES_REFS; ref++) {
		g_autofree char *label = g_strconcat(ref_names[ref], " ", NULL);
		const char *line = strstr(list, label);
		tips[ref] = (Tip){ 0 };
		if (line)
			g_strlcpy(tips[ref].commit.hex, line + strlen(label), sizeof(ObjectId));
	}
	return list != NULL;
}

Store *store_open(Repo *repo, GError **error)
{
	g_autoptr(Store) store = g_new0(Store, 1);
	store->repo = repo;
	store->unreadable = g_hash_table_new(NULL, NULL);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		store->added[ref] = ptr_array_owning(cJSON_Delete);
	return read_tips(store->tips, error) ? g_steal_pointer(&store) : NULL;
}

void store_free(Store *store)
{
	if (!store)
		return;
	note_trees_free(store->trees);
	objects_free(store->objects);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		g_ptr_array_unref(store->added[ref]);
	g_hash_table_unref(store->unreadable);
	g_free(store);
}

bool store_is_empty(const Store *store, NotesRef ref)
{
	return !*store->tips[ref].commit.hex;
}

size_t store_unreadable(const Store *store)
{
	return g_hash_table_size(store->unreadable);
}

/* Opens the object database, and finds the tree of the ref's tip if it has one. */
static bool load_tree(Store *store, NotesRef ref, GError **error)
{
	if (!store->objects) {
		store->objects = objects_open(store->repo, error);
		if (!store->objects)
			return false;
		store->trees = note_trees_new(store->objects);
	}
	Tip *tip = &store->tips[ref];
	if (!*tip->commit.hex || *tip->tree.hex)
		return true;
	g_autoptr(GBytes) commit =
		objects_read(store->objects, tip->commit.hex, OBJECT_COMMIT, error);
	if (!commit)
		return false;
	if (g_bytes_get_size(commit) <= strlen("tree ") + ID_DIGITS)
		return error_fail(error, ERROR_SYSTEM, "'%s' is damaged; run 'git fsck'",
				  ref_names[ref]);
	memcpy(tip->tree.hex, (const char *)g_bytes_get_data(commit, NULL) + strlen("tree "),
	       ID_DIGITS);
	return true;
}

typedef struct {
	Store *store;
	const char *const *words;
	RecordVisitor visit;
	void *data;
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
	g_autoptr(cJSON) record = length <= LIMIT_NOTE_LINE_BYTES ? json_parse(line, length) : NULL;
	return json_get_number(record, "v", 0) == NOTES_FORMAT &&
	       !strcmp(json_get_string(record, "commit", ""), commit) &&
	       *json_get_string(record, "id", "") && *json_get_string(record, "kind", "") &&
	       reader->visit(&record, reader->data);
}

static void read_note(const char *commit, const char *text, size_t length, void *data)
{
	const Reader *reader = data;
	for (size_t at = 0; at < length;) {
		const char *line = text + at, *end = memchr(line, '\n', length - at);
		size_t size = end ? (size_t)(end - line) : length - at;
		if (!read_line(reader, commit, line, size)) {
			g_autoptr(GBytes) bytes = g_bytes_new_static(line, size);
			g_hash_table_add(
				reader->store->unreadable,
				GUINT_TO_POINTER(g_bytes_hash(bytes) ^ g_str_hash(commit)));
		}
		at += size + 1;
	}
}

bool store_read(Store *store, NotesRef ref, const char *commit, const char *const *words,
		RecordVisitor visit, void *data, GError **error)
{
	Reader reader = { store, words, visit, data };
	return store_is_empty(store, ref) ||
	       (load_tree(store, ref, error) &&
		note_trees_read(store->trees, store->tips[ref].tree.hex, commit, read_note, &reader,
				error));
}

cJSON *store_add(Store *store, NotesRef ref, const char *commit, const char *kind, const char *text)
{
	g_autofree char *id = text_random_id("", ID_LENGTH);
	g_autofree char *now = text_now();
	cJSON *record = cJSON_CreateObject();
	if (text)
		json_put_string(record, "text", text);
	json_put_number(record, "v", NOTES_FORMAT);
	json_put_string(record, "id", id);
	json_put_string(record, "commit", commit);
	json_put_string(record, "kind", kind);
	json_put_string(record, "time", now);
	g_ptr_array_add(store->added[ref], record);
	return record;
}

static void free_string(GString *text)
{
	g_string_free(text, TRUE);
}

/* The waiting records as lines, by commit. */
static GHashTable *print_added(const Store *store, NotesRef ref)
{
	GHashTable *notes = string_table_new(free_string);
	ptr_array_each (const cJSON, record, store->added[ref]) {
		const char *commit = json_get_string(record, "commit", "");
		g_autofree char *line = json_print(record);
		GString *note = g_hash_table_lookup(notes, commit);
		if (!note)
			g_hash_table_insert(notes, (char *)commit, note = g_string_new(""));
		g_string_append_c(g_string_append(note, line), '\n');
	}
	return notes;
}

static bool write_commit(Store *store, NotesRef ref, const char *message, Tip *next, GError **error)
{
	const Tip *tip = &store->tips[ref];
	g_autoptr(GHashTable) notes = print_added(store, ref);
	if (!load_tree(store, ref, error) ||
	    !note_trees_append(store->trees, *tip->tree.hex ? tip->tree.hex : NULL, notes,
			       &next->tree, error))
		return false;
	g_autofree char *identity = repo_identity(store->repo);
	g_autofree char *signature =
		g_strdup_printf("%s %" G_GINT64_FORMAT " +0000", identity ? identity : ANONYMOUS,
				g_get_real_time() / G_USEC_PER_SEC);
	g_autoptr(GString) commit = g_string_new("");
	g_string_append_printf(commit, "tree %s\n", next->tree.hex);
	if (*tip->commit.hex)
		g_string_append_printf(commit, "parent %s\n", tip->commit.hex);
	g_string_append_printf(commit, "author %s\ncommitter %s\n\n%s\n", signature, signature,
			       message);
	return objects_write(store->objects, OBJECT_COMMIT, commit, &next->commit, error);
}

/* One compare-and-swap of every ref that has records waiting. */
static bool try_commit(Store *store, const char *message, GError **error)
{
	Tip next[NOTES_REFS] = { store->tips[0], store->tips[1] };
	g_autoptr(GString) updates = g_string_new("");
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		if (!store->added[ref]->len)
			continue;
		if (!write_commit(store, ref, message, &next[ref], error))
			return false;
		/* An empty old value demands that the ref does not exist. */
		g_string_append_printf(updates, "update %s %s %s\n", ref_names[ref],
				       next[ref].commit.hex, store->tips[ref].commit.hex);
	}
	Process git = { .argv = GIT_ARGS("-c", "core.fsync=reference", "-c",
					 "core.filesRefLockTimeout=3000", "update-ref", "-m",
					 message, "--stdin"),
			.input = updates->str,
			.kind = PROCESS_SHIELDED };
	if (!git_run(&git, error))
		return false;
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		store->tips[ref] = next[ref];
		g_ptr_array_set_size(store->added[ref], 0);
	}
	return true;
}

/* Catches up with other writers. False if there were none, so that trying again is no use. */
static bool catch_up(Store *store)
{
	Tip now[NOTES_REFS];
	if (!read_tips(now, NULL))
		return false;
	bool moved = false;
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		moved |= strcmp(now[ref].commit.hex, store->tips[ref].commit.hex) != 0;
		store->tips[ref] = now[ref];
	}
	return moved;
}

bool store_commit(Store *store, const char *message, GError **error)
{
	if (!store->added[NOTES_MEASUREMENTS]->len && !store->added[NOTES_REGRESSIONS]->len)
		return true;
	/* Our own writers queue here to spare each other wasted attempts. Safety is the swap's. */
	g_autofree char *folder = repo_state_folder(store->repo, "locks", NULL);
	g_autofree char *path = folder ? g_build_filename(folder, "notes", NULL) : NULL;
	g_autoptr(Lock) turn = path ? lock_take(path, LOCK_EXCLUSIVE, NULL) : NULL;
	if (path && !turn) {
		turn = lock_take(path, LOCK_WAIT, NULL);
		catch_up(store);
	}
	for (int attempt = 0;; attempt++) {
		g_autoptr(GError) failure = NULL;
		if (try_commit(store, message, &failure))
			return true;
		g_usleep((gulong)g_random_int_range(0, 1 + 1000 * MIN(attempt, 20)));
		if (attempt == MOST_ATTEMPTS || !catch_up(store)) {
			g_propagate_prefixed_error(error, g_steal_pointer(&failure),
						   "cannot write the notes: ");
			return false;
		}
	}
}

#include "notes/tree.h"

#include <stdlib.h>
#include <string.h>

#include "base/containers.h"
#include "base/text.h"

/*
 * With more notes than this, the top directory and a lower one fan out. Every fetch and push makes
 * git open each directory, so few large ones are far quicker to share than many small ones.
 */
#define FLAT_NOTES_AT_TOP 128
#define FLAT_NOTES_BELOW 1024
#define MODE_TREE 040000
#define MODE_FILE 0100644
#define MODE_KIND 0170000

typedef struct {
	const char *name; /* first, as in a NoteChange, so that text_compare() sorts them */
	unsigned mode;
	ObjectId id;
} Entry;

struct NoteTrees {
	Objects *objects;
	size_t digits;           /* of a whole id */
	GHashTable *directories; /* id to a GArray of Entry, sorted by name */
	GStringChunk *names;
};

NoteTrees *note_trees_new(Objects *objects)
{
	NoteTrees *trees = g_new(NoteTrees, 1);
	*trees = (NoteTrees){ objects, objects_id_digits(objects),
			      string_table_owning(g_array_unref), g_string_chunk_new(65536) };
	g_hash_table_insert(trees->directories, g_strdup(NO_TREE), array_new(Entry));
	return trees;
}

void note_trees_free(NoteTrees *trees)
{
	if (!trees)
		return;
	g_hash_table_unref(trees->directories);
	g_string_chunk_free(trees->names);
	g_free(trees);
}

/* git sorts a directory as if its name ended in a slash. */
static int by_git_order(const void *a, const void *b)
{
	const Entry *x = a, *y = b;
	size_t i = 0;
	while (x->name[i] && x->name[i] == y->name[i])
		i++;
	int p = x->name[i] ? (unsigned char)x->name[i] : x->mode == MODE_TREE ? '/' : 0;
	int q = y->name[i] ? (unsigned char)y->name[i] : y->mode == MODE_TREE ? '/' : 0;
	return p - q;
}

static GArray *parse_directory(NoteTrees *trees, const char *bytes, const char *end)
{
	g_autoptr(GArray) entries = array_new(Entry);
	size_t id_bytes = trees->digits / 2;
	while (bytes < end) {
		const char *nul = memchr(bytes, '\0', (size_t)(end - bytes));
		if (!nul || (size_t)(end - nul) <= id_bytes)
			return NULL;
		char *space;
		Entry entry = { .mode = (unsigned)strtoul(bytes, &space, 8) };
		if (*space != ' ')
			return NULL;
		entry.name = g_string_chunk_insert(trees->names, space + 1);
		id_from_bytes(&entry.id, (const unsigned char *)nul + 1, id_bytes);
		g_array_append_val(entries, entry);
		bytes = nul + 1 + id_bytes;
	}
	g_array_sort(entries, text_compare);
	return g_steal_pointer(&entries);
}

static GArray *read_directory(NoteTrees *trees, const char *id, GError **error)
{
	GArray *entries = g_hash_table_lookup(trees->directories, id);
	if (entries)
		return entries;
	g_autoptr(GBytes) object = objects_read(trees->objects, id, OBJECT_TREE, error);
	if (!object)
		return NULL;
	gsize size;
	const char *bytes = g_bytes_get_data(object, &size);
	entries = parse_directory(trees, bytes, bytes + size);
	if (entries)
		g_hash_table_insert(trees->directories, g_strdup(id), entries);
	else
		error_set(error, ERROR_SYSTEM, "the notes tree %s is damaged; run 'git fsck'", id);
	return entries;
}

static Entry *find_entry(const GArray *entries, const char *name)
{
	return entries->len
		       ? bsearch(&name, entries->data, entries->len, sizeof(Entry), text_compare)
		       : NULL;
}

static bool is_note(const Entry *entry, size_t digits)
{
	return entry && (entry->mode & MODE_KIND) == (MODE_FILE & MODE_KIND) &&
	       strlen(entry->name) == digits && text_is_hex(entry->name, digits);
}

static bool is_fan(const Entry *entry, size_t digits)
{
	return entry && entry->mode == MODE_TREE && digits > 2 && strlen(entry->name) == 2 &&
	       text_is_hex(entry->name, 2);
}

/* Reads the directories below at one go. A failure shows again when one is needed. */
static void read_fans(NoteTrees *trees, const GArray *entries, size_t digits)
{
	g_autoptr(GArray) ids = array_new(ObjectId);
	array_each (Entry, entry, entries)
		if (is_fan(entry, digits) &&
		    !g_hash_table_contains(trees->directories, entry->id.hex))
			g_array_append_val(ids, entry->id);
	if (ids->len)
		objects_expect(trees->objects, g_array_ref(ids));
	array_each (ObjectId, id, ids)
		read_directory(trees, id->hex, NULL);
}

static void expect_notes(NoteTrees *trees, const GArray *entries, size_t digits)
{
	g_autoptr(GArray) ids = array_new(ObjectId);
	array_each (Entry, entry, entries)
		if (is_note(entry, digits))
			g_array_append_val(ids, entry->id);
	if (ids->len)
		objects_expect(trees->objects, g_steal_pointer(&ids));
}

typedef struct {
	NoteTrees *trees;
	const char *wanted;
	NoteVisitor visit;
	void *data;
	GArray *listed; /* if set, gets the notes' ids, and they are not read */
	ObjectId path;  /* the commit's id, as far as it has been descended */
} Reader;

static bool read_below(Reader *reader, const char *tree, size_t depth, GError **error);

static bool read_entry(Reader *reader, const Entry *entry, size_t depth, GError **error)
{
	bool fan = is_fan(entry, reader->trees->digits - depth);
	if (!fan && !is_note(entry, reader->trees->digits - depth))
		return true;
	g_strlcpy(reader->path.hex + depth, entry->name, sizeof reader->path.hex - depth);
	if (fan)
		return read_below(reader, entry->id.hex, depth + 2, error);
	if (reader->listed)
		return g_array_append_val(reader->listed, entry->id);
	g_autoptr(GBytes) note =
		objects_read(reader->trees->objects, entry->id.hex, OBJECT_BLOB, error);
	if (note)
		reader->visit(&(NoteText){ reader->path.hex, &entry->id,
					   g_bytes_get_data(note, NULL), g_bytes_get_size(note) },
			      reader->data);
	return note != NULL;
}

static bool read_below(Reader *reader, const char *tree, size_t depth, GError **error)
{
	const GArray *entries = read_directory(reader->trees, tree, error);
	if (!entries)
		return false;
	if (reader->wanted) {
		const char *rest = reader->wanted + depth, fan[] = { rest[0], rest[1], '\0' };
		return read_entry(reader, find_entry(entries, rest), depth, error) &&
		       (!rest[2] || read_entry(reader, find_entry(entries, fan), depth, error));
	}
	read_fans(reader->trees, entries, reader->trees->digits - depth);
	expect_notes(reader->trees, entries, reader->trees->digits - depth);
	array_each (Entry, entry, entries)
		if (!read_entry(reader, entry, depth, error))
			return false;
	return true;
}

bool note_next_line(const NoteText *note, size_t *at, const char **line, size_t *length)
{
	if (*at >= note->length)
		return false;
	*line = note->text + *at;
	const char *end = memchr(*line, '\n', note->length - *at);
	*length = end ? (size_t)(end - *line) : note->length - *at;
	*at += *length + 1;
	return true;
}

bool note_trees_read(NoteTrees *trees, const char *root, const char *commit, NoteVisitor visit,
		     void *data, GError **error)
{
	return read_below(&(Reader){ trees, commit, visit, data }, root, 0, error);
}

void note_trees_expect(NoteTrees *trees, const char *const *roots, const GPtrArray *commits)
{
	GArray *ids = array_new(ObjectId);
	ptr_array_each (const char, commit, commits)
		for (const char *const *root = roots; *root; root++)
			read_below(&(Reader){ trees, commit, .listed = ids }, *root, 0, NULL);
	objects_expect(trees->objects, ids);
}

typedef struct {
	NoteTrees *trees;
	GHashTable *commits;
	size_t steps;
	ObjectId path;
} Differ;

static bool differ_below(Differ *differ, const char *one, const char *other, size_t depth,
			 GError **error);

/* `twin` is the other side's entry of the same name, or NULL. */
static bool differ_entry(Differ *differ, const Entry *entry, const Entry *twin, size_t depth,
			 GError **error)
{
	size_t digits = differ->trees->digits - depth;
	/* A few trees that name each other over and over stand for more notes than can be read. */
	if (++differ->steps > LIMIT_MERGED_ENTRIES)
		return error_fail(error, ERROR_INPUT,
				  "they differ from ours in over %d notes; look at them with 'git "
				  "ls-tree'",
				  LIMIT_MERGED_ENTRIES);
	g_strlcpy(differ->path.hex + depth, entry->name, sizeof differ->path.hex - depth);
	if (is_note(entry, digits))
		g_hash_table_add(differ->commits, g_strdup(differ->path.hex));
	return !is_fan(entry, digits) ||
	       differ_below(differ, entry->id.hex, twin ? twin->id.hex : NO_TREE, depth + 2, error);
}

/* The entry of the same name and mode, or NULL. */
static const Entry *find_twin(const GArray *entries, const Entry *entry)
{
	const Entry *twin = find_entry(entries, entry->name);
	return twin && twin->mode == entry->mode ? twin : NULL;
}

static bool differ_below(Differ *differ, const char *one, const char *other, size_t depth,
			 GError **error)
{
	const GArray *left = read_directory(differ->trees, one, error);
	const GArray *right = left ? read_directory(differ->trees, other, error) : NULL;
	if (!right)
		return false;
	if (!left->len || !right->len)
		read_fans(differ->trees, left->len ? left : right, differ->trees->digits - depth);
	array_each (Entry, entry, left) {
		const Entry *twin = find_twin(right, entry);
		if ((!twin || strcmp(twin->id.hex, entry->id.hex) != 0) &&
		    !differ_entry(differ, entry, twin, depth, error))
			return false;
	}
	array_each (Entry, entry, right)
		if (!find_twin(left, entry) && !differ_entry(differ, entry, NULL, depth, error))
			return false;
	return true;
}

GHashTable *note_trees_differ(NoteTrees *trees, const char *one, const char *other, GError **error)
{
	g_autoptr(GHashTable) commits = string_table_owning(NULL);
	return differ_below(&(Differ){ trees, commits }, one, other, 0, error)
		       ? g_steal_pointer(&commits)
		       : NULL;
}

static bool write_note(NoteTrees *trees, const NoteChange *change, ObjectId *blob, GError **error)
{
	if (!change->append) {
		*blob = change->blob;
		return true;
	}
	g_autoptr(GString) text = g_string_new("");
	if (*blob->hex) {
		g_autoptr(GBytes) old = objects_read(trees->objects, blob->hex, OBJECT_BLOB, error);
		if (!old)
			return false;
		g_string_append_len(text, g_bytes_get_data(old, NULL),
				    (gssize)g_bytes_get_size(old));
	}
	if (text->len && text->str[text->len - 1] != '\n')
		g_string_append_c(text, '\n');
	change->append(text, change->data);
	return objects_write(trees->objects, OBJECT_BLOB, text, blob, error);
}

static bool write_directory(NoteTrees *trees, GArray *entries, ObjectId *id, GError **error)
{
	g_autoptr(GString) content = g_string_new("");
	g_array_sort(entries, by_git_order);
	array_each (Entry, entry, entries) {
		g_string_append_printf(content, "%o %s%c", entry->mode, entry->name, '\0');
		id_append_bytes(content, &entry->id);
	}
	return objects_write(trees->objects, OBJECT_TREE, content, id, error);
}

static bool apply(NoteTrees *trees, ObjectId *tree, const GArray *changes, size_t digits,
		  GError **error);

/* Hands each run of changes that share two leading digits to the directory of that name. */
static bool apply_fanned(NoteTrees *trees, GArray *entries, GArray *changes, size_t digits,
			 GError **error)
{
	g_autoptr(GArray) created = array_new(Entry);
	g_array_sort(changes, text_compare);
	const NoteChange *change = array_data(NoteChange, changes);
	for (guint i = 0; i < changes->len;) {
		Entry fresh = { g_string_chunk_insert_len(trees->names, change[i].name, 2),
				MODE_TREE };
		g_autoptr(GArray) below = array_new(NoteChange);
		for (; i < changes->len && g_str_has_prefix(change[i].name, fresh.name); i++)
			g_array_append_val(below, change[i]);
		array_each (NoteChange, lower, below)
			lower->name += 2;
		Entry *fan = find_entry(entries, fresh.name);
		/* A stray entry of that name must not keep records from being written. */
		if (fan && !is_fan(fan, digits))
			*fan = fresh;
		if (!apply(trees, fan ? &fan->id : &fresh.id, below, digits - 2, error))
			return false;
		if (!fan)
			g_array_append_val(created, fresh);
	}
	g_array_append_vals(entries, created->data, created->len);
	return true;
}

static bool apply_flat(NoteTrees *trees, GArray *entries, const GArray *changes, GError **error)
{
	array_each (NoteChange, change, changes) {
		Entry entry = { change->name, MODE_FILE };
		if (!write_note(trees, change, &entry.id, error))
			return false;
		g_array_append_val(entries, entry);
	}
	return true;
}

/* Takes the notes out of `entries`, as changes that put them back one level down. */
static void evict_notes(GArray *entries, GArray *changes, size_t digits)
{
	guint kept = 0;
	array_each (Entry, entry, entries) {
		if (is_note(entry, digits))
			g_array_append_val(changes,
					   ((NoteChange){ entry->name, .blob = entry->id }));
		else
			array_data(Entry, entries)[kept++] = *entry;
	}
	g_array_set_size(entries, kept);
}

/* Replaces `tree`, whose notes are named by `digits` digits. */
static bool apply(NoteTrees *trees, ObjectId *tree, const GArray *changes, size_t digits,
		  GError **error)
{
	GArray *old = read_directory(trees, tree->hex, error);
	if (!old)
		return false;
	g_autoptr(GArray) entries = g_array_copy(old);
	g_autoptr(GArray) homeless = array_new(NoteChange);
	array_each (NoteChange, change, changes) {
		Entry *note = find_entry(entries, change->name);
		if (note && !is_note(note, digits))
			*note = (Entry){ note->name, MODE_FILE };
		if (!note)
			g_array_append_val(homeless, *change);
		else if (!write_note(trees, change, &note->id, error))
			return false;
	}
	bool fanned = false;
	array_each (Entry, entry, entries)
		fanned |= is_fan(entry, digits);
	guint most = digits == trees->digits ? FLAT_NOTES_AT_TOP : FLAT_NOTES_BELOW;
	if (!fanned && digits > 2 && entries->len + homeless->len > most) {
		evict_notes(entries, homeless, digits);
		fanned = true;
	}
	return (fanned ? apply_fanned(trees, entries, homeless, digits, error)
		       : apply_flat(trees, entries, homeless, error)) &&
	       write_directory(trees, entries, tree, error);
}

bool note_trees_change(NoteTrees *trees, ObjectId *root, GArray *changes, GError **error)
{
	g_autoptr(GPtrArray) extended = g_ptr_array_new();
	g_array_sort(changes, text_compare);
	array_each (NoteChange, change, changes)
		if (change->append)
			g_ptr_array_add(extended, (char *)change->name);
	note_trees_expect(trees, GIT_ARGS(root->hex), extended);
	return apply(trees, root, changes, trees->digits, error);
}

bool note_trees_keep_files(NoteTrees *trees, ObjectId *root, const char *other, GError **error)
{
	const GArray *offered = read_directory(trees, other, error);
	GArray *old = offered ? read_directory(trees, root->hex, error) : NULL;
	if (!old)
		return false;
	g_autoptr(GArray) entries = g_array_copy(old);
	array_each (Entry, entry, offered)
		if (!is_note(entry, trees->digits) && !is_fan(entry, trees->digits) &&
		    !find_entry(old, entry->name))
			g_array_append_val(entries, *entry);
	return entries->len == old->len || write_directory(trees, entries, root, error);
}

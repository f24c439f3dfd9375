#include "notes/merge.h"

#include <string.h>

#include "base/containers.h"

struct Merge {
	Objects *objects;
	NoteTrees *trees;
	ObjectId roots[SIDES];
	GHashTable *commits;    /* those that may differ */
	GArray *changes[SIDES]; /* NoteChange: what would make that side the union */
};

/* All that one side has on one commit. */
typedef struct {
	GString *text;
	ObjectId blob;
	int blobs;
} Held;

typedef struct {
	const char *text;
	size_t length;
	MergeSide side;
} Line;

static void hold(const NoteText *note, void *data)
{
	Held *held = data;
	g_string_append_c(g_string_append_len(held->text, note->text, (gssize)note->length), '\n');
	held->blob = *note->blob;
	held->blobs++;
}

static int by_bytes(const void *a, const void *b)
{
	const Line *x = a, *y = b;
	int order = memcmp(x->text, y->text, MIN(x->length, y->length));
	return order ? order : (x->length > y->length) - (x->length < y->length);
}

static void add_lines(GArray *lines, const GString *text, MergeSide side)
{
	NoteText note = { .text = text->str, .length = text->len };
	Line line = { .side = side };
	for (size_t at = 0; note_next_line(&note, &at, &line.text, &line.length);)
		if (line.length)
			g_array_append_val(lines, line);
}

typedef struct {
	LineVisitor visit;
	void *data;
} Watcher;

/* Sorts `lines` into `joined`, each once, and notes which sides lack any. */
static void join_lines(GArray *lines, const char *commit, const Watcher *watcher, GString *joined,
		       bool lacks[SIDES])
{
	g_array_sort(lines, by_bytes);
	const Line *all = array_data(Line, lines);
	for (guint i = 0; i < lines->len;) {
		const Line *line = &all[i];
		bool has[SIDES] = { false };
		for (; i < lines->len && !by_bytes(line, &all[i]); i++)
			has[all[i].side] = true;
		for (int side = 0; side < SIDES; side++)
			lacks[side] |= !has[side];
		if (!has[SIDE_OURS])
			watcher->visit(commit, line->text, line->length, watcher->data);
		g_string_append_c(g_string_append_len(joined, line->text, (gssize)line->length),
				  '\n');
	}
}

static bool plan_note(Merge *merge, const char *commit, const Watcher *watcher, GError **error)
{
	g_autoptr(GString) ours = g_string_new("");
	g_autoptr(GString) theirs = g_string_new("");
	g_autoptr(GString) joined = g_string_new("");
	g_autoptr(GArray) lines = array_new(Line);
	Held held[SIDES] = { { ours }, { theirs } };
	for (int side = 0; side < SIDES; side++) {
		if (!note_trees_read(merge->trees, merge->roots[side].hex, commit, hold,
				     &held[side], error))
			return false;
		add_lines(lines, held[side].text, side);
	}
	bool lacks[SIDES] = { false };
	join_lines(lines, commit, watcher, joined, lacks);
	for (int side = 0; side < SIDES; side++) {
		if (!lacks[side])
			continue;
		NoteChange change = { commit, .blob = held[!side].blob };
		bool is_whole = !lacks[!side] && held[!side].blobs == 1;
		if (!is_whole &&
		    !objects_write(merge->objects, OBJECT_BLOB, joined, &change.blob, error))
			return false;
		g_array_append_val(merge->changes[side], change);
	}
	return true;
}

Merge *merge_plan(Objects *objects, NoteTrees *trees, const char *ours, const char *theirs,
		  LineVisitor visit, void *data, GError **error)
{
	g_autoptr(Merge) merge = g_new(Merge, 1);
	*merge = (Merge){ objects, trees, .commits = note_trees_differ(trees, ours, theirs, error),
			  .changes = { array_new(NoteChange), array_new(NoteChange) } };
	if (!merge->commits)
		return NULL;
	id_set(&merge->roots[SIDE_OURS], ours);
	id_set(&merge->roots[SIDE_THEIRS], theirs);
	guint count;
	g_autofree void **keys = g_hash_table_get_keys_as_array(merge->commits, &count);
	const GPtrArray *commits = &(GPtrArray){ keys, count };
	note_trees_expect(trees, GIT_ARGS(ours, theirs), commits);
	ptr_array_each (const char, commit, commits)
		if (!plan_note(merge, commit, &(Watcher){ visit, data }, error))
			return NULL;
	return g_steal_pointer(&merge);
}

void merge_free(Merge *merge)
{
	if (!merge)
		return;
	g_clear_pointer(&merge->commits, g_hash_table_unref);
	for (int side = 0; side < SIDES; side++)
		g_array_unref(merge->changes[side]);
	g_free(merge);
}

bool merge_adds_to(const Merge *merge, MergeSide side)
{
	return merge->changes[side]->len > 0;
}

bool merge_write(const Merge *merge, ObjectId *tree, GError **error)
{
	/* A fresh clone with one record adds that to the remote's tree, not the other way round. */
	MergeSide base = merge->changes[SIDE_OURS]->len <= merge->changes[SIDE_THEIRS]->len
				 ? SIDE_OURS
				 : SIDE_THEIRS;
	*tree = merge->roots[base];
	return note_trees_change(merge->trees, tree, merge->changes[base], error) &&
	       note_trees_keep_files(merge->trees, tree, merge->roots[!base].hex, error);
}

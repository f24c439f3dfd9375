#include "notes/waiting.h"

#include "base/containers.h"
#include "notes/tree.h"

/* What waits for one commit. */
typedef struct {
	GPtrArray *records; /* borrowed */
	GPtrArray *seeds;   /* or NULL */
	RecordMaker make;
} Share;

struct Waiting {
	GPtrArray *records; /* in the order that they came */
	GHashTable *shares; /* by commit */
};

static void share_free(Share *share)
{
	g_ptr_array_unref(share->records);
	g_clear_pointer(&share->seeds, g_ptr_array_unref);
	g_free(share);
}

Waiting *waiting_new(void)
{
	Waiting *waiting = g_new(Waiting, 1);
	*waiting = (Waiting){ ptr_array_owning(cJSON_Delete), string_table_owning(share_free) };
	return waiting;
}

void waiting_free(Waiting *waiting)
{
	g_ptr_array_unref(waiting->records);
	g_hash_table_unref(waiting->shares);
	g_free(waiting);
}

static Share *share_of(Waiting *waiting, const char *commit)
{
	Share *share = g_hash_table_lookup(waiting->shares, commit);
	if (!share) {
		g_hash_table_insert(waiting->shares, g_strdup(commit), share = g_new0(Share, 1));
		share->records = g_ptr_array_new();
	}
	return share;
}

void waiting_add(Waiting *waiting, cJSON *record)
{
	g_ptr_array_add(waiting->records, record);
	g_ptr_array_add(share_of(waiting, json_get_string(record, "commit", ""))->records, record);
}

void waiting_add_later(Waiting *waiting, const char *commit, GPtrArray *seeds, RecordMaker make)
{
	Share *share = share_of(waiting, commit);
	g_assert(!share->seeds);
	share->seeds = seeds;
	share->make = make;
}

bool waiting_is_empty(const Waiting *waiting)
{
	return !g_hash_table_size(waiting->shares);
}

static void append_lines(GString *note, const void *data)
{
	const Share *share = data;
	ptr_array_each (const cJSON, record, share->records) {
		g_autofree char *line = json_print(record);
		g_string_append_c(g_string_append(note, line), '\n');
	}
	for (guint i = 0; share->seeds && i < share->seeds->len; i++) {
		json_write(note, share->make(share->seeds->pdata[i]));
		g_string_append_c(note, '\n');
	}
}

GArray *waiting_changes(const Waiting *waiting)
{
	GArray *changes = array_new(NoteChange);
	GHashTableIter iter;
	void *commit, *share;
	for (g_hash_table_iter_init(&iter, waiting->shares);
	     g_hash_table_iter_next(&iter, &commit, &share);)
		g_array_append_val(changes, ((NoteChange){ commit, append_lines, share }));
	return changes;
}

void waiting_clear(Waiting *waiting, StoreObserver observer, void *data)
{
	guint unmade = 0, made = 0;
	GHashTableIter iter;
	void *value;
	for (g_hash_table_iter_init(&iter, waiting->shares);
	     g_hash_table_iter_next(&iter, NULL, &value);) {
		const Share *share = value;
		guint count = share->seeds ? share->seeds->len : 0, i = 0;
		for (; i < count && made < MOST_OBSERVED_LATE; made++)
			g_ptr_array_add(waiting->records, share->make(share->seeds->pdata[i++]));
		unmade += count - i;
	}
	if (observer && waiting->records->len)
		observer(waiting->records, unmade, data);
	g_hash_table_remove_all(waiting->shares);
	g_ptr_array_set_size(waiting->records, 0);
}

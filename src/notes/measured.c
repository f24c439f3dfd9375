#include "notes/measured.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "notes/rating.h"

/* A digest is worth its file to a walk that reads this much of the notes. */
#define LONG_WALK_BYTES MIB
#define SHORT_WALK_BYTES (MIB / 3) /* the same for the small one of recent commits */
/* One that may stop early turns to the digest of all notes after this many commits. */
#define LONG_SEARCH_COMMITS 4096
/*
 * So does one that has lately found nothing, if there is one. It tells where a young series begins,
 * which would otherwise be looked for down to the root.
 */
#define VAIN_COMMITS 20
#define FEW_HOLDERS 64
#define FEW_UNKNOWN 512
/* A walk reads this many notes ahead at first, and then as many again as it has seen. */
#define FIRST_PREVIEW 8

typedef struct {
	Store *store;
	Ratings *ratings;
	const MeasuredQuery *query;
	Measured *measured;
	GArray *rows; /* of a sweep: by node, its row, which is left to be extracted later */
	size_t bytes_before;
	bool is_long;
	Digest *digest;
	const Extract *extract; /* from that */
	ObjectId next_on_line;
	size_t on_line;
	guint since_found; /* commits in a row that had none of the names, */
	guint found;       /* and those that had any, */
	guint holders;     /* of so many in all the notes, or G_MAXUINT */
	GError *error;
} Walk;

static void free_list(GPtrArray *list)
{
	if (list)
		g_ptr_array_unref(list);
}

/* Takes `digest`, which may be NULL, in place of the walk's own. */
static void use_digest(Walk *walk, Digest *digest)
{
	g_clear_pointer(&walk->digest, digest_free);
	walk->digest = digest;
	if (!digest || walk->rows)
		return;
	Extract *extract =
		digest_extract(digest, &(Slice){ walk->query->names }, walk->query->with_times);
	walk->extract = extract;
	if (extract)
		g_ptr_array_add(walk->measured->extracts, extract);
	else
		g_clear_pointer(&walk->digest, digest_free);
}

static bool has_read(const Walk *walk, size_t bytes)
{
	return store_bytes_read(walk->store) - walk->bytes_before >= bytes;
}

/* How many commits in the notes have any of the names; G_MAXUINT unless that is soon told. */
static guint count_holders(const Walk *walk)
{
	g_autoptr(GPtrArray) unknown = digest_unknown(walk->digest);
	guint count = extract_count_rows(walk->extract, walk->digest);
	if (count > FEW_HOLDERS || unknown->len > FEW_UNKNOWN)
		return G_MAXUINT;
	store_expect(walk->store, NOTES_MEASUREMENTS, unknown);
	ptr_array_each (const char, commit, unknown) {
		g_autoptr(GPtrArray) found =
			measurements_read(walk->store, commit, walk->query->names, NULL);
		count += !found || found->len;
	}
	return count > FEW_HOLDERS ? G_MAXUINT : count;
}

static void consider_digest(Walk *walk)
{
	guint visited = walk->measured->measurements->len;
	bool may_stop = walk->query->enough;
	if (may_stop && !visited)
		use_digest(walk, digest_open_recent(walk->store));
	bool in_vain = may_stop && walk->query->names && walk->since_found >= VAIN_COMMITS;
	if (walk->is_long ||
	    !((has_read(walk, LONG_WALK_BYTES) && (!may_stop || visited >= LONG_SEARCH_COMMITS)) ||
	      (in_vain && digest_exists(walk->store))))
		return;
	walk->is_long = true;
	use_digest(walk, digest_open(walk->store));
	if (in_vain && walk->digest)
		walk->holders = count_holders(walk);
}

/* Has git read ahead, but no further than the walk is sure to go. */
static guint preview(const GPtrArray *ids, void *data)
{
	Walk *walk = data;
	consider_digest(walk);
	if (walk->found == walk->holders)
		return 1;
	size_t needed = walk->query->enough ? walk->query->enough - walk->on_line : G_MAXUINT;
	guint visited = walk->measured->measurements->len;
	guint count = (guint)MIN(MIN(ids->len, needed), FIRST_PREVIEW + visited);
	g_autoptr(GPtrArray) unknown = g_ptr_array_new();
	for (guint i = 0; i < count; i++)
		if (!walk->digest || digest_row(walk->digest, ids->pdata[i]) == ROW_UNKNOWN)
			g_ptr_array_add(unknown, ids->pdata[i]);
	store_expect(walk->store, NOTES_MEASUREMENTS, unknown);
	return count;
}

/* NULL if there are none, or after an error. */
static GPtrArray *find_measurements(Walk *walk, const char *commit)
{
	if (walk->found == walk->holders)
		return NULL;
	int row = walk->digest ? digest_row(walk->digest, commit) : ROW_UNKNOWN;
	if (walk->rows)
		g_array_append_val(walk->rows, row);
	if (row == ROW_UNKNOWN)
		return ratings_read(walk->ratings, commit, walk->query->names, &walk->error);
	if (row == ROW_EMPTY || walk->rows)
		return NULL;
	const GPtrArray *view = extract_row(walk->extract, row);
	GPtrArray *found = view->len ? g_ptr_array_sized_new(view->len) : NULL;
	ptr_array_each (Measurement, measurement, view)
		g_ptr_array_add(found, measurement);
	return found;
}

static bool visit(const char *id, const char *first_parent, void *data)
{
	Walk *walk = data;
	const MeasuredQuery *query = walk->query;
	GPtrArray *measurements = walk->measured->measurements;
	GPtrArray *found = find_measurements(walk, id);
	if (walk->error)
		return false;
	walk->since_found = found && found->len ? 0 : walk->since_found + 1;
	walk->found += !walk->since_found;
	if (found)
		measurements_keep(found, query->platform, query->recipe);
	if (found && !found->len)
		g_clear_pointer(&found, g_ptr_array_unref);
	if (query->enough && (!measurements->len || !strcmp(id, walk->next_on_line.hex))) {
		id_set(&walk->next_on_line, first_parent);
		walk->on_line += found != NULL;
	}
	g_ptr_array_add(measurements, found);
	if (found && query->suffices && query->suffices(found, query->data))
		return false;
	return !store_is_empty(walk->store, NOTES_MEASUREMENTS) && walk->found != walk->holders &&
	       (!query->enough || walk->on_line < query->enough);
}

/* The caller frees the walk's digest. */
static Measured *run_walk(Walk *walk, GError **error)
{
	g_autoptr(Measured) measured = g_new0(Measured, 1);
	measured->measurements = ptr_array_owning(free_list);
	measured->extracts = ptr_array_owning(extract_free);
	g_autoptr(Ratings) ratings = ratings_new(walk->store);
	walk->ratings = ratings;
	walk->measured = measured;
	walk->holders = G_MAXUINT;
	walk->bytes_before = store_bytes_read(walk->store);
	measured->history = history_walk_ahead(walk->query->revisions, preview, visit, walk, error);
	if (walk->error)
		g_propagate_error(error, walk->error);
	return measured->history && !walk->error ? g_steal_pointer(&measured) : NULL;
}

Measured *measured_walk(Store *store, const MeasuredQuery *query, GError **error)
{
	Walk walk = { store, .query = query };
	Measured *measured = run_walk(&walk, error);
	digest_free(walk.digest);
	if (measured && query->enough && !walk.is_long && has_read(&walk, SHORT_WALK_BYTES) &&
	    measured->history->ids->len <= DIGEST_RECENT_COMMITS)
		digest_keep_recent(store, measured->history->ids);
	return measured;
}

Measured *measured_walk_rows(Store *store, const MeasuredQuery *query, GArray *rows,
			     Digest **digest, GError **error)
{
	Walk walk = { store, .query = query, .rows = rows };
	Measured *measured = run_walk(&walk, error);
	*digest = walk.digest;
	return measured;
}

void measured_free(Measured *measured)
{
	if (!measured)
		return;
	history_free(measured->history);
	g_ptr_array_unref(measured->measurements);
	g_ptr_array_unref(measured->extracts);
	g_free(measured);
}

Measurement *measured_find(const Measured *measured, int node, const Series *series,
			   bool comparable)
{
	return node == NO_NODE
		       ? NULL
		       : measurements_find(measured->measurements->pdata[node], series, comparable);
}

int *measured_baselines(const Measured *measured, const Series *series)
{
	const Graph *graph = measured->history->graph;
	g_autofree bool *marked = g_new(bool, graph->count);
	for (int node = 0; node < graph->count; node++)
		marked[node] = measured_find(measured, node, series, false) != NULL;
	return graph_closest_marked(graph, marked);
}

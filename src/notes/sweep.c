#include "notes/sweep.h"

#include "base/containers.h"
#include "base/memory.h"

/* A sweep's threads hold one part each. A part has about a value for each commit, or this many. */
#define MOST_THREADS 4
#define SMALLEST_PART 4096

struct Sweep {
	Store *store;
	Measured *read; /* the history, and what came from the notes themselves */
	GArray *rows;   /* by node */
	Digest *digest; /* or NULL, if all did */
	GArray *slices;
	bool *visited; /* by part */
	PartVisitor visit;
	void *data;
};

Sweep *sweep_begin(Store *store, const char *const *revisions, const char *const *names,
		   GError **error)
{
	g_autoptr(Sweep) sweep = g_new(Sweep, 1);
	*sweep = (Sweep){ store, .rows = array_new(int) };
	sweep->read = measured_walk_rows(store, &(MeasuredQuery){ revisions, names }, sweep->rows,
					 &sweep->digest, error);
	if (sweep->digest)
		sweep->slices =
			digest_slices(sweep->digest, names, MAX(sweep->rows->len, SMALLEST_PART));
	else
		sweep->slices = g_array_append_vals(array_new(Slice), &(Slice){ names }, 1);
	sweep->visited = g_new0(bool, sweep->slices->len);
	return sweep->read ? g_steal_pointer(&sweep) : NULL;
}

void sweep_free(Sweep *sweep)
{
	if (!sweep)
		return;
	measured_free(sweep->read);
	digest_free(sweep->digest);
	g_array_unref(sweep->rows);
	g_array_unref(sweep->slices);
	g_free(sweep->visited);
	g_free(sweep);
}

guint sweep_parts(const Sweep *sweep)
{
	return sweep->slices->len;
}

/* A list that borrows those of `all` that `slice` holds. */
static GPtrArray *list_within(const GPtrArray *all, const Slice *slice)
{
	GPtrArray *list = g_ptr_array_new();
	ptr_array_each (Measurement, measurement, all)
		if (slice_holds(slice, measurement->series.name))
			g_ptr_array_add(list, measurement);
	return list;
}

static void visit_part(void *part, void *data)
{
	const Slice *slice = part;
	Sweep *sweep = data;
	g_autoptr(Extract) extract =
		sweep->digest ? digest_extract(sweep->digest, slice, true) : NULL;
	if (sweep->digest && !extract)
		return;
	g_autoptr(GPtrArray) lists = g_ptr_array_new();
	g_autoptr(GPtrArray) owned = ptr_array_owning(g_ptr_array_unref);
	g_ptr_array_set_size(lists, (int)sweep->rows->len);
	for (guint node = 0; node < lists->len; node++) {
		const GPtrArray *list = sweep->read->measurements->pdata[node];
		int row = array_data(int, sweep->rows)[node];
		if (list)
			g_ptr_array_add(owned, (void *)(list = list_within(list, slice)));
		else if (extract && row >= 0)
			list = extract_row(extract, row);
		lists->pdata[node] = list && list->len ? (void *)list : NULL;
	}
	guint index = (guint)(slice - array_data(Slice, sweep->slices));
	sweep->visit(&(Measured){ sweep->read->history, lists }, index, sweep->data);
	sweep->visited[index] = true;
}

/* Reads from the notes what a damaged digest was to give. */
static bool drop_digest(Sweep *sweep, const char *const *names, GError **error)
{
	g_clear_pointer(&sweep->digest, digest_free);
	void **lists = sweep->read->measurements->pdata;
	for (int node = 0; node < (int)sweep->rows->len; node++)
		if (array_data(int, sweep->rows)[node] >= 0 &&
		    !(lists[node] = measurements_read(
			      sweep->store, history_id(sweep->read->history, node), names, error)))
			return false;
	return true;
}

bool sweep_run(Sweep *sweep, PartVisitor visitor, void *data, GError **error)
{
	sweep->visit = visitor;
	sweep->data = data;
	if (sweep->slices->len > 1) {
		memory_keep_freed();
		int threads = (int)MIN(g_get_num_processors(), MOST_THREADS);
		GThreadPool *pool = g_thread_pool_new(visit_part, sweep, threads, TRUE, NULL);
		array_each (Slice, slice, sweep->slices)
			g_thread_pool_push(pool, slice, NULL);
		g_thread_pool_free(pool, FALSE, TRUE);
	} else {
		visit_part(sweep->slices->data, sweep);
	}
	for (guint part = 0; part < sweep->slices->len; part++) {
		Slice *slice = &array_data(Slice, sweep->slices)[part];
		if (sweep->visited[part])
			continue;
		if (sweep->digest && !drop_digest(sweep, slice->names, error))
			return false;
		visit_part(slice, sweep);
	}
	return true;
}

#include "notes/measured.h"

#include <string.h>

#include "base/containers.h"
#include "git/objects.h"
#include "notes/rating.h"

typedef struct {
	Store *store;
	Ratings *ratings;
	const MeasuredQuery *query;
	GPtrArray *measurements;
	ObjectId next_on_line;
	size_t on_line;
	GError *error;
} Walk;

static void free_list(GPtrArray *list)
{
	if (list)
		g_ptr_array_unref(list);
}

static bool visit(const char *id, const char *first_parent, void *data)
{
	Walk *walk = data;
	const MeasuredQuery *query = walk->query;
	g_autoptr(GPtrArray) found = ratings_read(walk->ratings, id, query->names, &walk->error);
	if (!found)
		return false;
	measurements_keep(found, query->platform, query->recipe);
	if (!walk->measurements->len || !strcmp(id, walk->next_on_line.hex)) {
		g_strlcpy(walk->next_on_line.hex, first_parent, sizeof walk->next_on_line);
		walk->on_line += found->len > 0;
	}
	g_ptr_array_add(walk->measurements, found->len ? g_steal_pointer(&found) : NULL);
	return !store_is_empty(walk->store, NOTES_MEASUREMENTS) &&
	       (!query->enough || walk->on_line < query->enough);
}

Measured *measured_walk(Store *store, const MeasuredQuery *query, GError **error)
{
	g_autoptr(Measured) measured = g_new0(Measured, 1);
	measured->measurements = ptr_array_owning(free_list);
	g_autoptr(Ratings) ratings = ratings_new(store);
	Walk walk = { store, ratings, query, measured->measurements };
	measured->history = history_walk(query->revisions, visit, &walk, error);
	if (walk.error)
		g_propagate_error(error, walk.error);
	return measured->history && !walk.error ? g_steal_pointer(&measured) : NULL;
}

void measured_free(Measured *measured)
{
	if (!measured)
		return;
	history_free(measured->history);
	g_ptr_array_unref(measured->measurements);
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

#include "jobs/priors.h"

#include <string.h>

#include "base/containers.h"

static bool load_stored(Priors *priors, Store *store, const Series *series, GError **error)
{
	ptr_array_each (const char, commit, priors->history->ids) {
		g_autoptr(GPtrArray) all = measurements_read(
			store, commit, (const char *[]){ series->name, NULL }, error);
		if (!all)
			return false;
		const Measurement *found = measurements_find_recipe(all, series);
		g_array_append_val(priors->stored, ((Quantity){ found ? found->value : NAN,
								found ? found->series.unit : "" }));
	}
	return true;
}

static bool load_doubts(Priors *priors, const Experiment *experiment, const char *good,
			const char *bad, GError **error)
{
	g_autoptr(GString) input = g_string_new("");
	g_string_printf(input, "%s\n^%s\n--\n", bad, good);
	ptr_array_each (const char, path, experiment->path)
		g_string_append_printf(input, ":(top)%s\n", strcmp(path, ".") ? path : "");
	g_autoptr(GPtrArray) touching =
		history_list(GIT_ARGS("--full-history", "--stdin"), input->str, error);
	if (!touching)
		return false;
	for (int node = 0; node < priors->history->graph->count; node++)
		priors->doubted[node] = true;
	ptr_array_each (const char, commit, touching)
		priors->doubted[history_node(priors->history, commit)] = false;
	return true;
}

bool priors_load(Priors *priors, const Session *session, const Subject *subject,
		 const History *history, const char *good, const char *bad, GError **error)
{
	const Experiment *experiment = subject->blueprint->experiment;
	*priors = (Priors){ history, array_new(Quantity), g_new0(bool, history->graph->count),
			    string_table_owning(NULL) };
	return load_stored(priors, session->store, &subject->series, error) &&
	       (!experiment->path->len || load_doubts(priors, experiment, good, bad, error));
}

void priors_release(Priors *priors)
{
	g_clear_pointer(&priors->stored, g_array_unref);
	g_clear_pointer(&priors->doubted, g_free);
	g_clear_pointer(&priors->outputs, g_hash_table_unref);
}

void priors_forget_values(Priors *priors)
{
	array_each (Quantity, stored, priors->stored)
		stored->value = NAN;
}

void priors_apply(const Priors *priors, Hunt *hunt, const char *unit)
{
	for (int node = 0; node < priors->history->graph->count; node++) {
		Quantity stored = array_data(Quantity, priors->stored)[node];
		if (!isnan(stored.value))
			hunt_suggest(hunt, node, quantity_in(stored, unit));
		if (priors->doubted[node])
			hunt_doubt(hunt, node);
	}
}

void priors_note_build(Priors *priors, Hunt *hunt, int node, const Build *build)
{
	char *digest = workdir_digest_outputs(build->workdir, &build->site);
	int twin = digest ? GPOINTER_TO_INT(g_hash_table_lookup(priors->outputs, digest)) - 1
			  : NO_NODE;
	if (digest)
		g_hash_table_replace(priors->outputs, digest,
				     GINT_TO_POINTER((twin == NO_NODE ? node : twin) + 1));
	const Graph *graph = priors->history->graph;
	int older = MAX(node, twin), newer = MIN(node, twin);
	if (twin == NO_NODE || graph_merge_base(graph, older, newer) != older)
		return;
	g_autoptr(GArray) between = graph_range(graph, older, newer);
	array_each (int, doubted, between) {
		priors->doubted[*doubted] = true;
		hunt_doubt(hunt, *doubted);
	}
}

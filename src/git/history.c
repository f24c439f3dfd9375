#include "git/history.h"

#include <string.h>

#include "base/containers.h"

typedef struct {
	HistoryPreview preview;
	HistoryVisitor visit;
	void *data;
	History *history;
	GPtrArray *parents; /* by node: ids, separated by spaces */
	GString *unread;
} Walk;

static bool walk_visit(Walk *walk, const char *line, char *parents)
{
	History *history = walk->history;
	char *id = g_string_chunk_insert(history->text, line);
	g_ptr_array_add(history->ids, id);
	g_hash_table_insert(history->nodes, id, GUINT_TO_POINTER(history->ids->len));
	g_ptr_array_add(walk->parents, g_string_chunk_insert(history->text, parents));
	parents[strcspn(parents, " ")] = '\0';
	return !walk->visit || walk->visit(id, parents, walk->data);
}

static bool walk_take(void *data, const char *bytes, size_t length)
{
	Walk *walk = data;
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	g_autoptr(GPtrArray) parents = g_ptr_array_new();
	char *line = g_string_append_len(walk->unread, bytes, (gssize)length)->str;
	for (char *end; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		g_ptr_array_add(ids, strsep(&line, " "));
		g_ptr_array_add(parents, line ? line : end);
	}
	for (guint i = 0, ready = 0; i < ids->len; i++) {
		if (walk->preview && i == ready)
			ready += walk->preview(&(GPtrArray){ ids->pdata + i, ids->len - i },
					       walk->data);
		if (!walk_visit(walk, ids->pdata[i], parents->pdata[i]))
			return false;
	}
	g_string_erase(walk->unread, 0, line - walk->unread->str);
	return true;
}

static void link_parents(History *history, const GPtrArray *parents)
{
	g_autoptr(GArray) nodes = array_new(int);
	ptr_array_each (char, list, parents) {
		g_array_set_size(nodes, 0);
		char *rest = NULL;
		for (char *id = strtok_r(list, " ", &rest); id; id = strtok_r(NULL, " ", &rest)) {
			int node = history_node(history, id);
			g_array_append_val(nodes, node);
		}
		graph_add(history->graph, array_data(int, nodes), (int)nodes->len);
	}
}

static char **rev_list_arguments(const char *const *options, const char *const *revisions)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	g_strv_builder_add_many(args, "--no-replace-objects", "rev-list", NULL);
	g_strv_builder_addv(args, (const char **)options);
	g_strv_builder_addv(args, (const char **)revisions);
	return g_strv_builder_end(args);
}

static History *walk_with_input(const char *const *revisions, const char *input, Walk walk,
				GError **error)
{
	g_autoptr(History) history = g_new(History, 1);
	*history = (History){ graph_new(), g_ptr_array_new(), string_table_new(NULL),
			      g_string_chunk_new(65536) };
	g_autoptr(GPtrArray) parents = g_ptr_array_new();
	g_autoptr(GString) unread = g_string_new("");
	walk = (Walk){ walk.preview, walk.visit, walk.data, history, parents, unread };
	g_auto(GStrv) args = rev_list_arguments(GIT_ARGS("--topo-order", "--parents"), revisions);
	g_auto(GStrv) env = git_unflushed_environment();
	Process git = { .argv = (const char *const *)args,
			.env = env,
			.input = input,
			.out = { walk_take, &walk } };
	if (!git_run(&git, error))
		return NULL;
	link_parents(history, parents);
	return g_steal_pointer(&history);
}

History *history_walk(const char *const *revisions, HistoryVisitor visit, void *data,
		      GError **error)
{
	return history_walk_ahead(revisions, NULL, visit, data, error);
}

History *history_walk_ahead(const char *const *revisions, HistoryPreview preview,
			    HistoryVisitor visit, void *data, GError **error)
{
	return walk_with_input(revisions, NULL, (Walk){ preview, visit, data }, error);
}

char *history_input(const GPtrArray *commits)
{
	GString *input = g_string_new("");
	ptr_array_each (const char, id, commits)
		g_string_append_printf(input, "%s\n", id);
	return g_string_free(input, FALSE);
}

GPtrArray *history_list(const char *const *revisions, const char *input, GError **error)
{
	g_auto(GStrv) args = rev_list_arguments((const char *[]){ NULL }, revisions);
	g_auto(GStrv) env = git_unflushed_environment();
	g_autoptr(GString) out = g_string_new("");
	return git_run(&(Process){ (const char *const *)args, env, .input = input,
				   .out = sink_string(out) },
		       error)
		       ? git_split_lines(g_strchomp(out->str))
		       : NULL;
}

bool history_reaches(const char *tip, const char *ancestor)
{
	return git_run(&(Process){ .argv = GIT_ARGS("--no-replace-objects", "merge-base",
						    "--is-ancestor", ancestor, tip) },
		       NULL);
}

GPtrArray *history_present(const GPtrArray *commits, GError **error)
{
	g_autofree char *input = history_input(commits);
	/* --missing keeps a partial clone from asking its remote for them. */
	return history_list(
		GIT_ARGS("--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin"), input,
		error);
}

/* NULL if the commits have no common ancestor. */
static char *common_ancestor(const GPtrArray *commits)
{
	enum { BATCH = 1000 }; /* well within any limit on arguments */
	g_autofree char *base = g_strdup(commits->pdata[0]);
	for (guint done = 1; base && done < commits->len; done += BATCH) {
		g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
		g_strv_builder_add_many(builder, "--no-replace-objects", "merge-base", "--octopus",
					base, NULL);
		for (guint i = done; i < commits->len && i < done + BATCH; i++)
			g_strv_builder_add(builder, commits->pdata[i]);
		g_auto(GStrv) args = g_strv_builder_end(builder);
		g_free(base);
		base = git_output((const char *const *)args, NULL, NULL);
	}
	return g_steal_pointer(&base);
}

static History *span_of_present(const GPtrArray *commits, GError **error)
{
	g_autofree char *base = commits->len ? common_ancestor(commits) : NULL;
	g_autofree char *tips = history_input(commits);
	g_autofree char *input = g_strdup_printf(base ? "%s^%s^@\n" : "%s", tips, base);
	return walk_with_input(GIT_ARGS("--stdin"), input, (Walk){ 0 }, error);
}

History *history_span(const GPtrArray *commits, GError **error)
{
	g_autoptr(GPtrArray) present = history_present(commits, error);
	return present ? span_of_present(present, error) : NULL;
}

History *history_of_range(const char *base, const char *tip, GError **error)
{
	g_autofree char *excluded = g_strconcat("^", base, NULL);
	g_autoptr(GPtrArray) listed =
		history_list(GIT_ARGS("--boundary", tip, excluded), NULL, error);
	if (!listed)
		return NULL;
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_ptr_array_add(ends, (char *)tip);
	g_ptr_array_add(ends, (char *)base);
	ptr_array_each (char, line, listed)
		if (*line == '-')
			g_ptr_array_add(ends, line + 1);
	return span_of_present(ends, error);
}

void history_free(History *history)
{
	if (!history)
		return;
	graph_free(history->graph);
	g_ptr_array_unref(history->ids);
	g_hash_table_unref(history->nodes);
	g_string_chunk_free(history->text);
	g_free(history);
}

int history_node(const History *history, const char *id)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(history->nodes, id)) - 1;
}

const char *history_id(const History *history, int node)
{
	return history->ids->pdata[node];
}

/* Commits and their ancestry, as a Graph. Dates play no part, and replace refs are ignored. */
#ifndef CRUCIBLE_GIT_HISTORY_H
#define CRUCIBLE_GIT_HISTORY_H

#include "base/graph.h"
#include "git/repo.h"

typedef struct {
	Graph *graph;
	GPtrArray *ids;    /* by node */
	GHashTable *nodes; /* private */
	GStringChunk *text;
} History;

/* Sees each commit before its parents. Returning false makes it the last one. */
typedef bool (*HistoryVisitor)(const char *id, const char *first_parent, void *data);

/*
 * Hears of the ids that will be visited next, unless the walk stops. Returns how many it is ready
 * for, at least one, and hears again after those.
 */
typedef guint (*HistoryPreview)(const GPtrArray *ids, void *data);

/* Walks `revisions`, which are arguments of `git rev-list`. `visit` may be NULL. */
History *history_walk(const char *const *revisions, HistoryVisitor visit, void *data,
		      GError **error);
History *history_walk_ahead(const char *const *revisions, HistoryPreview preview,
			    HistoryVisitor visit, void *data, GError **error);

/*
 * The part of history that relates `commits` to each other: their ancestors, down to and
 * including a common one. Commits that this clone lacks are left out.
 */
History *history_span(const GPtrArray *commits, GError **error);

/* The span of a range's two ends, and far enough down to hold the fork of each merged branch. */
History *history_of_range(const char *base, const char *tip, GError **error);

void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* NO_NODE if the commit is not in this history. */
int history_node(const History *history, const char *id);
const char *history_id(const History *history, int node);

/* The commits of `revisions`, newest first. The array owns them. */
GPtrArray *history_list(const char *const *revisions, const char *input, GError **error);

/* Whether this clone can tell that `ancestor` is `tip` or one of its ancestors. */
bool history_reaches(const char *tip, const char *ancestor);

/* Those of `commits` that this clone has. The array owns them. */
GPtrArray *history_present(const GPtrArray *commits, GError **error);

/* Commit ids, one to a line, as `--stdin` takes them. */
char *history_input(const GPtrArray *commits);

#endif

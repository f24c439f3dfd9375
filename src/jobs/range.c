#include "jobs/range.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/shallow.h"
#include "jobs/comparing.h"

static bool check_ends(const History *history, const char *good, const char *bad, GError **error)
{
	int from = history_node(history, good), to = history_node(history, bad);
	int fork = from == NO_NODE || to == NO_NODE ? NO_NODE
						    : graph_merge_base(history->graph, from, to);
	if (fork != NO_NODE && fork == from)
		return true;
	if (fork != NO_NODE && fork == to)
		return error_fail(
			error, ERROR_INPUT,
			"the ends are swapped: the good commit " SHORT_ID
			" comes after the bad " SHORT_ID
			"; exchange them, and to find an improvement reverse --better too",
			good, bad);
	if (fork != NO_NODE)
		return error_fail(
			error, ERROR_INPUT,
			"the good commit " SHORT_ID " is not an ancestor of the bad " SHORT_ID
			"; their branches fork at " SHORT_ID ", so try '--good " SHORT_ID "'",
			good, bad, history_id(history, fork), history_id(history, fork));
	return error_fail(error, ERROR_INPUT,
			  "the commits " SHORT_ID " and " SHORT_ID
			  " share no history; choose a good commit from 'git --no-replace-objects "
			  "log' of the bad one",
			  good, bad);
}

History *range_load(Repo *repo, const char *good, const char *bad, GError **error)
{
	if (!strcmp(good, bad)) {
		error_set(error, ERROR_INPUT,
			  "the good and the bad end are the same commit, " SHORT_ID
			  "; give an earlier one as --good",
			  good);
		return NULL;
	}
	g_autoptr(History) history =
		shallow_fill(repo, good, bad, error) ? history_of_range(good, bad, error) : NULL;
	return history && check_ends(history, good, bad, error) ? g_steal_pointer(&history) : NULL;
}

/* Twice as far back as `last`, or the furthest tag on the way there. */
static guint next_distance(const GPtrArray *line, GHashTable *tagged, guint last)
{
	guint furthest = MIN(MAX(2 * last, 1), line->len - 1);
	for (guint distance = furthest; distance > last; distance--)
		if (g_hash_table_contains(tagged, line->pdata[distance]))
			return distance;
	return furthest;
}

typedef struct {
	Runner *runner;
	Subject *subject;
	const char *bad;
	double confidence;
	bool bad_hangs;
	Budget budget;    /* what is left */
	const char *best; /* of those that could be measured */
	double best_gain;
	bool done;
} Seek;

/* Where the bad end hangs, any commit that finishes is good. */
static bool try_finishing(Seek *seek, const char *commit, GError **error)
{
	g_autoptr(GError) failure = NULL;
	seek->done = runner_read(seek->runner, seek->subject, commit, &(double){ 0 }, &failure);
	if (seek->done)
		seek->best = commit;
	else if (!error_is_commits(failure))
		return error_fail(error, failure->code, "%s", failure->message);
	return true;
}

static bool try_commit(Seek *seek, const char *commit, GError **error)
{
	if (seek->bad_hangs)
		return try_finishing(seek, commit, error);
	g_auto(Contrast) contrast = { seek->subject };
	if (!comparing_run(
		    seek->runner,
		    &(ComparingRequest){ commit, seek->bad, seek->confidence, seek->budget, true },
		    &contrast, 1, error))
		return false;
	if (contrast.failure && contrast.head_failed) {
		seek->bad_hangs = error_is(contrast.failure, ERROR_TIMEOUT);
		return seek->bad_hangs ? try_finishing(seek, commit, error)
				       : error_fail(error, contrast.failure->code, "%s",
						    contrast.failure->message);
	}
	double gain = criterion_worsening(&seek->subject->criterion, contrast.result.base,
					  contrast.result.head);
	seek->done = contrast.result.verdict == CHANGE_WORSE;
	if (!contrast.failure && (seek->done || !seek->best || gain >= seek->best_gain)) {
		seek->best = commit;
		seek->best_gain = gain;
	}
	if (seek->subject->exact)
		builds_drop(&seek->runner->builds, NULL);
	else if (!seek->done)
		builds_drop(&seek->runner->builds, commit);
	return runner_record(seek->runner, "Record measurements", error);
}

/* The first parents from `bad`, in a shallow clone more than `wanted` of them if there are. */
static GPtrArray *list_line(Repo *repo, const char *bad, guint wanted, GError **error)
{
	for (;;) {
		g_autoptr(GPtrArray) line =
			history_list(GIT_ARGS("--first-parent", bad), NULL, error);
		if (!line || line->len > wanted || !shallow_cuts(repo, line->pdata[line->len - 1]))
			return g_steal_pointer(&line);
		if (!shallow_deepen(repo, (int)line->len, "look for a good commit", error))
			return NULL;
	}
}

const char *range_seek_good(Runner *runner, Subject *subject, const char *bad, double confidence,
			    Budget budget, GError **error)
{
	const Session *session = runner->session;
	g_autoptr(GPtrArray) line = list_line(session->repo, bad, 1, error);
	g_autoptr(GHashTable) tagged = line ? commits_tagged(error) : NULL;
	if (!tagged)
		return NULL;
	Seek seek = { runner, subject, bad, confidence };
	Cost start = runner_cost(runner, (Cost){ 0 });
	for (guint distance = 0; !seek.done && distance < line->len - 1;) {
		distance = next_distance(line, tagged, distance);
		const char *commit = line->pdata[distance],
			   *tag = g_hash_table_lookup(tagged, commit);
		Cost cost = runner_cost(runner, start);
		if (budget_is_spent(&budget, &cost))
			return text_intern_string(commit);
		seek.budget = budget_left(&budget, &cost);
		session_say(session, SAY_NOTICE,
			    "looking for a good commit: %u back, " SHORT_ID "%s%s", distance,
			    commit, tag ? " " : "", tag ? tag : "");
		if (!try_commit(&seek, commit, error))
			return NULL;
		if (seek.done || distance < line->len - 1)
			continue;
		g_ptr_array_unref(line);
		if (!(line = list_line(session->repo, bad, distance + 1, error)))
			return NULL;
	}
	if (!seek.best)
		error_set(error, ERROR_INPUT,
			  line->len > 1 ? "none of the commits tried before " SHORT_ID
					  " could be measured; name one that can with --good"
					: SHORT_ID " is the first commit, so there is no range to "
						   "hunt; name a later one with --bad",
			  bad);
	return text_intern_string(seek.best);
}

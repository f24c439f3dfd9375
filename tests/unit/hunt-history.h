/* Made-up histories for the tests of the hunt. Commits are numbered from 0, the oldest. */
#ifndef CRUCIBLE_TESTS_HUNT_HISTORY_H
#define CRUCIBLE_TESTS_HUNT_HISTORY_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "../bench/simulate/random.h"
#include "base/containers.h"
#include "hunt/hunt.h"

#define MOST_COMMITS 300
#define MOST_RUNS 5000
#define NO_COMMIT (-1)

typedef struct {
	int parents[2];
	double change; /* a commit's value is the sum of its own and its ancestors' */
	bool broken, hangs;
	int runs;
} Commit;

typedef struct History History;

struct History {
	int count, good;
	Commit commits[MOST_COMMITS];
	HuntRules rules;
	double noise;
	double (*disturb)(const History *history, int commit, double value); /* or NULL */
	GRand *random;
	Graph *graph;
	Hunt *hunt;
	int sitting, builds, runs;
};

static inline int history_add(History *history, int first, int second)
{
	history->commits[history->count] = (Commit){ { first, second } };
	return history->count++;
}

/* A root of value 1000 and `length` commits in a row, with a threshold of 1%. */
static inline History *history_new(int length, guint32 seed)
{
	History *history = g_new0(History, 1);
	history->rules.criterion = (Criterion){ BETTER_LOWER, true, 0.01, NAN };
	history->random = g_rand_new_with_seed(seed);
	history->sitting = 1;
	for (int commit = 0; commit <= length; commit++)
		history_add(history, commit - 1, NO_COMMIT);
	history->commits[0].change = 1000;
	return history;
}

static inline void history_free(History *history)
{
	hunt_free(history->hunt);
	g_clear_pointer(&history->graph, graph_free);
	g_rand_free(history->random);
	g_free(history);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* From a commit to its node, and back. */
static inline int flip(const History *history, int number)
{
	return history->count - 1 - number;
}

static inline int pick(const History *history, int from, int to)
{
	return g_rand_int_range(history->random, from, to + 1);
}

static inline double history_normal(const History *history)
{
	return random_normal(history->random);
}

/* The hunt from `good` to the newest commit. Ancestry and rules are fixed from the first call. */
static inline Hunt *history_hunt(History *history)
{
	if (history->hunt)
		return history->hunt;
	history->graph = graph_new();
	for (int commit = history->count - 1; commit >= 0; commit--) {
		const int *from = history->commits[commit].parents;
		int parents[] = { flip(history, from[0]), flip(history, from[1]) };
		graph_add(history->graph, parents, (from[0] != NO_COMMIT) + (from[1] != NO_COMMIT));
	}
	history->hunt = hunt_new(history->graph, flip(history, history->good), 0, &history->rules);
	return history->hunt;
}

static inline double history_value(const History *history, int commit)
{
	g_autofree bool *ancestors = graph_ancestors(history->graph, flip(history, commit));
	double value = 0;
	for (int each = 0; each <= commit; each++)
		if (ancestors[flip(history, each)])
			value += history->commits[each].hangs ? INFINITY
							      : history->commits[each].change;
	return value;
}

static inline Reading history_run(History *history, int node)
{
	int commit = flip(history, node);
	double value = history_value(history, commit) + history->noise * history_normal(history);
	Reading reading = { node,
			    history->disturb ? history->disturb(history, commit, value) : value,
			    history->sitting };
	history->builds += !history->commits[commit].runs++;
	history->runs++;
	if (history->commits[commit].broken)
		hunt_skip(history->hunt, node);
	else
		hunt_observe(history->hunt, reading);
	return reading;
}

/* Goes on until the hunt ends, or has had `runs` in all. */
static inline const HuntStatus *history_advance(History *history, int runs)
{
	const HuntStatus *status = hunt_decide(history_hunt(history));
	while (status->state == HUNT_RUNNING && history->runs < runs) {
		history_run(history, status->next);
		status = hunt_decide(history->hunt);
	}
	return status;
}

static inline const HuntStatus *history_finish(History *history)
{
	return history_advance(history, MOST_RUNS);
}

static inline const Culprit *culprit_at(const HuntStatus *status, int index)
{
	return &array_data(Culprit, status->culprits)[index];
}

/* Whether the hunt found just these commits, oldest first. */
#define found(history, status, ...)                                                                \
	found_all(history, status, (const int[]){ __VA_ARGS__, NO_COMMIT })

static inline bool found_all(const History *history, const HuntStatus *status, const int *commits)
{
	int count = 0;
	for (; commits[count] != NO_COMMIT; count++)
		if (count >= (int)status->culprits->len ||
		    culprit_at(status, count)->node != flip(history, commits[count]))
			return false;
	return status->state == HUNT_FOUND && count == (int)status->culprits->len;
}

static inline bool suspects(const History *history, const HuntStatus *status, int commit)
{
	array_each (Suspect, suspect, status->suspects)
		if (suspect->node == flip(history, commit))
			return true;
	return false;
}

/* Trunk 0..10; a branch 11..15 from 3; the merge 16; 17 on top. */
static inline History *history_with_merge(guint32 seed)
{
	History *history = history_new(10, seed);
	for (int commit = 11; commit <= 15; commit++)
		history_add(history, commit == 11 ? 3 : commit - 1, NO_COMMIT);
	history_add(history, history_add(history, 10, 15), NO_COMMIT);
	return history;
}

#endif

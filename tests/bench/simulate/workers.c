#include "workers.h"

#include <stdio.h>

#include "base/containers.h"
#include "hunt/hunt.h"
#include "methods.h"
#include "stats/elo.h"

#define HUNTS 50
#define EXACT_COMMITS 1000
#define BUILD_SECONDS 60.0
#define GAME_SECONDS 30.0

/* As a worker with one core is sent them. */
#define BATCH_PAIRS 4

/* The builds of a round run side by side, and the next round waits for them all. */
static double exact_seconds(int workers, guint32 seed, bool *right)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(Graph) graph = straight_graph(EXACT_COMMITS);
	g_autoptr(Hunt) hunt =
		hunt_new(graph, EXACT_COMMITS, 0,
			 &(HuntRules){ { BETTER_LOWER, true, 0.01, NAN }, .exact = true });
	int culprit = g_rand_int_range(random, 0, EXACT_COMMITS), rounds = 0;
	const HuntStatus *status;
	for (; (status = hunt_decide(hunt))->state == HUNT_RUNNING; rounds++) {
		g_autoptr(GArray) nodes = hunt_spread(hunt, workers);
		array_each (int, node, nodes)
			hunt_observe(hunt, (Reading){ *node, *node <= culprit ? 200 : 100, 1 });
	}
	*right = status->culprits->len == 1 &&
		 array_data(Culprit, status->culprits)->node == culprit;
	return rounds * BUILD_SECONDS;
}

typedef struct {
	double free_at;
	int node, against; /* of its batch; equal if it has none */
} Worker;

static Worker *first_free(Worker *all, int count)
{
	Worker *first = all;
	for (Worker *each = all; each < all + count; each++)
		first = each->free_at < first->free_at ? each : first;
	return first;
}

/* A batch's result is known only when it ends, and each worker builds for itself. */
static double engine_seconds(int workers, guint32 seed, bool *right, double *games)
{
	Scenario scenario = scenario_with_defaults(&(Scenario){ "", { 20 }, .engine = true });
	int commits = scenario.commits, width = commits + 1;
	World world;
	world_init(&world, &scenario, seed);
	g_autoptr(Graph) graph = straight_graph(commits);
	g_autoptr(Hunt) hunt = hunt_new(
		graph, commits, 0,
		&(HuntRules){ { BETTER_HIGHER, false, scenario.threshold, NAN }, .paired = true });
	g_autofree Score *scores = g_new0(Score, width * width);
	g_autofree bool *built = g_new0(bool, workers *width);
	g_autofree Worker *all = g_new0(Worker, workers);
	const HuntStatus *status = hunt_decide(hunt);
	double now = 0;
	for (int left = status->batch; status->state == HUNT_RUNNING; left -= BATCH_PAIRS) {
		Worker *worker = first_free(all, workers);
		now = worker->free_at;
		if (worker->node != worker->against)
			play_pairs(hunt, &world, scores, worker->node, worker->against,
				   BATCH_PAIRS);
		if (left <= 0)
			left = (status = hunt_decide(hunt))->batch;
		if (status->state != HUNT_RUNNING)
			break;
		bool *has = &built[(worker - all) * width];
		*worker = (Worker){ now + 2 * BATCH_PAIRS * GAME_SECONDS +
					    BUILD_SECONDS *
						    (!has[status->next] + !has[status->against]),
				    status->next, status->against };
		has[status->next] = has[status->against] = true;
	}
	*right = status->culprits->len == 1 &&
		 world.culprits[commits - array_data(Culprit, status->culprits)->node];
	*games += world.runs;
	world_release(&world);
	return now;
}

void print_wall_times(int seed)
{
	printf("%7s %14s %6s %14s %6s %7s\n", "workers", "exact, minutes", "right", "20 Elo, hours",
	       "right", "games");
	for (int workers = 1; workers <= 256; workers *= 2) {
		double exact = 0, engine = 0, games = 0;
		int exact_right = 0, engine_right = 0;
		for (int hunt = 0; hunt < HUNTS; hunt++) {
			bool right;
			exact += exact_seconds(workers, (guint32)(seed * HUNTS + hunt), &right);
			exact_right += right;
			engine += engine_seconds(workers, (guint32)(seed * HUNTS + hunt), &right,
						 &games);
			engine_right += right;
		}
		printf("%7d %14.1f %3d/%d %14.2f %3d/%d %7.0f\n", workers, exact / HUNTS / 60,
		       exact_right, HUNTS, engine / HUNTS / 3600, engine_right, HUNTS,
		       games / HUNTS);
		fflush(stdout);
	}
}

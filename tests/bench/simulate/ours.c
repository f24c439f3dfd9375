#include <time.h>

#include "base/containers.h"
#include "hunt/hunt.h"
#include "methods.h"

static double processor_seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}

/* Node 0 is the newest commit. */
static Graph *straight_graph(int commits)
{
	Graph *graph = graph_new();
	for (int parent = 1; parent <= commits + 1; parent++)
		graph_add(graph, &parent, parent <= commits);
	return graph;
}

static const HuntStatus *decide(Hunt *hunt, Outcome *outcome)
{
	double start = processor_seconds();
	const HuntStatus *status = hunt_decide(hunt);
	double seconds = processor_seconds() - start;
	outcome->decisions++;
	outcome->seconds += seconds;
	outcome->slowest = fmax(outcome->slowest, seconds);
	return status;
}

static void hunt_with(Strategy strategy, World *world, Outcome *outcome)
{
	const Scenario *scenario = &world->scenario;
	int commits = scenario->commits;
	HuntRules rules = { .criterion = { BETTER_LOWER, true,
					   scenario->automatic ? 0 : scenario->threshold, NAN },
			    .automatic = scenario->automatic,
			    .strategy = strategy,
			    .thorough = scenario->thorough };
	g_autoptr(Graph) graph = straight_graph(commits);
	g_autoptr(Hunt) hunt = hunt_new(graph, commits, 0, &rules);
	hunt_set_costs(hunt, scenario->build_cost, 1);
	const HuntStatus *status = decide(hunt, outcome);
	while (status->state == HUNT_RUNNING && world->runs < MOST_RUNS) {
		int node = status->next;
		hunt_observe(hunt, (Reading){ node, world_run(world, commits - node), 1 });
		status = decide(hunt, outcome);
	}
	outcome->state = status->state == HUNT_RUNNING ? HUNT_INCONCLUSIVE : status->state;
	array_each (Culprit, culprit, status->culprits) {
		int commit = commits - culprit->node;
		g_array_append_val(outcome->named, commit);
		outcome->stated += culprit->confidence;
	}
}

void hunt_adaptively(World *world, Outcome *outcome)
{
	hunt_with(STRATEGY_ADAPTIVE, world, outcome);
}

void hunt_classically(World *world, Outcome *outcome)
{
	hunt_with(STRATEGY_CLASSIC, world, outcome);
}

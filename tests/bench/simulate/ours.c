#include <time.h>

#include "base/containers.h"
#include "hunt/hunt.h"
#include "methods.h"
#include "stats/elo.h"

static double processor_seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}

Graph *straight_graph(int commits)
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

void play_pairs(Hunt *hunt, World *world, Score *scores, int node, int against, int pairs)
{
	int commits = world->scenario.commits;
	Score *score = &scores[node * (commits + 1) + against];
	for (int i = 0; i < pairs; i++)
		score->pairs[world_play(world, commits - node, commits - against)]++;
	Difference difference = { node, against, .runs = (int)score_pairs(score) };
	difference.value = score_evidence(score, &difference.variance);
	hunt_observe_difference(hunt, difference);
}

static void hunt_with(Strategy strategy, double confidence, World *world, Outcome *outcome)
{
	const Scenario *scenario = &world->scenario;
	int commits = scenario->commits;
	HuntRules rules = { .criterion = { BETTER_LOWER, true,
					   scenario->automatic ? 0 : scenario->threshold, NAN },
			    .automatic = scenario->automatic,
			    .strategy = strategy,
			    .confidence = confidence,
			    .thorough = scenario->thorough,
			    .paired = scenario->engine };
	if (scenario->engine)
		rules.criterion = (Criterion){ BETTER_HIGHER, false, scenario->threshold, NAN };
	g_autofree Score *scores =
		scenario->engine ? g_new0(Score, (commits + 1) * (commits + 1)) : NULL;
	g_autoptr(Graph) graph = straight_graph(commits);
	g_autoptr(Hunt) hunt = hunt_new(graph, commits, 0, &rules);
	hunt_set_costs(hunt, scenario->build_cost, 1);
	const HuntStatus *status = decide(hunt, outcome);
	while (status->state == HUNT_RUNNING && world->runs < (scores ? MOST_GAMES : MOST_RUNS)) {
		int node = status->next;
		if (scores)
			play_pairs(hunt, world, scores, node, status->against, status->batch);
		else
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
	hunt_with(STRATEGY_ADAPTIVE, DEFAULT_CONFIDENCE, world, outcome);
}

void hunt_classically(World *world, Outcome *outcome)
{
	hunt_with(STRATEGY_CLASSIC, DEFAULT_CONFIDENCE, world, outcome);
}

/* Ten tests, as 128 commits need, then have 5% each. */
void hunt_loosely(World *world, Outcome *outcome)
{
	hunt_with(STRATEGY_CLASSIC, 0.5, world, outcome);
}

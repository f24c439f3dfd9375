#include "world.h"

#include <math.h>

#include "stats/elo.h"

#define LEVEL 100.0

/* A load slows runs by a share between these, and makes them vary by a share of that. */
#define LIGHTEST_LOAD 0.05
#define HEAVIEST_LOAD 0.6
#define LOAD_NOISE 0.2

/* With so many draws, one game between equals has a deviation of GAME_NOISE. */
#define DRAWS 0.511

#define LARGEST_JUMP 0.2
#define SMALLEST_SPIKE 0.1
#define LARGEST_SPIKE 0.5
#define GROSS 5

static double uniform(World *world, double low, double high)
{
	return g_rand_double_range(world->random, low, high);
}

static bool happens(World *world, double chance)
{
	return g_rand_double(world->random) < chance;
}

static double exponential(World *world)
{
	return -log(1 - g_rand_double(world->random));
}

static double normal(World *world)
{
	double radius = sqrt(2 * exponential(world));
	return radius * cos(uniform(world, 0, 2 * G_PI));
}

Scenario scenario_with_defaults(const Scenario *scenario)
{
	Scenario full = *scenario;
	if (full.engine) {
		full.commits = full.commits ? full.commits : 128;
		full.threshold = 10;
		full.noise = GAME_NOISE;
	}
	full.commits = full.commits ? full.commits : 256;
	full.threshold = full.threshold > 0 ? full.threshold : 0.01;
	full.build_cost = full.build_cost > 0 ? full.build_cost : 10;
	full.noise = full.noise > 0 ? full.noise : 0.02;
	return full;
}

HuntState scenario_state(const Scenario *scenario)
{
	if (scenario->steps[0] >= scenario->threshold)
		return HUNT_FOUND;
	return scenario->slope > 0 ? HUNT_GRADUAL : HUNT_NO_CHANGE;
}

static double *draw_wanders(World *world)
{
	const Scenario *scenario = &world->scenario;
	double *wanders = g_new0(double, scenario->commits + 1), sum = 0;
	for (int commit = 1; scenario->wander > 0 && commit <= scenario->commits; commit++)
		sum += wanders[commit] = scenario->wander * normal(world);
	for (int commit = 1; scenario->tied && commit <= scenario->commits; commit++)
		wanders[commit] -= sum / scenario->commits;
	return wanders;
}

static void plant(World *world)
{
	const Scenario *scenario = &world->scenario;
	g_autofree double *steps = g_new0(double, scenario->commits + 1);
	for (int i = 0; i < MOST_STEPS && scenario->steps[i] != 0; i++) {
		int commit;
		do
			commit = g_rand_int_range(world->random, 1, scenario->commits + 1);
		while (steps[commit] != 0);
		steps[commit] = scenario->steps[i];
		world->culprits[commit] = scenario->steps[i] >= scenario->threshold;
	}
	/* The level must not always sit at the same place between two rounded values. */
	world->levels[0] = LEVEL * (1 + uniform(world, 0, 1) * scenario->grain);
	g_autofree double *wanders = draw_wanders(world);
	for (int commit = 1; commit <= scenario->commits; commit++) {
		double small = scenario->slope / scenario->commits + wanders[commit];
		double before = world->levels[commit - 1];
		world->levels[commit] =
			before + (scenario->engine ? -1 : before) * (steps[commit] + small);
	}
}

void world_init(World *world, const Scenario *scenario, guint32 seed)
{
	*world = (World){ .scenario = *scenario,
			  .random = g_rand_new_with_seed(seed),
			  .levels = g_new(double, scenario->commits + 1),
			  .culprits = g_new0(bool, scenario->commits + 1),
			  .built = g_new0(bool, scenario->commits + 1) };
	plant(world);
	if (scenario->bursts > 0 && g_rand_boolean(world->random))
		world->load = uniform(world, LIGHTEST_LOAD, HEAVIEST_LOAD);
}

void world_release(World *world)
{
	g_rand_free(world->random);
	g_free(world->levels);
	g_free(world->culprits);
	g_free(world->built);
}

static void pass_time(World *world)
{
	const Scenario *scenario = &world->scenario;
	world->speed += scenario->drift * normal(world);
	if (happens(world, scenario->jumps))
		world->speed += uniform(world, -LARGEST_JUMP, LARGEST_JUMP);
	if (scenario->bursts > 0 && happens(world, 1 / scenario->bursts))
		world->load = world->load > 0 ? 0 : uniform(world, LIGHTEST_LOAD, HEAVIEST_LOAD);
}

static void build(World *world, int commit)
{
	world->builds += !world->built[commit];
	world->built[commit] = true;
}

int world_play(World *world, int commit, int against)
{
	build(world, commit);
	build(world, against);
	double points = elo_expectation(world->levels[commit] - world->levels[against]);
	double draws = fmin(DRAWS * 4 * points * (1 - points), 2 * fmin(points, 1 - points));
	int half_points = 0;
	for (int game = 0; game < 2; game++, world->runs++) {
		double luck = g_rand_double(world->random);
		half_points += (luck < points + draws / 2) + (luck < points - draws / 2);
	}
	return half_points;
}

double world_run(World *world, int commit)
{
	const Scenario *scenario = &world->scenario;
	pass_time(world);
	double noise = scenario->skewed ? exponential(world) - 1 : normal(world);
	double value = world->levels[commit] * exp(world->speed + scenario->noise * noise);
	value *= 1 + world->load * (1 + LOAD_NOISE * normal(world));
	if (happens(world, scenario->spikes))
		value *= 1 + uniform(world, SMALLEST_SPIKE, LARGEST_SPIKE) *
				     (scenario->gross ? GROSS : 1);
	if (!world->built[commit])
		value *= 1 + scenario->cold * uniform(world, 0, 1);
	build(world, commit);
	world->runs++;
	double grain = LEVEL * scenario->grain;
	return grain > 0 ? grain * round(value / grain) : value;
}

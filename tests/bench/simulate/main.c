/*
 * Hunts in simulated histories, beside other methods.
 * usage: simulate [--hunts N] [--seed N] [--method NAME] [ROW-PREFIX...]
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/containers.h"
#include "methods.h"
#include "workers.h"

/* The fewest runs that finding one step 97% of the time can take, per (noise/step)^2 ln(commits).
 */
#define FLOOR_FACTOR (0.95 * 8)

#define SEEDS_PER_SET 1000003

static const Scenario scenarios[] = {
	{ "step-4", { .08 } },
	{ "step-2", { .04 } },
	{ "step-1", { .02 } },
	{ "spikes", { .04 }, .spikes = .1 },
	{ "outliers", { .10 }, .commits = 32, .automatic = true, .spikes = .2, .gross = true },
	{ "drift", { .04 }, .drift = .004 },
	{ "two", { .08, .06 } },
	{ "none", .spikes = .1, .drift = .004 },
	{ "commits-8", { .04 }, .commits = 8 },
	{ "commits-10000", { .04 }, .commits = 10000 },
	{ "builds-3", { .04 }, .build_cost = 3 },
	{ "builds-50", { .04 }, .build_cost = 50 },
	{ "jumps", { .04 }, .jumps = .03 },
	{ "skew", { .04 }, .skewed = true },
	{ "rounded", { .04 }, .grain = .05 },
	{ "cold", { .04 }, .cold = .2 },
	{ "masked", { .10, -.06 } },
	{ "five", { .10, .08, .08, .06, .06 }, .noise = .01 },
	{ "small-changes", { .10, .015, -.015, .01 }, .threshold = .05, .wander = .0005 },
	{ "gradual", .slope = .10 },
	{ "quiet", { .04 }, .noise = .0002 },
	{ "load",
	  { .05 },
	  .commits = 200,
	  .automatic = true,
	  .noise = .01,
	  .spikes = .03,
	  .bursts = 30,
	  .cold = .1 },
	{ "load-none", .commits = 200, .automatic = true, .noise = .01, .spikes = .03, .bursts = 30,
	  .cold = .1 },
	{ "elo-10", { 10 }, .engine = true },
	{ "elo-20", { 20 }, .engine = true },
	{ "elo-40", { 40 }, .engine = true },
	{ "elo-10-drift", { 10 }, .wander = .5, .engine = true },
	{ "elo-20-drift", { 20 }, .wander = .5, .engine = true },
	{ "elo-40-drift", { 40 }, .wander = .5, .engine = true },
	{ "elo-10-tied", { 10 }, .wander = .5, .tied = true, .engine = true },
	{ "elo-150", { 150 }, .commits = 32, .wander = 1, .engine = true },
	{ "elo-800", { 800 }, .engine = true },
	{ "elo-gains", { 40 }, .slope = -20, .wander = .5, .engine = true },
	{ "elo-two", { 40, 30 }, .engine = true },
	{ "elo-gradual", .slope = 40, .engine = true, .most_hunts = 20 },
	{ "elo-none", .engine = true },
};

static const struct {
	const char *name;
	void (*run)(World *world, Outcome *outcome);
	int hunts; /* in a row, unless told; the classic search takes ten times as many runs */
	int engine_hunts; /* the same for engines; 0 where a method does not apply */
} methods[] = { { "adaptive", hunt_adaptively, 1000, 500 },
		{ "classic", hunt_classically, 50, 200 },
		{ "classic-5", hunt_loosely, 0, 200 },
		{ "medians", bisect_medians, 1000 },
		{ "pinpoint", follow_pinpoint, 1000 } };

static int usual_hunts(const Scenario *scenario, size_t method)
{
	int hunts = scenario->engine ? methods[method].engine_hunts : methods[method].hunts;
	return scenario->most_hunts ? MIN(hunts, scenario->most_hunts) : hunts;
}

typedef struct {
	int hunts, seed;
	char *method;
} Options;

typedef struct {
	int hunts;
	double right, builds, runs, unfinished;
	double named, guilty, stated;
	double decisions, seconds, slowest;
} Tally;

static void tally_hunt(Tally *tally, const World *world, const Outcome *outcome)
{
	guint planted = 0, guilty = 0;
	for (int commit = 1; commit <= world->scenario.commits; commit++)
		planted += world->culprits[commit];
	array_each (int, commit, outcome->named)
		guilty += world->culprits[*commit];
	tally->right += outcome->state == scenario_state(&world->scenario) && guilty == planted &&
			guilty == outcome->named->len;
	tally->unfinished += outcome->state == HUNT_INCONCLUSIVE;
	tally->builds += world->builds;
	tally->runs += world->runs;
	tally->named += outcome->named->len;
	tally->guilty += guilty;
	tally->stated += outcome->stated;
	tally->decisions += outcome->decisions;
	tally->seconds += outcome->seconds;
	tally->slowest = fmax(tally->slowest, outcome->slowest);
}

static Tally simulate(const Scenario *scenario, size_t method, const Options *options)
{
	Tally tally = { .hunts = options->hunts ? options->hunts : usual_hunts(scenario, method) };
	for (int hunt = 0; hunt < tally.hunts; hunt++) {
		World world;
		world_init(&world, scenario,
			   (guint32)options->seed * SEEDS_PER_SET + g_str_hash(scenario->name) +
				   hunt);
		g_autoptr(GArray) named = array_new(int);
		Outcome outcome = { .named = named };
		methods[method].run(&world, &outcome);
		tally_hunt(&tally, &world, &outcome);
		world_release(&world);
	}
	return tally;
}

static void print_row(const Scenario *scenario, size_t method, const Tally *tally)
{
	int hunts = tally->hunts;
	printf("%-14s %-9s %5d %6.1f%% %7.1f %6.0f", scenario->name, methods[method].name, hunts,
	       100 * tally->right / hunts, tally->builds / hunts, tally->runs / hunts);
	if (scenario->steps[0] > 0 && scenario->steps[1] == 0)
		printf(" %6.0f", ceil(FLOOR_FACTOR * log(scenario->commits) *
				      pow(scenario->noise / scenario->steps[0], 2)));
	else
		printf(" %6s", "-");
	printf(" %7.0f %6.0f %8.0f", tally->unfinished, tally->named, tally->named - tally->guilty);
	if (tally->decisions > 0)
		printf(" %8.1f %8.2f %8.2f", tally->named - tally->stated,
		       1e3 * tally->seconds / tally->decisions, 1e3 * tally->slowest);
	printf("\n");
	fflush(stdout);
}

static bool is_wanted(const char *name, char **prefixes)
{
	for (char **prefix = prefixes; *prefix; prefix++)
		if (g_str_has_prefix(name, *prefix))
			return true;
	return !*prefixes;
}

static void print_table(const Options *options, char **prefixes)
{
	double named = 0, guilty = 0, stated = 0;
	printf("%-14s %-9s %5s %7s %7s %6s %6s %7s %6s %8s %8s %8s %8s\n", "row", "method", "hunts",
	       "right", "builds", "runs", "floor", "stopped", "named", "innocent", "expected",
	       "mean ms", "most ms");
	for (size_t row = 0; row < G_N_ELEMENTS(scenarios); row++) {
		Scenario scenario = scenario_with_defaults(&scenarios[row]);
		for (size_t method = 0; method < G_N_ELEMENTS(methods); method++) {
			if (!is_wanted(scenario.name, prefixes) ||
			    !usual_hunts(&scenario, method) ||
			    (options->method && strcmp(options->method, methods[method].name) != 0))
				continue;
			Tally tally = simulate(&scenario, method, options);
			print_row(&scenario, method, &tally);
			if (methods[method].run != hunt_adaptively)
				continue;
			named += tally.named;
			guilty += tally.guilty;
			stated += tally.stated;
		}
	}
	if (named > 0)
		printf("\nadaptive named %.0f culprits at a mean confidence of %.2f%%; %.2f%% were "
		       "right\n",
		       named, 100 * stated / named, 100 * guilty / named);
}

int main(int argc, char **argv)
{
	Options options = { 0 };
	const GOptionEntry entries[] = { { "hunts", 'n', 0, G_OPTION_ARG_INT, &options.hunts,
					   "Hunts in a row (50 to 1000, by the method)", "N" },
					 { "seed", 's', 0, G_OPTION_ARG_INT, &options.seed,
					   "Another set of histories", "N" },
					 { "method", 'm', 0, G_OPTION_ARG_STRING, &options.method,
					   "Only adaptive, classic, classic-5, medians or pinpoint",
					   "NAME" },
					 { NULL } };
	g_autoptr(GOptionContext) context = g_option_context_new("[ROW-PREFIX...]");
	g_autoptr(GError) error = NULL;
	g_option_context_add_main_entries(context, entries, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error) || options.hunts < 0) {
		fprintf(stderr, "simulate: %s\n",
			error ? error->message : "--hunts must not be negative");
		return 2;
	}
	print_table(&options, argv + 1);
	if (is_wanted("workers", argv + 1))
		print_wall_times(options.seed);
	g_free(options.method);
	return 0;
}

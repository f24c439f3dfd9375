#include <math.h>

#include "base/containers.h"
#include "methods.h"
#include "stats/estimate.h"
#include "stats/sequential.h"

/* Both peers run a commit this many times at once. */
#define BATCH 10

/* Pinpoint calls two commits different below this p-value. */
#define SIGNIFICANT 0.01

/* It calls them the same above the p-value that a real shift stays under 99 times in 100. */
#define POWER_DEVIATIONS 2.326

/* The interquartile range of a normal distribution, in deviations. */
#define QUARTILE_RANGE 1.349

/* The smallest shift that it looks for, in interquartile ranges. */
#define SMALLEST_SHIFT 0.3

/* Kolmogorov's series is 1 up to this point, and needs these terms from there. */
#define KOLMOGOROV_START 0.3
#define KOLMOGOROV_TERMS 8

static double batch_median(World *world, int commit)
{
	double values[BATCH];
	for (int i = 0; i < BATCH; i++)
		values[i] = world_run(world, commit);
	return estimate(AGGREGATE_MEDIAN, values, BATCH);
}

void bisect_medians(World *world, Outcome *outcome)
{
	int good = 0, bad = world->scenario.commits;
	double low = batch_median(world, good), high = batch_median(world, bad);
	outcome->state =
		high >= low * (1 + world->scenario.threshold) ? HUNT_FOUND : HUNT_NO_CHANGE;
	if (outcome->state != HUNT_FOUND)
		return;
	while (bad - good > 1) {
		int middle = (good + bad) / 2;
		*(batch_median(world, middle) > (low + high) / 2 ? &bad : &good) = middle;
	}
	g_array_append_val(outcome->named, bad);
}

typedef struct {
	int commit;
	GArray *values; /* double, sorted */
} Tried;

typedef enum { SAME, DIFFERENT, UNKNOWN } Likeness;

static void run_batch(World *world, Tried *tried)
{
	for (int i = 0; i < BATCH; i++) {
		double value = world_run(world, tried->commit);
		g_array_append_val(tried->values, value);
	}
	g_array_sort(tried->values, compare_doubles);
}

static void try_commit(World *world, GArray *list, guint at, int commit)
{
	Tried tried = { commit, array_new(double) };
	run_batch(world, &tried);
	g_array_insert_val(list, at, tried);
}

/* Moves `*at` past the sorted values up to `value`, and returns how many there were. */
static double pass(const GArray *values, guint *at, double value)
{
	guint from = *at;
	while (*at < values->len && array_data(double, values)[*at] <= value)
		++*at;
	return *at - from;
}

typedef struct {
	double wins;     /* of one sample's values over the other's, a tie counting half */
	double distance; /* the largest between their cumulative distributions */
} Ranking;

static Ranking rank(const GArray *a, const GArray *b)
{
	Ranking ranking = { 0 };
	for (guint i = 0, j = 0; i < a->len;) {
		double value = array_data(double, a)[i];
		if (j < b->len)
			value = fmin(value, array_data(double, b)[j]);
		double ours = pass(a, &i, value), theirs = pass(b, &j, value);
		ranking.wins += ours * (j - theirs / 2);
		ranking.distance =
			fmax(ranking.distance, fabs((double)i / a->len - (double)j / b->len));
	}
	return ranking;
}

static double rank_p_value(double wins, double n, double m)
{
	double z = (fabs(wins - n * m / 2) - 0.5) / sqrt(n * m * (n + m + 1) / 12);
	return fmin(2 * normal_below(-z), 1);
}

/* Kolmogorov's series, with Stephens's correction for small samples. */
static double distance_p_value(double distance, double n, double m)
{
	double root = sqrt(n * m / (n + m)), sum = 0;
	double x = (root + 0.12 + 0.11 / root) * distance;
	if (x < KOLMOGOROV_START)
		return 1;
	for (int k = 1; k <= KOLMOGOROV_TERMS; k++)
		sum += (k % 2 ? 2 : -2) * exp(-2 * k * k * x * x);
	return sum;
}

/* Pinpoint tabulates this by simulation; here it comes from the variance of the rank sum. */
static double high_threshold(double shift, double n)
{
	double win = normal_below(fmax(shift, SMALLEST_SHIFT) * QUARTILE_RANGE / G_SQRT2);
	double shared = win / (2 - win) + 2 * win * win / (1 + win) - 2 * win * win;
	double deviation = n * sqrt(fmax(win * (1 - win) + (n - 1) * shared, 0));
	return rank_p_value(fmax(win * n * n - POWER_DEVIATIONS * deviation, n * n / 2), n, n);
}

static double quartile_range(const GArray *values)
{
	const double *sorted = array_data(double, values);
	return sorted[3 * values->len / 4] - sorted[values->len / 4];
}

static Likeness compare_tried(const World *world, const GArray *a, const GArray *b)
{
	const Scenario *scenario = &world->scenario;
	/* The lesser p-value of the tests of Mann and Whitney, and of Kolmogorov and Smirnov. */
	Ranking ranking = rank(a, b);
	double p = fmin(rank_p_value(ranking.wins, a->len, b->len),
			distance_p_value(ranking.distance, a->len, b->len));
	if (p <= SIGNIFICANT)
		return DIFFERENT;
	double size =
		world->levels[0] * fmax(scenario->steps[0] + scenario->slope, scenario->threshold);
	double shift = size / fmax(fmax(quartile_range(a), quartile_range(b)), DBL_EPSILON);
	return p <= high_threshold(shift, (a->len + b->len) / 2.0) ? UNKNOWN : SAME;
}

/* Takes one step for the first neighbours that need one. Otherwise names those that differ. */
static bool explore(World *world, GArray *list, GArray *named)
{
	g_array_set_size(named, 0);
	for (guint i = 1; i < list->len; i++) {
		Tried *after = &array_data(Tried, list)[i], *before = after - 1;
		Likeness likeness = compare_tried(world, before->values, after->values);
		if (likeness == UNKNOWN) {
			run_batch(world,
				  before->values->len <= after->values->len ? before : after);
			return true;
		}
		if (likeness == DIFFERENT && after->commit > before->commit + 1) {
			try_commit(world, list, i, (before->commit + after->commit) / 2);
			return true;
		}
		if (likeness == DIFFERENT &&
		    estimate(AGGREGATE_MEAN, array_data(double, after->values),
			     after->values->len) > estimate(AGGREGATE_MEAN,
							    array_data(double, before->values),
							    before->values->len))
			g_array_append_val(named, after->commit);
	}
	return false;
}

void follow_pinpoint(World *world, Outcome *outcome)
{
	g_autoptr(GArray) list = array_new(Tried);
	try_commit(world, list, 0, 0);
	try_commit(world, list, 1, world->scenario.commits);
	bool busy = true;
	while (busy && world->runs < MOST_RUNS)
		busy = explore(world, list, outcome->named);
	outcome->state = outcome->named->len ? HUNT_FOUND : HUNT_NO_CHANGE;
	/* It has no word for a slope: to have split the range and named nobody will do. */
	if (!outcome->named->len && list->len > 2 && world->scenario.slope > 0)
		outcome->state = HUNT_GRADUAL;
	if (busy)
		outcome->state = HUNT_INCONCLUSIVE;
	array_each (Tried, tried, list)
		g_array_unref(tried->values);
}

#include "hunt/profile.h"

#include <string.h>

#include "stats/estimate.h"
#include "stats/matrix.h"

/* Rounds of reweighting for the first heights, and of judging the machine by the heights. */
#define ROUGH_ROUNDS 6
#define REVIEWS 2

/* With this many runs the first heights are good, and one review keeps a decision quick. */
#define MANY_RUNS 2000

/* A rise that nothing measures is taken as 0, give or take this many spans. */
#define UNKNOWN_RISE 3.0

/* How hard neighbouring stops pull on each other in the first heights, beside one run. */
#define NEIGHBOUR_PULL 0.2

/* The runs' weights are believed as much as this many runs; stated variances, entirely. */
#define WEIGHT_FREEDOM 1.0
#define STATED_FREEDOM 1e4

/* The calm account takes this share of a stop's runs as undisturbed, or of so few the best. */
#define CALM_SHARE 0.25
#define CALM_RUNS 5

/* It allows for a lucky guess at the noise, and must lead by this much in log likelihood. */
#define CALM_MARGIN 2.0
#define CALM_LEAD 2.0

/* Runs that all lie within this many deviations hold no large spikes. */
#define WIDE_SPAN 8.0

/* Normal equations for the heights of the stops. */
typedef struct {
	int size;
	double *matrix, *vector;
} Equations;

static void link_stops(Equations *equations, int from, int to, double rise, double weight)
{
	int size = equations->size;
	equations->matrix[from * size + from] += weight;
	equations->matrix[to * size + to] += weight;
	equations->matrix[from * size + to] -= weight;
	equations->matrix[to * size + from] -= weight;
	equations->vector[from] -= weight * rise;
	equations->vector[to] += weight * rise;
}

/* Weighs a link by its misfit, so that rounds of least squares approach least distances. */
static void link_robustly(Equations *equations, const double *heights, double noise, Contrast link)
{
	double misfit = fabs(heights[link.to] - heights[link.from] - link.rise);
	link_stops(equations, link.from, link.to, link.rise, link.weight / MAX(misfit, noise));
}

/* From the steps between one run and the next, of which a spike spoils two and a jump one. */
static void rough_heights(const Track *track, double noise, double *heights)
{
	int size = track->gaps + 1;
	g_autofree double *space = g_new(double, (gsize)size *(size + 1));
	Equations equations = { size, space, space + size * size };
	for (int round = 0; round < ROUGH_ROUNDS; round++) {
		double tolerated = round ? noise : track->span;
		memset(space, 0, size * (size + 1) * sizeof *space);
		for (int i = 1; i < track->run_count; i++) {
			const Run *run = &track->runs[i], *before = run - 1;
			if (!run->resumed && run->stop != before->stop)
				link_robustly(&equations, heights, tolerated,
					      (Contrast){ before->stop, run->stop,
							  run->height - before->height, 1 });
		}
		for (int gap = 0; gap < track->gaps; gap++)
			link_robustly(&equations, heights, tolerated,
				      (Contrast){ gap, gap + 1, 0, NEIGHBOUR_PULL });
		equations.matrix[0] += 1 / tolerated;
		matrix_solve(equations.matrix, size, equations.vector);
		memcpy(heights, equations.vector, size * sizeof *heights);
	}
}

static void flatten_unproven(const Track *track, double *heights)
{
	for (int stop = 1; stop < track->gaps; stop++) {
		double low = fmin(heights[stop - 1], heights[stop + 1]);
		double high = fmax(heights[stop - 1], heights[stop + 1]);
		if (track->stops[stop].runs < RUNS_TO_STAND_OUT)
			heights[stop] = CLAMP(heights[stop], low, high);
	}
}

/* From each stop's best runs, which spikes cannot reach. */
static void calm_heights(const Track *track, double *heights)
{
	g_autofree double *own = g_new(double, track->run_count);
	for (int stop = 0; stop <= track->gaps; stop++) {
		int count = 0;
		for (int i = 0; i < track->run_count; i++)
			if (track->runs[i].stop == stop)
				own[count++] = track->runs[i].height;
		heights[stop] =
			count ? estimate_quantile(count < CALM_RUNS ? 0 : CALM_SHARE, own, count)
			      : heights[MAX(stop - 1, 0)];
	}
}

static double likelihood(Machine machine, Track *track, double *heights)
{
	flatten_unproven(track, heights);
	return machine_review(&machine, track, heights);
}

/*
 * Many large spikes can pass for noise, and the reviews would never leave that account. So the one
 * in which they are spikes is tried too.
 */
static void choose_start(Machine *machine, Track *track, double *heights)
{
	rough_heights(track, machine->noise, heights);
	Machine calm = *machine;
	calm.noise = fmin(machine->noise, CALM_MARGIN * machine_calm_noise(track));
	if (!track->run_count || track->span < WIDE_SPAN * calm.noise)
		return;
	g_autofree double *low = g_new0(double, track->gaps + 1);
	calm_heights(track, low);
	if (likelihood(calm, track, low) > likelihood(*machine, track, heights) + CALM_LEAD) {
		*machine = calm;
		memcpy(heights, low, (track->gaps + 1) * sizeof *heights);
	}
}

/*
 * Follows the machine's speed with a Kalman filter, through the heights and through each gap's
 * column (1 for a run beyond it) alike. A row of `errors` has the columns' weighted prediction
 * errors, then the height's, then the filter's gain.
 */
static void filter_runs(Profile *profile, const Track *track, double *errors)
{
	int gaps = track->gaps;
	double noise = profile->machine.noise, step = profile->machine.drift * noise * noise;
	double doubt = 0, variance = noise * noise, *state = profile->anchor;
	memset(state, 0, (gaps + 1) * sizeof *state);
	for (int i = 0; i < track->run_count; i++) {
		const Run *run = &track->runs[i];
		double *row = &errors[i * (gaps + 2)];
		doubt += step * run->elapsed;
		double weight = run->jump ? 0 : run->weight / (1 + doubt * run->weight);
		double gain = run->jump ? 1 : doubt * weight;
		for (int column = 0; column <= gaps; column++) {
			double value = column == gaps ? run->height : column < run->stop;
			row[column] = weight * (value - state[column]);
			state[column] += gain * (value - state[column]);
		}
		row[gaps + 1] = gain;
		doubt = run->jump ? 1 / run->weight : doubt * (1 - gain);
		variance = run->weight > 0 ? 1 / run->weight : variance;
		profile->freedom += weight > 0;
	}
	profile->surprise = variance + doubt + step;
}

/*
 * Smoothing backwards multiplies the columns by the inverse covariance of the runs, which gives
 * their products in time linear in the gaps. `sums` has a row for each stop.
 */
static void sum_products(Profile *profile, const Track *track, const double *errors, double *sums)
{
	int width = track->gaps + 1;
	g_autofree double *later = g_new0(double, width);
	for (int i = track->run_count - 1; i >= 0; i--) {
		const double *row = &errors[i * (width + 1)];
		double *sum = &sums[track->runs[i].stop * width], smoothed = 0;
		for (int column = 0; column < width; column++) {
			smoothed = row[column] - row[width] * later[column];
			later[column] += smoothed;
			sum[column] += smoothed;
		}
		profile->squares += smoothed * track->runs[i].height;
	}
}

static void sum_contrasts(Profile *profile, const Track *track, double *sums)
{
	int gaps = track->gaps;
	for (int i = 0; i < track->contrast_count; i++) {
		const Contrast *contrast = &track->contrasts[i];
		for (int column = 0; column <= gaps; column++) {
			double value = column == gaps ? contrast->rise
						      : (column < contrast->to) -
								(column < contrast->from);
			sums[contrast->to * (gaps + 1) + column] += contrast->weight * value;
			sums[contrast->from * (gaps + 1) + column] -= contrast->weight * value;
		}
		profile->squares += contrast->weight * contrast->rise * contrast->rise;
		profile->freedom++;
	}
}

static void fit_rises(Profile *profile, const Track *track)
{
	int gaps = track->gaps, width = gaps + 1;
	g_autofree double *errors = g_new0(double, (gsize)track->run_count *(width + 1));
	g_autofree double *sums = g_new0(double, (gsize)width *width);
	g_autofree double *pull = g_new(double, gaps);
	profile->squares = profile->freedom =
		track->contrast_count ? STATED_FREEDOM : WEIGHT_FREEDOM;
	filter_runs(profile, track, errors);
	sum_products(profile, track, errors, sums);
	sum_contrasts(profile, track, sums);
	for (int gap = gaps - 1; gap >= 0; gap--) {
		const double *beyond = &sums[(gap + 1) * width];
		for (int column = 0; column < width; column++)
			sums[gap * width + column] += beyond[column];
		memcpy(&profile->covariance[gap * gaps], beyond, gaps * sizeof *beyond);
		profile->covariance[gap * gaps + gap] += pow(UNKNOWN_RISE * track->span, -2);
		pull[gap] = beyond[gaps];
	}
	matrix_invert(profile->covariance, gaps);
	matrix_apply(profile->covariance, gaps, pull, profile->rises);
	profile->squares =
		fmax(profile->squares - vector_dot(pull, profile->rises, gaps), WEIGHT_FREEDOM);
}

/* The variance of the runs, over what their weights made it. */
static double misfit(const Profile *profile)
{
	return profile->squares / fmax(profile->freedom - profile->gaps, 1);
}

static void update_noise(Profile *profile, const Track *track)
{
	double weights = 0;
	int count = 0;
	for (int i = 0; i < track->run_count; i++) {
		weights += track->runs[i].weight;
		count += track->runs[i].weight > 0;
	}
	double paired = 0, squares = 0;
	for (const Contrast *each = track->contrasts;
	     each < track->contrasts + track->contrast_count; each++) {
		paired += each->runs;
		squares += each->runs * (each->runs / each->weight);
	}
	profile->machine.noise =
		sqrt(misfit(profile) * (paired ? squares / paired : count / weights));
}

/* A stop whose runs were all set aside keeps the height that it had. */
static void update_heights(const Profile *profile, const Track *track, double *heights)
{
	double height = heights[0];
	for (int gap = 0; gap < track->gaps; gap++) {
		height += profile->rises[gap];
		if (track->stops[gap + 1].counted)
			heights[gap + 1] = height;
	}
}

void profile_init(Profile *profile, Track *track)
{
	int gaps = track->gaps;
	*profile = (Profile){ .gaps = gaps,
			      .rises = g_new(double, gaps),
			      .covariance = g_new(double, (gsize)gaps *gaps),
			      .anchor = g_new(double, gaps + 1),
			      .machine = machine_guess(track) };
	g_autofree double *heights = g_new0(double, gaps + 1);
	choose_start(&profile->machine, track, heights);
	for (int left = track->run_count < MANY_RUNS ? REVIEWS : 1; left > 0; left--) {
		profile->machine.noise = fmax(profile->machine.noise, machine_least_noise(track));
		flatten_unproven(track, heights);
		machine_review(&profile->machine, track, heights);
		fit_rises(profile, track);
		update_noise(profile, track);
		update_heights(profile, track, heights);
	}
}

double profile_total(const Profile *profile, double *error)
{
	double total = 0, variance = 0;
	for (int gap = 0; gap < profile->gaps; gap++)
		total += profile->rises[gap];
	for (int i = 0; i < profile->gaps * profile->gaps; i++)
		variance += profile->covariance[i];
	*error = sqrt(fmax(variance, 0) * misfit(profile));
	return total;
}

void profile_release(Profile *profile)
{
	g_free(profile->rises);
	g_free(profile->covariance);
	g_free(profile->anchor);
}

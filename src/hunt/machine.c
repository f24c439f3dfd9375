#include "hunt/machine.h"

#include <string.h>

#include "stats/estimate.h"

/* How many accounts of the runs so far are followed at once. */
#define BEAM 5

/* An account this far behind the best, in log likelihood, will not catch up. */
#define HOPELESS 12.0

/* The mean size of a disturbance: this share of the value, but at least so many deviations. */
#define DISTURBANCE 0.25
#define DISTURBANCE_NOISES 8.0

/* Rates per run, as so many events in so many runs before any is seen. */
#define PRIOR_SPIKES 0.5
#define PRIOR_SPIKE_RUNS 10.0
#define PRIOR_JUMPS 0.2
#define PRIOR_JUMP_RUNS 40.0
#define COLD_SPIKE_RATE 0.15

/* A stretch between jumps starts out as noisy as the machine, or this many times noisier. */
#define ROUGH 4.0
#define ROUGH_SHARE 0.3

/* That belief about its noise is worth so many runs. */
#define PRIOR_FREEDOM 6.0

/* A stretch of fewer runs is a blip, and no sign of a machine that jumps. */
#define LASTING 3

/* The median and lower quartile of the distance between two normal values, in deviations. */
#define MEDIAN_DISTANCE 0.954
#define QUARTILE_DISTANCE 0.451

/* Noise is at least this share of the rounding step, and of the span (to keep sums precise). */
#define GRAIN_NOISE 0.4
#define SPAN_NOISE 1e-4

/* First runs are slow if they are so by this many standard errors. No one run can show that. */
#define SLOW_START 2.6

#define FIRST_DRIFT 0.03

typedef enum { EVENT_NONE, EVENT_SPIKE, EVENT_JUMP } Event;

/* One run in one account. */
typedef struct {
	Event event;
	int before; /* the account's rank at the run before */
	double variance;
} Mark;

typedef struct {
	double score;
	double speed, doubt; /* the machine's offset, and its variance over the noise's */
	double squares, freedom;
	Mark mark;
} Account;

typedef struct {
	Account accounts[BEAM]; /* best first */
	int count;
} Beam;

typedef struct {
	const Machine *machine;
	double disturbance;
	double spike, cold_spike, jump; /* log densities of the smallest ones */
} Odds;

double machine_least_noise(const Track *track)
{
	return fmax(GRAIN_NOISE * track->grain, SPAN_NOISE * track->span);
}

/* The distance between a stop's successive runs that `share` of them lie within. */
static double distance_within(const Track *track, double share)
{
	g_autofree double *latest = g_new0(double, track->gaps + 1);
	g_autofree double *distances = g_new(double, track->run_count);
	int count = 0;
	for (const Run *run = track->runs; run < track->runs + track->run_count; run++) {
		if (!run->cold)
			distances[count++] = fabs(run->height - latest[run->stop]);
		latest[run->stop] = run->height;
	}
	return count ? estimate_quantile(share, distances, count) : 0;
}

static double guess_noise(const Track *track)
{
	return fmax(distance_within(track, 0.5) / MEDIAN_DISTANCE, machine_least_noise(track));
}

double machine_calm_noise(const Track *track)
{
	return fmax(distance_within(track, 0.25) / QUARTILE_DISTANCE, machine_least_noise(track));
}

static bool starts_slowly(const Track *track, double noise)
{
	g_autofree const Run **firsts = g_new0(const Run *, track->gaps + 1);
	double sum = 0, count = 0;
	for (const Run *run = track->runs; run < track->runs + track->run_count; run++) {
		const Run *first = firsts[run->stop];
		firsts[run->stop] = run->cold ? run : NULL;
		if (!first)
			continue;
		double excess = (first->height - run->height) / (G_SQRT2 * noise);
		sum += CLAMP(excess, -SLOW_START, SLOW_START);
		count++;
	}
	return sum > SLOW_START * sqrt(count);
}

static void drop_cold_runs(Track *track)
{
	g_autofree bool *seen = g_new0(bool, track->gaps + 1);
	int kept = 0;
	for (int i = 0; i < track->run_count; i++) {
		Run *run = &track->runs[i];
		if (!run->cold) {
			run->cold = !seen[run->stop];
			seen[run->stop] = true;
			track->runs[kept++] = *run;
			continue;
		}
		track->stops[run->stop].runs--;
		if (i + 1 < track->run_count) {
			run[1].elapsed += run->elapsed;
			run[1].resumed |= run->resumed;
		}
	}
	track->run_count = kept;
}

Machine machine_guess(Track *track)
{
	if (starts_slowly(track, guess_noise(track)))
		drop_cold_runs(track);
	return (Machine){ .noise = guess_noise(track), .drift = FIRST_DRIFT };
}

static void offer(Beam *beam, const Account *account)
{
	if (beam->count && account->score < beam->accounts[0].score - HOPELESS)
		return;
	int at = beam->count;
	for (; at > 0 && beam->accounts[at - 1].score < account->score; at--)
		if (at < BEAM)
			beam->accounts[at] = beam->accounts[at - 1];
	if (at < BEAM)
		beam->accounts[at] = *account;
	beam->count = MIN(beam->count + 1, BEAM);
}

/* `freedom` is the part of the run that did not go into fitting its own stop's height. */
static void offer_ordinary(Beam *beam, Account account, double offset, double freedom)
{
	double error = offset - account.speed, spread = 1 + account.doubt;
	double variance = spread * account.squares / account.freedom;
	double surprise = error * error / (spread * account.squares);
	/* Student's density, with its constant to first order. */
	account.score -= (log(2 * G_PI * variance) + 1 / (2 * account.freedom) +
			  (account.freedom + 1) * log(1 + surprise)) /
			 2;
	account.speed += error * account.doubt / spread;
	account.doubt /= spread;
	if (freedom > 0) {
		account.squares += error * error / spread;
		account.freedom += freedom;
	}
	account.mark.variance = account.squares / account.freedom;
	offer(beam, &account);
}

static void offer_jumps(Beam *beam, const Odds *odds, double score, double offset)
{
	for (int rough = 0; rough < 2; rough++) {
		double noise = odds->machine->noise * (rough ? ROUGH : 1);
		offer(beam, &(Account){ .score = score + log(rough ? ROUGH_SHARE : 1 - ROUGH_SHARE),
					.speed = offset,
					.doubt = 1,
					.squares = PRIOR_FREEDOM * noise * noise,
					.freedom = PRIOR_FREEDOM,
					.mark = { EVENT_JUMP, 0, noise * noise } });
	}
}

static Beam advance(const Beam *beam, const Odds *odds, const Run *run, double offset,
		    double freedom)
{
	Beam next = { .count = 0 };
	const Account *best = beam->accounts;
	if (run->resumed) {
		offer_jumps(&next, odds, 0, offset);
		return next;
	}
	for (int rank = 0; rank < beam->count; rank++) {
		Account account = beam->accounts[rank];
		account.doubt += odds->machine->drift * run->elapsed;
		account.mark.before = rank;
		account.mark.event = EVENT_NONE;
		offer_ordinary(&next, account, offset, freedom);
		double excess = offset - account.speed;
		/* Within the noise, calling a run a spike would only crowd the beam. */
		if (excess > 0 && excess * excess > 4 * account.mark.variance) {
			account.score += (run->cold ? odds->cold_spike : odds->spike) -
					 excess / odds->disturbance;
			account.mark.event = EVENT_SPIKE;
			offer(&next, &account);
		}
	}
	double size = fabs(offset - best->speed);
	if (size * size > 4 * best->mark.variance || run->elapsed > 1)
		offer_jumps(&next, odds,
			    best->score + odds->jump + log(run->elapsed) - size / odds->disturbance,
			    offset);
	return next;
}

static Odds odds_of(const Machine *machine, const Track *track)
{
	double size = fmax(track->scale.logarithmic ? DISTURBANCE : track->span / 2,
			   DISTURBANCE_NOISES * machine->noise);
	double spikes = (machine->spikes + PRIOR_SPIKES) / (machine->runs + PRIOR_SPIKE_RUNS);
	double jumps = (machine->jumps + PRIOR_JUMPS) / (machine->runs + PRIOR_JUMP_RUNS);
	return (Odds){ machine, size, log(spikes / size), log(fmax(spikes, COLD_SPIKE_RATE) / size),
		       log(jumps / (2 * size)) };
}

/* Follows the best account back. A stretch's noise is what was known of it at its end. */
static void adopt(Machine *machine, Track *track, const Mark *marks)
{
	double variance = NAN;
	int length = 0;
	for (int stop = 0; stop <= track->gaps; stop++)
		track->stops[stop].counted = 0;
	*machine = (Machine){ machine->noise, machine->drift, .runs = track->run_count };
	for (int i = track->run_count - 1, rank = 0; i >= 0; i--) {
		const Mark *mark = &marks[i * BEAM + rank];
		Run *run = &track->runs[i];
		if (!length++)
			variance = mark->variance;
		run->weight = mark->event == EVENT_SPIKE ? 0 : 1 / variance;
		run->jump = mark->event == EVENT_JUMP;
		machine->spikes += mark->event == EVENT_SPIKE;
		track->stops[run->stop].counted += run->weight > 0 && !(run->jump && length == 1);
		if (run->jump) {
			machine->jumps += !run->resumed && length >= LASTING && i >= LASTING;
			length = 0;
		}
		rank = mark->before;
	}
}

/* The log likelihood of a rate of drift, whatever the size of the noise. */
static double score_drift(const Machine *machine, const Track *track, const double *heights,
			  double drift)
{
	double speed = 0, doubt = 0, squares = 1, count = 1, spreads = 0, product = 1;
	for (const Run *run = track->runs; run < track->runs + track->run_count; run++) {
		double error = run->height - heights[run->stop] - speed;
		doubt += drift * machine->noise * machine->noise * run->elapsed;
		if (run->jump) {
			speed += error;
			doubt = 1 / run->weight;
		} else if (run->weight > 0 && track->stops[run->stop].runs > 1) {
			double spread = 1 + doubt * run->weight;
			squares += error * error * run->weight / spread;
			count++;
			product *= spread;
			speed += error * (1 - 1 / spread);
			doubt /= spread;
		}
		if (product > FLT_MAX) {
			spreads += log(product);
			product = 1;
		}
	}
	return -(spreads + log(product) + count * log(squares)) / 2;
}

static double estimate_drift(const Machine *machine, const Track *track, const double *heights)
{
	static const struct {
		double drift, prior;
	} rates[] = { { 0, 2 }, { 0.006, 0.3 }, { 0.04, 0.3 }, { 0.25, 0.15 }, { 1.5, 0.03 } };
	double scores[G_N_ELEMENTS(rates)], best = -INFINITY, total = 0, root = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		scores[i] = score_drift(machine, track, heights, rates[i].drift);
		best = fmax(best, scores[i]);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		double weight = rates[i].prior * exp(scores[i] - best);
		total += weight;
		root += weight * sqrt(rates[i].drift);
	}
	return root * root / (total * total);
}

double machine_review(Machine *machine, Track *track, const double *heights)
{
	g_autofree Mark *marks = g_new0(Mark, track->run_count * BEAM);
	Odds odds = odds_of(machine, track);
	Beam beam = { .count = 0 };
	for (int i = 0; i < track->run_count; i++) {
		const Run *run = &track->runs[i];
		beam = advance(&beam, &odds, run, run->height - heights[run->stop],
			       1 - 1.0 / track->stops[run->stop].runs);
		for (int rank = 0; rank < beam.count; rank++)
			marks[i * BEAM + rank] = beam.accounts[rank].mark;
	}
	adopt(machine, track, marks);
	machine->drift = estimate_drift(machine, track, heights);
	return beam.accounts[0].score;
}

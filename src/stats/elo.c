#include "stats/elo.h"

#include <math.h>

#include "stats/sequential.h"

#define UNSEEN 1e-3
#define MOST_LOPSIDED 1e-3

/* Fewer pairs than this may agree by chance, so their own spread does not set the interval. */
#define FEW_PAIRS 50

/* Elo for each unit of log odds. */
#define ELO_SCALE (400 / G_LN10)

/* As evidence, a score is never more lopsided than this: further games would not tell how much. */
#define MOST_LOPSIDED_EVIDENCE 0.02

/* A match starts out as if so many pairs had shown the usual noise. */
#define USUAL_PAIRS 12

/* What a change that so many games did not reach could still be worth, in Elo. */
#define IDENTICAL_ERROR 1.0

void score_add(Score *score, const Score *more)
{
	for (int i = 0; i < OUTCOMES; i++)
		score->pairs[i] += more->pairs[i];
	score->identical += more->identical;
}

Score score_reversed(const Score *score)
{
	Score reversed = *score;
	for (int i = 0; i < OUTCOMES; i++)
		reversed.pairs[i] = score->pairs[OUTCOMES - 1 - i];
	return reversed;
}

double score_pairs(const Score *score)
{
	double pairs = 0;
	for (int i = 0; i < OUTCOMES; i++)
		pairs += score->pairs[i];
	return pairs;
}

bool score_is_identical(const Score *score)
{
	return score->identical >= PAIRS_TO_BE_IDENTICAL && score->identical == score_pairs(score);
}

double score_shares(const Score *score, double shares[OUTCOMES])
{
	double total = 0;
	for (int i = 0; i < OUTCOMES; i++)
		total += shares[i] = fmax(score->pairs[i], UNSEEN);
	for (int i = 0; i < OUTCOMES; i++)
		shares[i] /= total;
	return total;
}

double shares_mean(const double shares[OUTCOMES], double *deviation)
{
	/* Summed in mirrored pairs, so that an even score is even to the last bit. */
	double mean = 0.5, variance = 0;
	for (int i = 0; i < OUTCOMES / 2; i++)
		mean += (shares[i] - shares[OUTCOMES - 1 - i]) * (outcome_points(i) - 0.5);
	for (int i = 0; i < OUTCOMES; i++)
		variance += shares[i] * pow(outcome_points(i) - mean, 2);
	*deviation = sqrt(variance);
	return mean;
}

double elo_expectation(double elo)
{
	return 1 / (1 + exp(-elo / ELO_SCALE));
}

static double elo_of(double points, double most_lopsided)
{
	points = CLAMP(points, most_lopsided, 1 - most_lopsided);
	return ELO_SCALE * log(points / (1 - points));
}

Elo score_elo(const Score *score)
{
	double shares[OUTCOMES], pairs = score_shares(score, shares), deviation;
	double mean = shares_mean(shares, &deviation), error = deviation / sqrt(pairs);
	double high = elo_of(mean + MARGIN_ERRORS * error, MOST_LOPSIDED);
	double low = elo_of(mean - MARGIN_ERRORS * error, MOST_LOPSIDED);
	Elo elo = { elo_of(mean, MOST_LOPSIDED), (high - low) / 2,
		    NORMALIZED_SCALE * (mean - 0.5) / deviation,
		    NORMALIZED_SCALE * MARGIN_ERRORS / sqrt(pairs),
		    normal_below((mean - 0.5) / error) };
	if (pairs >= FEW_PAIRS && !score_is_lopsided(score))
		return elo;
	double variance;
	elo.value = score_evidence(score, &variance);
	elo.margin = MARGIN_ERRORS * sqrt(variance);
	elo.superiority = normal_below(elo.value / sqrt(variance));
	return elo;
}

bool score_is_lopsided(const Score *score)
{
	double shares[OUTCOMES], deviation;
	score_shares(score, shares);
	return fabs(shares_mean(shares, &deviation) - 0.5) >= 0.5 - MOST_LOPSIDED_EVIDENCE;
}

double score_evidence(const Score *score, double *variance)
{
	double pairs = fmax(score_pairs(score), 1), lead = 0;
	double squares = USUAL_PAIRS * pow(USUAL_GAME_NOISE / (4 * ELO_SCALE), 2) / 2;
	for (int i = 0; i < OUTCOMES; i++) {
		lead += score->pairs[i] * (outcome_points(i) - 0.5) / pairs;
		squares += score->pairs[i] * pow(outcome_points(i) - 0.5, 2);
	}
	double elo = elo_of(0.5 + lead, MOST_LOPSIDED_EVIDENCE);
	double slope = fabs(lead) > FLT_EPSILON ? elo / lead : 4 * ELO_SCALE;
	*variance = score_is_identical(score)
			    ? IDENTICAL_ERROR * IDENTICAL_ERROR
			    : slope * slope * squares / (pairs + USUAL_PAIRS) / pairs;
	return elo;
}

#include "stats/sprt.h"

#include <math.h>

#define HALVINGS 60
#define REFINEMENTS 10

/* The likeliest distribution, given `shares`, under which `offsets` have a mean of 0. */
static void constrain(const double *shares, const double *offsets, double *fitted)
{
	double least = 0, most = 0;
	for (int i = 0; i < OUTCOMES; i++) {
		least = fmin(least, offsets[i]);
		most = fmax(most, offsets[i]);
	}
	/* The Lagrange multiplier lies where every probability is positive. */
	double low = -1 / fmax(most, FLT_EPSILON), high = -1 / fmin(least, -FLT_EPSILON);
	for (int round = 0; round < HALVINGS; round++) {
		double middle = (low + high) / 2, mean = 0;
		for (int i = 0; i < OUTCOMES; i++) {
			fitted[i] = shares[i] / fmax(1 + middle * offsets[i], DBL_EPSILON);
			mean += fitted[i] * offsets[i];
		}
		*(mean > 0 ? &low : &high) = middle;
	}
}

static void fit_logistic(const double *shares, double elo, double *fitted)
{
	double offsets[OUTCOMES];
	for (int i = 0; i < OUTCOMES; i++)
		offsets[i] = outcome_points(i) - elo_expectation(elo);
	constrain(shares, offsets, fitted);
}

/* The constraint holds the deviation, so it is made linear around each fit to get the next. */
static void fit_normalized(const double *shares, double elo, double *fitted)
{
	for (int i = 0; i < OUTCOMES; i++)
		fitted[i] = 1.0 / OUTCOMES;
	for (int round = 0; round < REFINEMENTS; round++) {
		double offsets[OUTCOMES], deviation, mean = shares_mean(fitted, &deviation);
		for (int i = 0; i < OUTCOMES; i++) {
			double distance = (outcome_points(i) - mean) / deviation;
			offsets[i] =
				outcome_points(i) - 0.5 -
				elo / NORMALIZED_SCALE * deviation * (1 + distance * distance) / 2;
		}
		constrain(shares, offsets, fitted);
	}
}

double sprt_ratio(const Sprt *sprt, const Score *score)
{
	double shares[OUTCOMES], pairs = score_shares(score, shares);
	double lower[OUTCOMES], upper[OUTCOMES], ratio = 0;
	(sprt->normalized ? fit_normalized : fit_logistic)(shares, sprt->elo0, lower);
	(sprt->normalized ? fit_normalized : fit_logistic)(shares, sprt->elo1, upper);
	for (int i = 0; i < OUTCOMES; i++)
		ratio += pairs * shares[i] * log(upper[i] / lower[i]);
	return ratio;
}

double sprt_lower(const Sprt *sprt)
{
	return log(sprt->beta / (1 - sprt->alpha));
}

double sprt_upper(const Sprt *sprt)
{
	return log((1 - sprt->beta) / sprt->alpha);
}

SprtResult sprt_result(const Sprt *sprt, double ratio)
{
	return ratio <= sprt_lower(sprt)   ? SPRT_H0
	       : ratio >= sprt_upper(sprt) ? SPRT_H1
					   : SPRT_OPEN;
}

/* The ratio is close to a Brownian motion between two barriers. */
double sprt_expected_games(const Sprt *sprt)
{
	double noise = sprt->normalized ? NORMALIZED_SCALE * G_SQRT2 : USUAL_GAME_NOISE;
	double variance = pow((sprt->elo1 - sprt->elo0) / noise, 2);
	double tilt = (sprt->elo0 + sprt->elo1) / (sprt->elo1 - sprt->elo0);
	double lower = sprt_lower(sprt), upper = sprt_upper(sprt);
	if (fabs(tilt) < FLT_EPSILON)
		return -lower * upper / variance;
	double bounded = CLAMP(tilt, -10, 10);
	double passes = -expm1(bounded * lower) / (exp(bounded * upper) - exp(bounded * lower));
	return (passes * upper + (1 - passes) * lower) / (-tilt * variance / 2);
}

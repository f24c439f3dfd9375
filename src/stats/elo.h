/* What pairs of games say about a difference in strength. Every result is finite. */
#ifndef CRUCIBLE_STATS_ELO_H
#define CRUCIBLE_STATS_ELO_H

#include "base/units.h"

/* Normalized Elo for a lead of one deviation of a pair's points. */
#define NORMALIZED_SCALE (800 / G_LN10 / G_SQRT2)

/* The deviation of one game's result in Elo, where a third or so are drawn. */
#define USUAL_GAME_NOISE 270.0

/* A pair gives the first player 0 to 4 half points. */
#define OUTCOMES 5
#define outcome_points(half_points) ((half_points) / (OUTCOMES - 1.0))

/* After this many pairs whose two games were the same, and no other, the players are one. */
#define PAIRS_TO_BE_IDENTICAL 50

typedef struct {
	double pairs[OUTCOMES]; /* by the first player's half points */
	double identical;       /* of those, the ones whose two games had the same moves */
} Score;

void score_add(Score *score, const Score *more);

/* As the second player has it. */
Score score_reversed(const Score *score);

double score_pairs(const Score *score);
bool score_is_identical(const Score *score);

/* Each outcome's share, if one that has not occurred is a thousandth of a pair. Gives the total. */
double score_shares(const Score *score, double shares[OUTCOMES]);

/* The mean share of the points under that distribution. */
double shares_mean(const double shares[OUTCOMES], double *deviation);

/* The share of the points that a lead of `elo` is expected to win. */
double elo_expectation(double elo);

typedef struct {
	double value, margin; /* logistic, with half its 95% interval */
	double normalized, normalized_margin;
	double superiority; /* LOS: the probability that the first player is the stronger */
} Elo;

/* Whether it is too one-sided to tell how large the difference is. Its Elo is then a bound. */
bool score_is_lopsided(const Score *score);

/* The figures by which matches are usually reported; for few or lopsided pairs, as below. */
Elo score_elo(const Score *score);

/*
 * The logistic Elo as evidence, to be added up with that of other matches. Its variance is taken
 * around an even score, so that a few lucky or lopsided pairs cannot look certain.
 */
double score_evidence(const Score *score, double *variance);

#endif

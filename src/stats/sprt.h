/* The generalized sequential probability ratio test, on pairs of games. */
#ifndef CRUCIBLE_STATS_SPRT_H
#define CRUCIBLE_STATS_SPRT_H

#include "stats/elo.h"

typedef struct {
	double elo0, elo1;  /* the hypotheses H0 and H1; the first is the lower */
	double alpha, beta; /* the chances of accepting H1 when H0 holds, and the reverse */
	bool normalized;    /* the hypotheses are in normalized Elo, not logistic */
} Sprt;

typedef enum { SPRT_OPEN, SPRT_H0, SPRT_H1 } SprtResult;

/* The log likelihood ratio of H1 to H0, each at the distribution that suits the score best. */
double sprt_ratio(const Sprt *sprt, const Score *score);

/* The ratios at which H0 and H1 are accepted. */
double sprt_lower(const Sprt *sprt);
double sprt_upper(const Sprt *sprt);

SprtResult sprt_result(const Sprt *sprt, double ratio);

/* About how many games the test takes between equal players, with the usual share of draws. */
double sprt_expected_games(const Sprt *sprt);

#endif

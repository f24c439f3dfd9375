/* Rank tests on values in their order: they assume no distribution, and outliers count as one. */
#ifndef CRUCIBLE_STATS_RANKS_H
#define CRUCIBLE_STATS_RANKS_H

/*
 * The Mann-Whitney z of the values from `split` on lying above those before it by more than
 * `margin`. Each side needs a value.
 */
double ranks_shift(const double *values, int count, int split, double margin);

/* The split, from 1, whose sides differ most in rank. There must be two values. */
int ranks_best_split(const double *values, int count);

/* The correlation of each value's rank with the next one's; 0 if all are equal. */
double ranks_persistence(const double *values, int count);

#endif

/* What makes a change matter: a direction, a threshold and perhaps a limit. */
#ifndef CRUCIBLE_STATS_CRITERION_H
#define CRUCIBLE_STATS_CRITERION_H

#include <math.h>

#include "base/units.h"

typedef enum { BETTER_LOWER, BETTER_HIGHER } Direction;

/* In the order of the enum, NULL-terminated. */
extern const char *const direction_names[];

/* Amounts are in the unit of the values that they are applied to. */
typedef struct {
	Direction better;
	bool relative;
	double threshold; /* a fraction of the earlier value if `relative`, else an amount */
	double limit;     /* NaN: none */
} Criterion;

#define DEFAULT_THRESHOLD "5%"

/*
 * Reads a threshold ("5%", "4KiB") and a limit ("1MiB", or NULL) for values in `unit`.
 * A NULL threshold lets any change count.
 */
bool criterion_parse(Criterion *out, Direction better, const char *threshold, const char *limit,
		     const char *unit, GError **error);

/* Makes the threshold an amount. */
void criterion_set_amount(Criterion *criterion, double amount);

/* "5%" or "4 KiB". The caller frees it. */
char *criterion_format_threshold(const Criterion *criterion, const char *unit);

/* How far `after` lies the wrong way from `before`; negative for an improvement. */
double criterion_worsening(const Criterion *criterion, double before, double after);

/* The threshold as an amount, for a change from `before`. */
double criterion_amount(const Criterion *criterion, double before);

/* Whether a change of `size`, either way, from `before` is a threshold's worth. 0 never is. */
bool criterion_reaches(const Criterion *criterion, double before, double size);

bool criterion_over_limit(const Criterion *criterion, double value);

/* Whether the move goes the wrong way by a threshold's worth, or across the limit. */
bool criterion_regressed(const Criterion *criterion, double before, double after);

#endif

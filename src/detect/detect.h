/* Whether a series' latest value is a regression: history in, verdict out. It does no I/O. */
#ifndef CRUCIBLE_DETECT_DETECT_H
#define CRUCIBLE_DETECT_DETECT_H

#include <stddef.h>

#include "stats/criterion.h"

/* How many earlier values are looked at. */
#define DETECT_HISTORY 20

typedef enum {
	DETECT_STEADY,       /* not the wrong way by a threshold's worth */
	DETECT_WITHIN_NOISE, /* it is, but the series moves that much anyway */
	DETECT_REGRESSION,
} Detection;

/*
 * `earlier` holds the baseline's value, then its baseline's, and so on: at least one.
 * `exact` says that the number is known to have no noise.
 */
Detection detect(const Criterion *criterion, double value, const double *earlier, size_t count,
		 bool exact);

#endif

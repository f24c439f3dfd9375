/* One supposed step between two stretches of a trace: how sure it is, and where it lies. */
#ifndef CRUCIBLE_DETECT_STEP_H
#define CRUCIBLE_DETECT_STEP_H

#include "detect/trace.h"

typedef struct {
	int at;          /* the first reading of the new level */
	Span span;       /* the readings that were weighed */
	double from, to; /* the heights of the levels */
	double strength; /* from 1 on, it is a threshold's worth and noise does not explain it */
} Step;

/* The step before reading `at`, which has readings of `within` on both sides. */
Step step_weigh(const Trace *trace, Span within, int at);

/* The same, after moving to wherever near `at` it fits best. */
Step step_fit(const Trace *trace, Span within, int at);

/* Whether the way from one level to the other is surely a slope. */
bool step_is_slope(const Trace *trace, const Step *step);

/* Sets the places of `movement`, and `recorded`. */
void step_locate(const Trace *trace, const Step *step, Movement *movement);

#endif

/* Cuts a trace at its steps. */
#ifndef CRUCIBLE_DETECT_CUTS_H
#define CRUCIBLE_DETECT_CUTS_H

#include "detect/step.h"

typedef struct {
	Step step;
	bool plain; /* one value shows it, since the series is steady; only `step.at` is set */
	bool stale; /* private */
} Cut;

/* Every step that is sure, either way: Cut, oldest first. */
GArray *cuts_find(const Trace *trace);

/* The readings between cut `index - 1` and cut `index`. The trace's ends stand in for missing cuts.
 */
Span cuts_stretch(const Trace *trace, const GArray *cuts, guint index);

#endif

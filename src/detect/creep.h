/* Slow creep: moves that are each too small to count, and add up. */
#ifndef CRUCIBLE_DETECT_CREEP_H
#define CRUCIBLE_DETECT_CREEP_H

#include "detect/trace.h"

/*
 * Appends a Movement each time the level in a stretch without steps gets a threshold's worth worse
 * than its best since the last movement, or since the last recorded regression.
 */
void creep_find(const Trace *trace, Span stretch, GArray *movements);

#endif

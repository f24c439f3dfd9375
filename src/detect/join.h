/* A long creep is found a threshold's worth at a time, or under noise as a row of blurred steps. */
#ifndef CRUCIBLE_DETECT_JOIN_H
#define CRUCIBLE_DETECT_JOIN_H

#include "detect/trace.h"

/*
 * Makes one Movement of each such row in `movements`, which are oldest first. What is recorded is
 * left as it is, and the rest of its row `continues` it.
 */
void join_creeps(const Trace *trace, GArray *movements);

#endif

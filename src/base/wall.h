/* The time of day, and waiting for it to pass. */
#ifndef CRUCIBLE_BASE_WALL_H
#define CRUCIBLE_BASE_WALL_H

#include "base/error.h"

/* Seconds since 1970. Unlike clock_seconds(), it may step back. */
double wall_now(void);

/* Waits, unless we are interrupted. */
bool wall_pause(double seconds, GError **error);

#endif

/* How much of the machine this process may use. */
#ifndef CRUCIBLE_MEASURE_CORES_H
#define CRUCIBLE_MEASURE_CORES_H

#include <stdbool.h>

/*
 * The processors that our affinity and our container's quota allow; at least 1. With `whole`, the
 * hardware threads of one core count once.
 */
int cores_available(bool whole);

/* Whether our affinity leaves out some of the machine. */
bool cores_are_confined(void);

#endif

/*
 * The unit and direction of a number that was measured elsewhere: what the user states, then what
 * the config says, then what the series had last. `summary` and `last` may be NULL.
 */
#ifndef CRUCIBLE_JOBS_CHOOSING_H
#define CRUCIBLE_JOBS_CHOOSING_H

#include "config/config.h"
#include "notes/measurement.h"

/* Sets `series->unit`. `stated` may be NULL. Refuses one that does not convert to the usual. */
bool choose_unit(Series *series, const char *stated, const Summary *summary, const Series *last,
		 GError **error);

/* Whether `better`, the value of --better, is NULL or a direction. */
bool choose_check_better(const char *better, GError **error);

/*
 * Sets `series->better`, after its unit. With nothing else to go by, the unit decides. Refuses a
 * `better` that contradicts the config.
 */
bool choose_direction(Series *series, const char *better, const Summary *summary,
		      const Series *last, GError **error);

#endif

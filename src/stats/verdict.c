#include "stats/verdict.h"

#include <stddef.h>

const char *const hunt_state_names[] = { "running",      "found",  "no-change", "gradual",
					 "inconclusive", "failed", "cancelled", NULL };

const char *const verdict_names[] = { "inconclusive", "good", "bad", "skipped", NULL };

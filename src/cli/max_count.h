/* The option -n, which `log` and `report` share. Its target starts as G_MAXINT. */
#ifndef CRUCIBLE_CLI_MAX_COUNT_H
#define CRUCIBLE_CLI_MAX_COUNT_H

#include "base/error.h"

#define OPTION_MAX_COUNT(target)                                                                   \
	{                                                                                          \
		"max-count", 'n', 0, G_OPTION_ARG_INT, target,                                     \
			"only the newest N measured commits", "N"                                  \
	}

/* Sets `*depth` as the `enough` of a MeasuredQuery. */
static inline bool max_count_parse(int count, size_t *depth, GError **error)
{
	*depth = count == G_MAXINT ? 0 : (size_t)count;
	return count >= 1 || error_fail(error, ERROR_INPUT,
					"'-n %d' would show nothing; give a count from 1", count);
}

#endif

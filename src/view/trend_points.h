/* What trend.c and trend_shifts.c share. */
#ifndef CRUCIBLE_VIEW_TREND_POINTS_H
#define CRUCIBLE_VIEW_TREND_POINTS_H

#include "base/containers.h"
#include "view/trend.h"

static inline TrendPoint *point_at(const Trend *trend, int index)
{
	return &array_data(TrendPoint, trend->points)[index];
}

/* In an array whose elements begin with their node and are in its order: the index, or -1. */
int nodes_find(GArray *array, int node);

#endif

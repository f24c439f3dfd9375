#include "detect/machines.h"

#include "base/containers.h"
#include "stats/estimate.h"

/* Values this close are compared, so that few pairs have a real step between them. */
#define NEARBY 6
#define ROUNDS 3

typedef struct {
	int count;
	int *kinds; /* by reading, numbered as they first appear */
	double *heights, *offsets;
} Pool;

/* Returns how many kinds there are. */
static int number_kinds(const Course *course, int *kinds)
{
	const char *names[MOST_MACHINES];
	int known = 0;
	for (int i = 0; i < course->count; i++) {
		const char *name = course->readings[i].machine;
		int kind = 0;
		while (name && kind < known && names[kind] != name)
			kind++;
		if (name && kind == known && known < MOST_MACHINES)
			names[known++] = name;
		kinds[i] = kind % MOST_MACHINES;
	}
	return known;
}

/* Brings one kind in line with the other kinds below `settled`. */
static void align(const Pool *pool, int kind, int settled)
{
	g_autoptr(GArray) gaps = array_new(double);
	for (int i = 0; i < pool->count; i++) {
		int end = pool->kinds[i] == kind ? MIN(pool->count, i + NEARBY + 1) : 0;
		for (int other = MAX(0, i - NEARBY); other < end; other++)
			if (pool->kinds[other] != kind && pool->kinds[other] < settled)
				g_array_append_val(
					gaps, (double){ pool->heights[i] - pool->heights[other] });
	}
	double gap =
		gaps->len ? estimate(AGGREGATE_MEDIAN, array_data(double, gaps), gaps->len) : 0;
	for (int i = 0; i < pool->count; i++) {
		if (pool->kinds[i] == kind) {
			pool->heights[i] -= gap;
			pool->offsets[i] += gap;
		}
	}
}

void machines_even_out(const Course *course, double *heights, double *offsets)
{
	g_autofree int *kinds = g_new(int, course->count);
	int known = number_kinds(course, kinds);
	Pool pool = { course->count, kinds, heights, offsets };
	for (int kind = 1; kind < known; kind++)
		align(&pool, kind, kind);
	for (int round = 1; known > 2 && round < ROUNDS; round++)
		for (int kind = 0; kind < known; kind++)
			align(&pool, kind, known);
}

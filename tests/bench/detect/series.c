#include "series.h"

#include <stdlib.h>

#include "../simulate/random.h"
#include "base/containers.h"

#define LEVEL 1000.0

static const struct {
	const char *name;
	double speed;
} runners[] = { { "a", 1 }, { "a", 1 }, { "a", 1 }, { "b", 1.2 }, { "b", 1.2 }, { "c", 1.45 } };

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static int place_steps(const Plan *plan, GRand *random, int places[MOST_STEPS])
{
	int count = 0;
	while (count < MOST_STEPS && plan->steps[count] != 0)
		count++;
	int slack = plan->count - plan->first - plan->last - (count - 1) * plan->apart;
	for (int i = 0; i < count; i++)
		places[i] = g_rand_int_range(random, 0, slack + 1);
	qsort(places, count, sizeof *places, ascending);
	for (int i = 0; i < count; i++)
		places[i] += plan->first + i * plan->apart;
	return count;
}

static const double *pick_stretch(const GPtrArray *recorded, int count, GRand *random)
{
	for (;;) {
		const GArray *source =
			recorded->pdata[g_rand_int_range(random, 0, (int)recorded->len)];
		if ((int)source->len >= count)
			return array_data(double, source) +
			       g_rand_int_range(random, 0, (int)source->len - count + 1);
	}
}

void series_make(const Plan *plan, const GPtrArray *recorded, GRand *random, Observation *readings,
		 int places[MOST_STEPS])
{
	int steps = place_steps(plan, random, places);
	const double *real = plan->real ? pick_stretch(recorded, plan->count, random) : NULL;
	double level = LEVEL, stray = random_normal(random);
	for (int i = 0, next = 0; i < plan->count; i++) {
		if (next < steps && places[next] == i)
			level *= 1 + plan->steps[next++];
		if (i >= plan->first)
			level *= pow(1 + plan->creep, 1.0 / (plan->count - plan->first));
		stray = plan->memory * stray +
			sqrt(1 - plan->memory * plan->memory) * random_normal(random);
		int runner = plan->pool ? g_rand_int_range(random, 0, G_N_ELEMENTS(runners)) : 0;
		double value = level * (real ? real[i] : exp(plan->noise * stray));
		if (g_rand_double(random) < plan->spikes)
			value *= g_rand_double_range(random, 1.1, 2);
		readings[i] = (Observation){
			value * runners[runner].speed,
			.machine =
				plan->unnamed ? NULL : g_intern_static_string(runners[runner].name)
		};
	}
}

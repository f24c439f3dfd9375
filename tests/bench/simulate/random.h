/* The distributions that GLib lacks. */
#ifndef CRUCIBLE_SIMULATE_RANDOM_H
#define CRUCIBLE_SIMULATE_RANDOM_H

#include <glib.h>
#include <math.h>

static inline double random_normal(GRand *random)
{
	double radius = sqrt(-2 * log(1 - g_rand_double(random)));
	return radius * cos(2 * G_PI * g_rand_double(random));
}

#endif

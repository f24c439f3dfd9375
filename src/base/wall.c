#include "base/wall.h"

#include "base/interrupt.h"
#include "base/process.h"

double wall_now(void)
{
	return (double)g_get_real_time() / G_USEC_PER_SEC;
}

bool wall_pause(double seconds, GError **error)
{
	double end = clock_seconds() + seconds;
	while (clock_seconds() < end && interrupt_check(NULL))
		g_usleep((gulong)(CLAMP(end - clock_seconds(), 0, 0.25) * G_USEC_PER_SEC));
	return interrupt_check(error);
}

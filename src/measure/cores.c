#include "measure/cores.h"

#include <math.h>
#include <sched.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/files.h"

/* "200000 100000" for two processors, or "max 100000". */
static double quota(void)
{
	g_autofree char *text = files_read("/sys/fs/cgroup/cpu.max");
	char *end;
	double allowed = g_ascii_strtod(text, &end);
	return end == text ? INFINITY : allowed / g_ascii_strtod(end, NULL);
}

int cores_available(bool whole)
{
	cpu_set_t allowed;
	if (sched_getaffinity(0, sizeof allowed, &allowed))
		return 1;
	g_autoptr(GHashTable) cores = string_table_owning(NULL);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, &allowed))
			continue;
		char *path = g_strdup_printf(
			"/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
		char *siblings;
		if (whole && g_file_get_contents(path, &siblings, NULL, NULL)) {
			g_free(path);
			path = siblings;
		}
		g_hash_table_add(cores, path);
	}
	return (int)fmax(fmin(g_hash_table_size(cores), quota()), 1);
}

bool cores_are_confined(void)
{
	cpu_set_t allowed;
	return !sched_getaffinity(0, sizeof allowed, &allowed) &&
	       CPU_COUNT(&allowed) < sysconf(_SC_NPROCESSORS_ONLN);
}

/* Learns from the kernel that refs, the config or jobs may have changed, so that none is polled. */
#ifndef CRUCIBLE_TUI_MONITOR_H
#define CRUCIBLE_TUI_MONITOR_H

#include "git/repo.h"

typedef enum { STIR_REFS = 1, STIR_JOBS = 2 } Stir; /* the config counts among the refs */

typedef struct {
	const Repo *repo;
	int fd;             /* readable when monitor_read() has something to say */
	GHashTable *places; /* private */
} Monitor;

bool monitor_open(Monitor *monitor, const Repo *repo, GError **error);
void monitor_close(Monitor *monitor);

/* What has stirred since the last time, as a set of Stir. Does not wait. */
unsigned monitor_read(Monitor *monitor);

#endif

/* Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that finished work can be saved. */
#ifndef CRUCIBLE_BASE_INTERRUPT_H
#define CRUCIBLE_BASE_INTERRUPT_H

#include "base/error.h"

/* From now on, the first of those signals is only noted. A second of its kind ends the program. */
void interrupt_defer(void);

/* As if SIGHUP had been noted, but with nothing to die of. Any thread may call it. */
void interrupt_request(void);

/* False, with ERROR_INTERRUPTED, once a signal has been noted. */
bool interrupt_check(GError **error);

/* Dies of the noted signal, as the calling shell expects. Returns if there was none. */
void interrupt_deliver(void);

/* A descriptor that turns readable when a signal is noted or a child exits. */
int interrupt_wake_fd(void);

/* Makes that descriptor unreadable again. */
void interrupt_wake_clear(void);

/* Tells whether we have been running all along, so that timings can be trusted. */
typedef struct {
	int resumes;
	double asleep; /* seconds since boot */
} Vigil;

/* Any thread may begin one, once interrupt_wake_fd() has been called. */
Vigil vigil_begin(void);

/* Whether the machine has since been suspended, or this process stopped and continued. */
bool vigil_is_broken(const Vigil *vigil);

#endif

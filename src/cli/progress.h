/* Standard error. On a terminal one line is kept up to date; elsewhere each build gets a line. */
#ifndef CRUCIBLE_CLI_PROGRESS_H
#define CRUCIBLE_CLI_PROGRESS_H

#include "jobs/session.h"

typedef struct {
	bool live;  /* on a terminal */
	bool shown; /* the live line is on the screen */
	GString *status;
	double printed_at;
} Progress;

void progress_init(Progress *progress);

/* Clears the live line. Notices and warnings can still be said afterwards. */
void progress_release(Progress *progress);

/* A Session's `say`. */
void progress_say(void *data, Say kind, const char *text);

void progress_error(const char *message);

#endif

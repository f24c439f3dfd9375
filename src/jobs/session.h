/* What every command works with, and how the work tells its front end what is going on. */
#ifndef CRUCIBLE_JOBS_SESSION_H
#define CRUCIBLE_JOBS_SESSION_H

#include "config/config.h"
#include "jobs/job.h"
#include "notes/store.h"

typedef enum {
	SAY_STATUS,   /* how far the work has come; stands until the next, and "" clears it */
	SAY_ACTIVITY, /* the slow thing that is starting; "" when it is over */
	SAY_NOTICE,
	SAY_WARNING,
} Say;

typedef struct {
	Repo *repo;
	Store *store;
	Config *config; /* NULL until session_load_config() */
	Job *job;       /* that this command is, which logs what is said; or NULL */
	void (*say)(void *data, Say kind, const char *text);
	void *say_data;
	bool sends_itself; /* to webhooks, so that closing starts no background sender */

	/* Private. */
	GPtrArray *endpoints;
} Session;

/* Opens the repository around the current directory, and its notes. */
bool session_open(Session *session, GError **error);
bool session_load_config(Session *session, GError **error);
void session_close(Session *session);

void session_say(const Session *session, Say kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif

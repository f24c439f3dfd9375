/*
 * Telling webhooks what this process has done. Events only go into outboxes, from which a
 * background process sends them, so nothing here waits for an endpoint or fails.
 */
#ifndef CRUCIBLE_JOBS_ANNOUNCING_H
#define CRUCIBLE_JOBS_ANNOUNCING_H

#include "jobs/job.h"
#include "jobs/session.h"
#include "publish/outbox.h"

/* Before an endpoint's name, it makes `webhook` the background sender. Not for users. */
#define SENDER_FLAG "--sender"

/* A StoreObserver, whose data is the Session. */
void announce_records(const GPtrArray *records, guint more, void *session);

/* For a job that has ended in failure. */
void announce_failed_job(Session *session, const Job *job);

/* Starts a sender for whatever earlier commands have left waiting. */
void announce_leftovers(Session *session);

/*
 * Is the endpoint's one background sender, unless there is another. It returns once nothing is due
 * for a quarter of an hour, or the endpoint is no longer configured.
 */
void announce_in_background(const char *name);

/* Sends at once, and retries for `patience` seconds. Adds the events delivered to `*sent`. */
bool announce_now(const Outbox *outbox, const HttpSettings *settings, double patience, guint *sent,
		  GError **error);

#endif

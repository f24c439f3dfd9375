/*
 * The commands that wait to be run in this repository. Each has a ticket, which stays until it has
 * ended, so what a dead worker held is taken up again.
 */
#ifndef CRUCIBLE_JOBS_QUEUE_H
#define CRUCIBLE_JOBS_QUEUE_H

#include "jobs/job.h"

#define QUEUE_FOLDER "queue"

/* Set, for a command that a worker starts, to the job that it is to be. */
#define JOB_VARIABLE "CRUCIBLE_JOB"

typedef enum {
	PRIORITY_HUNT,
	PRIORITY_REQUEST,
	PRIORITY_HEAD,
	PRIORITY_TAG,
	PRIORITY_BACKFILL,
} Priority;

typedef struct {
	const char *const *command; /* what follows "git crucible" */
	Priority priority;
	const char *key; /* hexadecimal, to know it again by; or NULL */
	bool hurried;    /* the caller cannot wait for the disk */
} Order;

/* Queues it. Some worker must then be started: see jobs/worker.h. */
Job *queue_add(const Repo *repo, const Order *order, GError **error);

/* The tickets, in the order in which they are served. The array owns them. */
GPtrArray *queue_tickets(const Repo *repo);

/* Parts of a ticket. Its key is "" if it has none. */
Priority ticket_priority(const char *ticket);
const char *ticket_job(const char *ticket);
const char *ticket_key(const char *ticket);

bool queue_holds(const Repo *repo, const char *ticket);
void queue_remove(const Repo *repo, const char *ticket);

/* Takes a job that has not begun out of the queue, without trace. False if it has begun. */
bool queue_withdraw(const Repo *repo, const char *ticket);

/* The running or queued command that a job's or a hunt's id stands for. */
Job *queue_find_active(const Repo *repo, const char *name, GError **error);

/*
 * Stops such a command and all that it has started, waits until it has saved its work, and gives
 * its job as it then stands.
 */
Job *queue_cancel(const Repo *repo, const char *name, GError **error);

/* Queues the command of a job that failed or was cancelled, or that made such a build. */
Job *queue_retry(const Repo *repo, const char *id, GError **error);

/* A descriptor that turns readable when the queue changes, until queue_drain() is called on it. */
int queue_monitor(const Repo *repo, GError **error);
void queue_drain(int monitor);

#endif

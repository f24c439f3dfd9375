/* `watch`: fetches, queues what is due, keeps a worker at it, and shares what that finds. */
#ifndef CRUCIBLE_JOBS_WATCHING_H
#define CRUCIBLE_JOBS_WATCHING_H

#include "jobs/session.h"

typedef struct {
	bool once; /* stop when nothing is left to do */
	bool backfill;
	double interval;                          /* seconds between fetches */
	void (*tell)(const Job *job, void *data); /* of each queued job that ends */
	void *data;
} WatchRequest;

/*
 * Goes on until it is interrupted. What fails after the first round is a warning, and is tried
 * again; with `once` it is an error, after all other work is done.
 */
bool watching_run(Session *session, const WatchRequest *request, GError **error);

#endif

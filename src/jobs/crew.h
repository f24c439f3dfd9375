/*
 * Worker processes that do tasks for this one: here, or wherever a launcher starts them. A task and
 * its reply are one line of JSON each, and jobs/hand.h is the other end.
 */
#ifndef CRUCIBLE_JOBS_CREW_H
#define CRUCIBLE_JOBS_CREW_H

#include "jobs/subject.h"

typedef struct Crew Crew;

/* `launcher` may be NULL. A worker is started only when a task waits for one. */
Crew *crew_new(const Session *session, const char *launcher, int size);
void crew_free(Crew *crew);

int crew_size(const Crew *crew);

/* The most cores that a worker has said it has; 1 until one has. */
int crew_cores(const Crew *crew);

/*
 * Takes `task`, whose "commits" the worker is given first, with the subject's recipe. All tasks
 * that are `pinned` go to one worker.
 */
void crew_submit(Crew *crew, const Subject *subject, cJSON *task, bool pinned);

/*
 * The next reply, with its "task". A worker is lost when it exits, or when a launcher's falls
 * silent, and its task goes to another. Fails if workers keep being lost, if the pinned one is
 * after it has answered, or with ERROR_INTERRUPTED.
 */
cJSON *crew_wait(Crew *crew, GError **error);

/* Forgets every task that has had no reply. */
void crew_abandon(Crew *crew);

#endif

/* Where an engine's pairs are played: in an arena here, or in batches by the runner's workers. */
#ifndef CRUCIBLE_JOBS_VENUE_H
#define CRUCIBLE_JOBS_VENUE_H

#include "jobs/crew.h"
#include "jobs/roster.h"

typedef struct {
	Roster roster;
	const char *failed; /* the player behind the latest error for which error_is_commits() */

	/* Private. */
	int boards, pending;
	Arena *arena;
	Lock *turn;
	Crew *crew;      /* if the games are played away */
	cJSON *batch;    /* that is being filled */
	GQueue returned; /* Pair */
} Venue;

Venue *venue_new(Runner *runner, Subject *subject, GError **error);
void venue_free(Venue *venue);

/* As roster_invite(). From then on all games are played here, where that engine is. */
const char *venue_invite(Venue *venue, const char *program, GError **error);

/* Games that can run at once. */
int venue_boards(const Venue *venue);

/* How many pairs may be pending when one of these players is queued. Ids are interned. */
int venue_room(const Venue *venue, const char *const players[2]);

/* Builds the players if need be, and takes the opening. */
bool venue_queue(Venue *venue, const char *const players[2], Opening *opening, GError **error);

/* Pairs that were queued, and that venue_wait() has not yet given out. */
int venue_pending(const Venue *venue);

/* The next pair to finish; one must be pending. Its players are Entrants. */
Pair *venue_wait(Venue *venue, GError **error);

/* Abandons the pending pairs, ends every engine here, and lets others have the machine. */
void venue_stop(Venue *venue);

/* A worker's side: plays the batch that another process's venue has sent. */
bool venue_serve(Venue *venue, const cJSON *task, cJSON *reply, GError **error);

#endif

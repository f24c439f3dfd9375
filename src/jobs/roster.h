/* The players of one engine's matches: built commits and outside engines, and how they behave. */
#ifndef CRUCIBLE_JOBS_ROSTER_H
#define CRUCIBLE_JOBS_ROSTER_H

#include "jobs/runner.h"

typedef struct {
	Player player;  /* first, so that a pair's sides lead back here */
	const char *id; /* as in a Match */
	bool outside;
	bool proven; /* it has been in a game that nobody forfeited */
	int strikes; /* against it since the last such game */
} Entrant;

typedef struct {
	Runner *runner;
	Subject *subject;
	GHashTable *entrants; /* by id */
	bool warned;          /* of an option, or a registration, that an engine lacks */
} Roster;

void roster_init(Roster *roster, Runner *runner, Subject *subject);
void roster_release(Roster *roster);

/* Adds an outside engine, by its path or its name in PATH, and returns its id. */
const char *roster_invite(Roster *roster, const char *program, GError **error);

/* Whether the player can be had without a build. */
bool roster_is_ready(const Roster *roster, const char *id);

/*
 * The player, built if need be. A build may take another commit's directory, so no engine may be
 * running unless the player is ready. Fails as runner_read() does.
 */
Entrant *roster_get(Roster *roster, const char *id, GError **error);

/* A commit that plays on a worker, and so has no build here. */
Entrant *roster_get_away(Roster *roster, const char *id);

/* Logs what the players did, and keeps their strikes. */
void roster_review(Roster *roster, const Pair *pair);

/* Fails with ERROR_RUN, and drops its build, if the entrant has struck out. */
bool roster_check(Roster *roster, const Side *side, GError **error);

/* For people: an abbreviated commit, or an outside engine's file name. The caller frees it. */
char *player_describe(const char *id);

#endif

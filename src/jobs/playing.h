/* The one way to play an engine's games: keeps the boards busy, and the results on record. */
#ifndef CRUCIBLE_JOBS_PLAYING_H
#define CRUCIBLE_JOBS_PLAYING_H

#include "jobs/roster.h"
#include "notes/match.h"

typedef struct {
	Roster roster;
	Matches *matches; /* those in the notes, and those played since */
	int boards;
	const char *failed; /* the player behind the latest error for which error_is_commits() */

	/* Private. */
	Arena *arena;
	Lock *turn;
	GPtrArray
		*held; /* Pair: of forfeits alone, which count once both have played a real game */
	GArray *batches; /* Batch */
	int games_fd;
	double began, recorded_at;
	double pairs, seconds; /* played so far */
	char *promise;         /* what is to be announced, */
	double promised;       /* and its games */
} Playing;

Playing *playing_new(Runner *runner, Subject *subject, GError **error);

/* Games that have not been recorded are lost. */
void playing_free(Playing *playing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Playing, playing_free)

/*
 * Starts one more pair, building the players if need be, once a board is about to be free. Results
 * come in meanwhile, and may be of earlier calls' players.
 */
bool playing_start(Playing *playing, const char *first, const char *second, GError **error);

/* Pairs that have been started, and not yet counted. */
int playing_pending(const Playing *playing);

/* Waits for all of those. */
bool playing_settle(Playing *playing, GError **error);

/* Abandons them instead, ends every engine, and lets others have the machine. */
void playing_stop(Playing *playing);

/* Puts the games played since the last time in the store, for the next runner_record(). */
void playing_record(Playing *playing);

/* The two in one. */
bool playing_commit(Playing *playing, GError **error);

/* Whether enough would be lost to a crash for that to be due. */
bool playing_is_due(const Playing *playing);

/* How long one pair keeps all boards waiting, on average; NaN until that can be told. */
double playing_pair_seconds(const Playing *playing);

/* "2 h", and "about 4000 games, or 2 h with 8 at once". The caller frees them. */
char *playing_describe_time(const Playing *playing, double games);
char *playing_describe_cost(const Playing *playing, double games);

/* Says "WHAT takes" and that, as soon as the time can be told. */
void playing_announce(Playing *playing, const char *what, double games);

#endif

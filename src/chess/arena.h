/*
 * Plays pairs of games between UCI engines, on several boards at once. Each board has a thread, so
 * the caller may be slow without costing an engine time. All calls come from one thread.
 */
#ifndef CRUCIBLE_CHESS_ARENA_H
#define CRUCIBLE_CHESS_ARENA_H

#include "chess/opening.h"

/* Stands in for a `patience` of 0, since no wait may last for ever. */
#define ARENA_PATIENCE 60

/* Times are in seconds. Whatever is 0 does not apply, and at least one limit is set. */
typedef struct {
	double time, increment; /* the clock */
	int moves;              /* after so many, the clock gains `time` again */
	double movetime;
	int nodes, depth;
	bool chess960;
	bool adjudicate; /* resignations and draws, when both engines agree */
	bool trim;       /* send only the moves since the last capture or pawn move */
	double margin;   /* how late a move may come */
	double patience; /* for any other answer: at start-up, and under a node or depth limit */
} Conditions;

/* All of it is borrowed until arena_free(). */
typedef struct {
	const char *name; /* for PGN and messages */
	const char *program, *dir;
	char **env;
	const GPtrArray *options; /* "Name=Value" */
} Player;

typedef enum { FAULT_CRASH, FAULT_STALL, FAULT_FLAG, FAULT_ILLEGAL, FAULTS } Fault;

/* What one player did in a pair. */
typedef struct {
	const Player *player;
	int faults[FAULTS]; /* games forfeited */
	double nodes;       /* searched, as it reported them, over `searches` moves */
	int searches;
	bool absent;  /* it could not be started, or never finished the handshake */
	GString *log; /* its faults, the options that it lacks, and the end of its stderr */
} Side;

/*
 * Two games from one opening, with the colours swapped. One that does not count has no points,
 * faults or PGN.
 */
typedef struct {
	Side sides[2];
	guint32 opening;
	bool counts;     /* not if a player was absent, or a game spanned a suspend */
	int half_points; /* of the first player: 0 to 4 */
	bool identical;  /* both games had the same moves, and no fault */
	int plies;
	double seconds;
	GString *pgn;
} Pair;

void pair_free(Pair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_free)

typedef struct Arena Arena;

Arena *arena_new(const Conditions *conditions, int boards);

/* Abandons the games under way, and ends every engine. */
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Queues a pair for the next free board, and takes the opening. Engines live on between pairs. */
void arena_queue(Arena *arena, const Player *first, const Player *second, Opening *opening);

/* Pairs that were queued, and that arena_wait() has not yet given out. */
int arena_pending(const Arena *arena);

/* The next pair to finish; one must be pending. Fails with ERROR_INTERRUPTED. */
Pair *arena_wait(Arena *arena, GError **error);

/* Forgets all pending pairs, and returns once their games have stopped. */
void arena_abandon(Arena *arena);

#endif

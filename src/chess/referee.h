/* Plays one game between two engines: the clocks, the faults and the adjudication. */
#ifndef CRUCIBLE_CHESS_REFEREE_H
#define CRUCIBLE_CHESS_REFEREE_H

#include "chess/game.h"
#include "chess/uci.h"

/* Fishtest's figures. Scores are in centipawns, and both engines must report them. */
#define RESIGN_SCORE 600
#define RESIGN_MOVES 3
#define DRAW_SCORE 20
#define DRAW_MOVES 8
#define DRAW_AFTER_MOVE 34

/* An engine that is ready for a game, and where its deeds are recorded. */
typedef struct {
	Engine *engine;
	Side *side;
} Seat;

typedef struct {
	int half_points;         /* of White: 0 to 2 */
	const char *termination; /* as PGN names it */
	char *reason;            /* printable; the caller frees it */
	bool faulted;            /* the engine to move, which is then fit only to be ended */
} Outcome;

/*
 * Plays `game` to its end. `seats` are White's and Black's. False if it was cancelled, which also
 * sets `faulted`.
 */
bool referee_play(const Conditions *conditions, Seat *const seats[2], Game *game, Outcome *outcome);

#endif

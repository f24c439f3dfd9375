/* One running engine, spoken to in UCI. One thread at a time may use it. */
#ifndef CRUCIBLE_CHESS_UCI_H
#define CRUCIBLE_CHESS_UCI_H

#include "chess/arena.h"
#include "chess/wire.h"

#define SCORE_MATE 100000

typedef struct {
	const Player *player;
	Wire *wire;
	bool unregistered; /* it has said so, and has been answered */
} Engine;

/* What an engine said about one move. */
typedef struct {
	char move[16]; /* as it wrote it, cut short if need be */
	bool scored, exact;
	int score;    /* centipawns for the side to move, or +/-SCORE_MATE */
	double nodes; /* negative if it did not say */
} Reply;

/*
 * Starts the player's program, sets its options and readies it for a game. `cancel` is as for
 * wire_open(). Options that it lacks go into `log`, and so does the cause if the result is NULL.
 */
Engine *engine_start(const Player *player, const Conditions *conditions, int cancel, GString *log);

/* Readies it for another game. If it fails, the cause is in `log`. */
bool engine_new_game(Engine *engine, double patience, GString *log);

/* Sends `command`, which is whole lines, and waits for the `bestmove` that answers it. */
WireStatus engine_search(Engine *engine, const char *command, double deadline, Reply *reply);

/* Asks engines to quit, gives them a moment together, and frees them. */
void engines_end(Engine *const *engines, size_t count);

#endif

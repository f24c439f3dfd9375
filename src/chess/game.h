/* A starting position, the moves played from it, and the rules that end a game. */
#ifndef CRUCIBLE_CHESS_GAME_H
#define CRUCIBLE_CHESS_GAME_H

#include "base/limits.h"
#include "chess/position.h"

typedef struct Game {
	Position start, now;
	int length;
	Move moves[GAME_PLIES];
	uint64_t hashes[GAME_PLIES]; /* of the position before each move */
} Game;

/* All but mate are draws. Where several apply, the first counts. */
typedef enum {
	ENDING_NONE,
	ENDING_MATE,
	ENDING_STALEMATE,
	ENDING_MATERIAL,
	ENDING_FIFTY_MOVES,
	ENDING_REPETITION,
	ENDING_LENGTH,
} Ending;

void game_begin(Game *game, const Position *start);

/* The move must be legal, and the game shorter than GAME_PLIES. */
void game_play(Game *game, Move move);

Ending game_ending(const Game *game);

/* Whether it starts where ordinary chess does, so that no FEN is needed. */
bool game_has_usual_start(const Game *game);

#endif

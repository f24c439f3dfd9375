/* Makes up plausible opening moves, without an engine. */
#ifndef CRUCIBLE_CHESS_INVENT_H
#define CRUCIBLE_CHESS_INVENT_H

#include <glib.h>

#include "chess/game.h"

/* One of Chess960's starting positions, by its number from 0 to 959. 518 is the usual one. */
Position invent_start(int number, bool chess960);

/*
 * Adds `plies` random moves that develop and give nothing away, or fewer if the game ends. True if
 * the result is quiet and leaves the balance as it was.
 */
bool invent_moves(Game *game, int plies, GRand *random);

#endif

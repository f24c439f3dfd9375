/* Writes games in PGN's export format. */
#ifndef CRUCIBLE_CHESS_PGN_H
#define CRUCIBLE_CHESS_PGN_H

#include "chess/referee.h"

/* Appends a finished game, and a blank line. `seats` are White's and Black's. */
void pgn_append(GString *pgn, const Conditions *conditions, Seat *const seats[2], const Game *game,
		const Outcome *outcome);

#endif

/* Positions and moves as text. Plain C, like position.h. Writers return the buffer they filled. */
#ifndef CRUCIBLE_CHESS_NOTATION_H
#define CRUCIBLE_CHESS_NOTATION_H

#include "base/limits.h"
#include "chess/position.h"

#define FEN_START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
#define FEN_BYTES 112
#define MOVE_BYTES 8

/*
 * Reads FEN, X-FEN, Shredder-FEN or EPD. The move counters may be fields, `hmvc` and `fmvn`
 * operations, or absent; anything else after the fourth field is ignored. Returns NULL, or what is
 * wrong with the position.
 */
const char *fen_read(Position *position, const char *text, bool chess960);

/* X-FEN, which for ordinary chess is FEN. */
char *fen_write(const Position *position, char text[FEN_BYTES]);

/* A move as UCI writes it, "e7e8q". NO_MOVE unless it is legal. */
Move move_read(const Position *position, const char *text);
char *move_write(const Position *position, Move move, char text[MOVE_BYTES]);

/* Standard algebraic notation, "e8=Q+". NO_MOVE unless it names exactly one legal move. */
Move san_read(const Position *position, const char *text);
char *san_write(const Position *position, Move move, char text[MOVE_BYTES]);

#endif

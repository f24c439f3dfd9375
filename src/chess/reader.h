/* Reads the positions of an EPD or FEN file, or the main lines of a PGN file, one at a time. */
#ifndef CRUCIBLE_CHESS_READER_H
#define CRUCIBLE_CHESS_READER_H

#include "base/error.h"
#include "base/limits.h"
#include "chess/game.h"

#define LIMIT_BOOK_BYTES (1024 * MIB)
#define LIMIT_BOOK_LINE_BYTES (1 * MIB)
#define LIMIT_BOOK_OPENINGS 10000000

typedef void (*GameVisitor)(void *data, const Game *game);

/* Tells the format by the content. Fails with ERROR_INPUT, naming the line, or is interrupted. */
bool reader_read(const char *path, bool chess960, GameVisitor visit, void *data, GError **error);

#endif

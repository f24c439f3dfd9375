/* Reads the positions of an EPD or FEN file, or the main lines of a PGN file, one at a time. */
#ifndef CRUCIBLE_CHESS_READER_H
#define CRUCIBLE_CHESS_READER_H

#include "base/error.h"
#include "base/limits.h"
#include "chess/game.h"

typedef void (*GameVisitor)(void *data, const Game *game);

/* Tells the format by the content. Fails with ERROR_INPUT, naming the line, or is interrupted. */
bool reader_read(const char *path, bool chess960, GameVisitor visit, void *data, GError **error);

#endif

/* The openings of an EPD, FEN or PGN file, packed into about 50 bytes each. */
#ifndef CRUCIBLE_CHESS_BOOK_H
#define CRUCIBLE_CHESS_BOOK_H

#include "base/error.h"
#include "chess/game.h"

typedef struct Book Book;

/*
 * Tells the format by the content. Openings that have ended, or that reach the same position as an
 * earlier one, are dropped; at least one is left. Their order does not depend on the file's.
 */
Book *book_read(const char *path, bool chess960, GError **error);
void book_free(Book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Book, book_free)

guint book_size(const Book *book);
void book_get(const Book *book, guint index, Game *game);
void book_swap(Book *book, guint a, guint b);

/* Of the positions that the openings reach. */
guint64 book_hash(const Book *book);

#endif

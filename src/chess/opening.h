/* Where games begin: an endless supply of openings, none of them twice. */
#ifndef CRUCIBLE_CHESS_OPENING_H
#define CRUCIBLE_CHESS_OPENING_H

#include "base/error.h"

typedef struct Opening Opening;

void opening_free(Opening *opening);

/* Names the position in which the engines take over. It is stored in notes, so it never changes. */
guint32 opening_key(const Opening *opening);

/* The game so far, which has not ended. */
const struct Game *opening_game(const Opening *opening);

/* As a FEN, then UCI moves, between commas. The caller frees either result. */
char *opening_write(const Opening *opening);
Opening *opening_read(const char *text, bool chess960, GError **error);

typedef struct Openings Openings;

/*
 * `book` is the path of an EPD, FEN or PGN file, or NULL. Its openings come first, shuffled by
 * `seed`, and then the same again with a few more moves each. Without a book they are made up from
 * `seed`. A book that is not sound is an ERROR_INPUT that gives the line.
 */
Openings *openings_new(const char *book, bool chess960, guint64 seed, GError **error);
void openings_free(Openings *openings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Openings, openings_free)

/* Of the book's openings, however the file spells them; "" without a book. It joins the recipe. */
const char *openings_digest(const Openings *openings);

/* The opening has been played already, and is not to be given out. */
void openings_exclude(Openings *openings, guint32 key);

/* The caller owns it. */
Opening *openings_next(Openings *openings);

#endif

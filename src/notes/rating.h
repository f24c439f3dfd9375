/* An engine's Elo over history: one rating for each commit, fitted to all of its matches. */
#ifndef CRUCIBLE_NOTES_RATING_H
#define CRUCIBLE_NOTES_RATING_H

#include "notes/match.h"

typedef struct {
	double value, variance;
	const char
		*anchor; /* the player that is at 0; ratings with different ones do not compare */
} Strength;

/*
 * A table from player to Strength, fitted to `matches`, an array of Match. `anchor` is at 0 if it
 * is not NULL, and otherwise the first player to have been an opponent.
 */
GHashTable *ratings_fit(const GPtrArray *matches, const char *anchor);

/* Remembers the fits that it has made, so it must not outlive a change to the notes. */
typedef struct Ratings Ratings;

Ratings *ratings_new(Store *store);
void ratings_free(Ratings *ratings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ratings, ratings_free)

/* As measurements_read(), but with the commit's ratings filled in. */
GPtrArray *ratings_read(Ratings *ratings, const char *commit, const char *const *names,
			GError **error);

#endif

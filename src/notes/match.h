/* Games in the notes: batches of pairs, and what all those between two players come to. */
#ifndef CRUCIBLE_NOTES_MATCH_H
#define CRUCIBLE_NOTES_MATCH_H

#include "chess/arena.h"
#include "notes/measurement.h"
#include "stats/elo.h"

/* In the order of Fault, NULL-terminated. */
extern const char *const fault_names[];

/* What one player did, besides scoring. */
typedef struct {
	double nodes, searches;
	int faults[FAULTS];
} Effort;

Effort side_effort(const Side *side);

/* To and from the members "nodes", "searches" and one for each kind of fault. */
void effort_put(cJSON *object, const Effort *effort);
Effort effort_get(const cJSON *object);

/* The mean of the nodes that it reported for a move, or NaN. */
double effort_nodes(const Effort *effort);

/* A player is a commit's id, or names an outside engine. Both are interned. */
typedef struct {
	const char *players[2];
	Score score; /* of the first */
	Effort efforts[2];
	double seconds; /* that the games took, added up */
} Match;

/* `more` is of the same two players, in either order. */
void match_add(Match *match, const Match *more);

/* The members that every --json has of a match: all but its Elo, which is returned. */
Elo match_put(cJSON *object, const Match *match);

typedef struct {
	guint32 opening;
	int half_points;
} Played;

/* Games that are not yet in the notes. The first player is a commit. */
typedef struct {
	Match match;
	GArray *played; /* Played: one for each pair */
} Batch;

/* Every match of one series under one recipe. */
typedef struct {
	Series series;
	GPtrArray *all;       /* Match, in the order in which they began */
	GHashTable *records;  /* player to a GPtrArray of the ids of its records */
	GArray *openings;     /* guint32: the keys of those that were played */
	GHashTable *pairings; /* private */
} Matches;

/*
 * Reads the whole notes ref. Of an opening that two machines both gave the same players, one pair
 * counts.
 */
Matches *matches_load(Store *store, const Series *series, GError **error);
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)

/* All games of the two, from the side of `first`; an empty score if there are none. */
Match matches_between(const Matches *matches, const char *first, const char *second);

/* Counts further games, without recording them. */
void matches_count(Matches *matches, const Match *more);

/* Adds the batch to the store, with `conditions` for people to read. It does not count it. */
void matches_record(Matches *matches, Store *store, const Batch *batch, const char *conditions,
		    const char *cpu);

#endif

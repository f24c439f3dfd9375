/* What group.c and carry.c know of a move. */
#ifndef CRUCIBLE_NOTES_PLACED_H
#define CRUCIBLE_NOTES_PLACED_H

#include "notes/regression.h"

/* A move, placed in history. */
typedef struct {
	const Move *move;
	Regression *regression; /* NULL if it is not recorded */
	const GArray *culprits; /* Blame; NULL if it has none */
	GHashTable *range;      /* the ids of its suspect range, as far as this clone knows them */
	bool grouped;
	bool related; /* another move may have one of its causes */
	enum { NEWS_UNKNOWN, NEWS_NONE, NEWS_SOME } news; /* steps that no other move has */
} Placed;

GArray *placed_array_new(void);
void placed_add(GArray *array, Regression *regression);

/* Adds the two ends of each range, as ranges_list() takes them. */
void placed_add_ends(GPtrArray *commits, const GArray *moves);

/* Borrows from what that gives, and returns the ranges that it has not used. */
void **placed_set_ranges(const GArray *moves, void **ranges);

/* Adds its culprits or, without any, its range if that has up to `most` commits. */
void placed_add_causes(GPtrArray *commits, const Placed *placed, guint most);

#endif

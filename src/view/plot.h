/* A track laid out as a chart. A place counts the track's points from the oldest, which is at 0. */
#ifndef CRUCIBLE_VIEW_PLOT_H
#define CRUCIBLE_VIEW_PLOT_H

#include "view/timeline.h"

/* The places to show, both included, and the columns to thin them to. */
typedef struct {
	guint from, to, columns;
} Frame;

#define WHOLE_FRAME(columns) ((Frame){ 0, G_MAXUINT, columns })

/* Amounts are in the track's unit. */
typedef struct {
	const Point *point;
	guint place;
	double value;
	double low, high; /* a rating's 95% interval, or what holds 80% of the samples */
} Dot;

/* A line from the dot `origin`, through those from `first` to `last`. All three are indices. */
typedef struct {
	guint origin; /* `first`, if the line continues no other */
	guint first, last;
} Stroke;

/* What lies on a commit, or on a range. A commit without a value lies between two places. */
typedef struct {
	double from, to;
	const char *commit;
	const char *tag;
	const Regression *regression; /* a lead */
} Landmark;

typedef struct {
	double value;
	char *label;
} Tick;

typedef struct {
	const Track *track;
	Frame frame;                      /* cut down to the track */
	GArray *dots;                     /* Dot, oldest first */
	GArray *strokes;                  /* Stroke */
	GArray *ticks;                    /* Tick, rising: at least two, which span every dot */
	GArray *ranges, *culprits, *tags; /* Landmark */
} Plot;

/*
 * Thinning keeps both ends, the least and the greatest value of each column, and both sides of
 * every move that has a mark. Points in another kind of unit than the track's are left out.
 */
GArray *plot_dots(const Track *track, Frame frame);

/*
 * The Strokes that join the dots in order, but for a change of recipe. A branch that is not merged
 * has its own, from its closest ancestor among the dots. Every dot is in one.
 */
GArray *plot_strokes(const Timeline *timeline, const GArray *dots);

/* How many dots it passes through, and one of them. */
guint stroke_length(const Stroke *stroke);
const Dot *stroke_dot(const Stroke *stroke, const GArray *dots, guint index);

/* NaN if the timeline does not reach the commit; between two places if it has no value. */
double plot_place(const Timeline *timeline, const Track *track, const char *commit);

/* Borrows from its arguments. `tagged` is as from commits_tagged(). */
Plot *plot_new(const Timeline *timeline, const Track *track, Frame frame, GHashTable *tagged);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

#endif

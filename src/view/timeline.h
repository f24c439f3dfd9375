/* Series over history, as every front end shows them. */
#ifndef CRUCIBLE_VIEW_TIMELINE_H
#define CRUCIBLE_VIEW_TIMELINE_H

#include "view/reasons.h"

typedef struct {
	const char *commit;
	const Measurement *measurement; /* the commit's latest recipe, pooled */
	double before;       /* the baseline's value in the same unit; NaN if there is none */
	bool recipe_changed; /* the baseline is shown under another recipe */
	const Regression *detected; /* the lead of one that was detected here, or NULL */
	const Regression *blamed;   /* the lead of one that this commit is a culprit of, or NULL */
	const Shift
		*shift; /* after timeline_judge(): an improvement or a suspected move, or NULL */
} Point;

/* One series on one platform. */
typedef struct {
	Series series;  /* of its newest point */
	GArray *points; /* Point, newest first */
} Track;

typedef struct {
	GPtrArray *tracks; /* by name and platform */
	GPtrArray *points; /* those of all tracks, newest first, borrowed */
	Measured *measured;
	Ledger *ledger;
	GArray *shifts; /* private */
} Timeline;

/* Of `query`, `enough` is how many measured commits to show; 0 shows all. */
Timeline *timeline_load(Store *store, const MeasuredQuery *query, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Sets the `shift` of the points at which one is detected. Call it once. */
void timeline_judge(Timeline *timeline, const Config *config);

/* The track's values as block characters, oldest first, thinned to `width` keeping the worst. */
char *track_sparkline(const Track *track, guint width);

#endif

/* A track as a picture in braille dots. */
#ifndef CRUCIBLE_TUI_CHART_H
#define CRUCIBLE_TUI_CHART_H

#include "tui/model.h"
#include "tui/terminal.h"
#include "view/timeline.h"

/* What is to be said of a point. Where several share a column, the last of these shows. */
typedef enum {
	MARK_NONE,
	MARK_RECIPE,
	MARK_IMPROVEMENT,
	MARK_SUSPECTED,
	MARK_RESOLVED,
	MARK_REGRESSION,
	MARK_CULPRIT,
} Mark;

Mark point_mark(const Point *point);

/* The lead that it is a culprit of, or else that was detected there; or NULL. */
const Regression *point_regression(const Point *point);

/* Adds a cell that names the mark. */
void cell_mark(GString *row, const Point *point);

/* In indices of the track's points, which are newest first. */
typedef struct {
	const Timeline *timeline;
	const Track *track;
	int newest, count; /* the stretch to draw */
	int cursor;        /* or -1 */
} Chart;

/* Each column spans the least to the greatest of its values, so thinning drops no spike. */
void chart_draw(const Chart *chart, Model *model, Box box);

#endif

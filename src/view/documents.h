/* The JSON documents that front ends give out, for the caller to delete. See docs/json.md. */
#ifndef CRUCIBLE_VIEW_DOCUMENTS_H
#define CRUCIBLE_VIEW_DOCUMENTS_H

#include "view/regressions.h"
#include "view/timeline.h"

/* With its samples, and for a rating its margin and anchor. */
cJSON *document_measurement(const char *commit, const Measurement *measurement);

/* Of the member's own ends, with the state and culprits of its group. */
cJSON *document_regression(const Regression *regression);

/* The same, with its hunt and every commit of its range. */
cJSON *document_regression_view(const RegressionView *view);

/* `whole` is the change from end to end, of which each culprit has a share. */
cJSON *document_hunt(const HuntRecord *hunt, double whole);

/* An array, with the verdict and reason of each Shift. */
cJSON *document_shifts(const GArray *shifts);

/* Its counts, and its three lists as document_shifts() has them. */
cJSON *document_scan(const Scan *scan);

/* What one point leaves for the next. The caller gives it `members`, and zeroes the rest. */
typedef struct {
	GString *members;
	Series series;
} PointWriter;

/* Appends document_measurement() with the point's change and marks, as text: there are many. */
void document_write_point(PointWriter *writer, GString *out, const Point *point);

#endif

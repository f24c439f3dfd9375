/* A review as marks on lines of code, for the tools that show such. */
#ifndef CRUCIBLE_PUBLISH_MARKS_H
#define CRUCIBLE_PUBLISH_MARKS_H

#include "view/review.h"

/*
 * Each gives its tool's input, within that tool's limits and worst first, as lines that the caller
 * frees. `label`, which may be NULL, tells apart the reviews of several jobs.
 */
char *marks_github(const Review *review, const char *label);
char *marks_gitlab(const Review *review, const char *label);
char *marks_sarif(const Review *review, const char *label);
char *marks_rdjsonl(const Review *review, const char *label);
char *marks_gerrit(const Review *review, const char *label);

#endif

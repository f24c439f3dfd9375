/* Phrases that every front end uses. The caller frees them. */
#ifndef CRUCIBLE_VIEW_WORDING_H
#define CRUCIBLE_VIEW_WORDING_H

#include "git/commit.h"
#include "notes/measurement.h"

/* Its value, and a rating's interval. */
char *measurement_describe(const Measurement *measurement);

/* Its tags in brackets, then its subject. */
char *commit_describe(const Commit *commit);

#endif

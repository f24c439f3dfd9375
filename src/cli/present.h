/* Pieces of output that several commands print. Strings are kept by the Output. */
#ifndef CRUCIBLE_CLI_PRESENT_H
#define CRUCIBLE_CLI_PRESENT_H

#include "cli/output.h"
#include "git/commit.h"
#include "jobs/detecting.h"
#include "jobs/hunting.h"

const char *present_value(Output *out, double value, const char *unit);

/* "" if `before` is NaN. */
const char *present_change(Output *out, double before, double after, const char *unit);

/* Red for a change the wrong way, green for one the right way. */
Style change_style(Direction better, double before, double after);

/* Its tags in brackets, then its subject. */
const char *present_subject(Output *out, const Commit *commit);

/* A culprit with its author, subject, change and diffstat. `whole` is the change from end to end.
 */
void present_culprit(Output *out, const Blame *blame, const Commit *commit, const char *unit,
		     double whole);

/* The columns of present_assessment(). */
#define ASSESSMENT_COLUMNS "llrll"
void present_assessment(Output *out, Table *table, const Assessment *assessment);
cJSON *assessment_document(const Assessment *assessment);

/* How a hunt ended, and what to do next. */
bool present_hunt(Output *out, const HuntReport *report, GError **error);
cJSON *hunt_report_document(const HuntReport *report);

#endif

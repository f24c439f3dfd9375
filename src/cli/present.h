/* Pieces of output that several commands print. Strings are kept by the Output. */
#ifndef CRUCIBLE_CLI_PRESENT_H
#define CRUCIBLE_CLI_PRESENT_H

#include "cli/output.h"
#include "git/commit.h"
#include "jobs/detecting.h"
#include "jobs/hunting.h"
#include "view/documents.h"

const char *present_value(Output *out, double value, const char *unit);

/* Its value, and a rating's interval. */
const char *present_measurement(Output *out, const Measurement *measurement);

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

/* "abc..def": the suspect range, wider or not. */
const char *present_range(Output *out, const Move *move);

/* A row for each Shift of a NULL-terminated list of arrays. */
void present_shifts(Output *out, const GArray *const *lists);

/* What a scan recorded and saw, with a closing line of counts. document_scan() is its JSON. */
void present_scan(Output *out, const Scan *scan);

/* Loads the config for a command that can do without. If it is unsound, warns and gives NULL. */
const Config *config_if_sound(Session *session);

/* How a hunt ended, and what to do next. */
bool present_hunt(Output *out, const HuntReport *report, GError **error);
cJSON *hunt_report_document(const HuntReport *report);

#endif

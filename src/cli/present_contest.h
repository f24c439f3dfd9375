/* How a match between two commits of an engine came out. */
#ifndef CRUCIBLE_CLI_PRESENT_CONTEST_H
#define CRUCIBLE_CLI_PRESENT_CONTEST_H

#include "cli/output.h"
#include "jobs/comparing.h"

Style verdict_style(ChangeVerdict verdict);

void present_contest(Output *out, const Contrast *contrast);

/* Adds the members "sprt" and "matches". */
void contest_put(cJSON *object, const Contrast *contrast);

#endif

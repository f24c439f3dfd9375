/* Pieces of text that several pages show. Strings last until model_sweep(). */
#ifndef CRUCIBLE_TUI_PHRASES_H
#define CRUCIBLE_TUI_PHRASES_H

#include "tui/line.h"
#include "tui/model.h"

const char *phrase_value(Model *model, double value, const char *unit);

/* Its value, and a rating's interval. */
const char *phrase_measurement(Model *model, const Measurement *measurement);

/* Its tags in brackets, then its subject. */
const char *phrase_subject(Model *model, const Commit *commit);

/* Why it failed, or else its status, on one line. */
const char *phrase_job_news(Model *model, const Job *job);

/* Adds a cell with the change: relative where that means something, and empty without `before`. */
void cell_change(Model *model, GString *row, const Series *series, double before, double after);

Ink verdict_ink(Verdict verdict);
Ink job_ink(const Job *job);

/* Add fields. `reason` is as for regression_facts(). */
void sheet_culprit(Sheet *sheet, Model *model, const Blame *blame, const char *unit);
void sheet_regression(Sheet *sheet, Model *model, const Regression *regression, const char *reason);
void sheet_job(Sheet *sheet, Model *model, const Job *job);

/* Adds as many of the hunt's probes as keep the sheet within `height` lines. */
void sheet_probes(Sheet *sheet, Model *model, const HuntRecord *hunt, guint height);

#endif

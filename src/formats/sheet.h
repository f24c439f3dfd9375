/* CSV that is safe to open in a spreadsheet, and that FORMAT_CSV reads back. */
#ifndef CRUCIBLE_FORMATS_SHEET_H
#define CRUCIBLE_FORMATS_SHEET_H

#include "notes/measurement.h"

typedef enum {
	COLUMN_COMMIT,
	COLUMN_SERIES,
	COLUMN_VALUE,
	COLUMN_UNIT,
	COLUMN_BETTER,
	COLUMN_PLATFORM,
	COLUMN_RECIPE,
	COLUMN_AGGREGATE,
	COLUMN_EXACT,
	COLUMN_CPU,
	COLUMN_RECORDED,
	COLUMNS,
} Column;

/* In the order of the enum, NULL-terminated. */
extern const char *const column_names[];

void sheet_append_header(GString *out);

/* A row for each sample; or one for the value, if that does not follow from the samples alone. */
void sheet_append(GString *out, const char *commit, const Measurement *measurement);

/* Removes, in place, the apostrophes that keep a cell from being taken for a formula. */
char *sheet_unguard(char *cell);

#endif

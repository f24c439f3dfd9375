/* JSON Lines: records of any kind as the notes hold them, each with the name of its notes ref. */
#ifndef CRUCIBLE_FORMATS_RECORDS_H
#define CRUCIBLE_FORMATS_RECORDS_H

#include "notes/store.h"

/*
 * Whether a record is fit to carry. Kinds that are known here must make sense; any other needs only
 * what every record has.
 */
bool record_is_sound(const cJSON *record);

/* Turns a record from the notes into a line's object, ready to print. */
void record_export(cJSON *record, NotesRef ref);

/* One of a report's records. Its strings belong to the report. */
typedef struct {
	const char *line, *commit, *id;
	NotesRef ref;
	bool is_measurement;
} Carried;

/* The record as it was before its export. */
cJSON *record_import(const Carried *carried);

#endif

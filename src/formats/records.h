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

/* The ref of one of a report's records. */
NotesRef record_ref(const cJSON *exported);

/* Moves one of a report's records to the store, as it was before its export. Leaves it empty. */
void record_import(cJSON *exported, Store *store);

#endif

/* The records that wait to be written to one notes ref. For store.c. */
#ifndef CRUCIBLE_NOTES_WAITING_H
#define CRUCIBLE_NOTES_WAITING_H

#include "notes/store.h"

typedef struct Waiting Waiting;

Waiting *waiting_new(void);
void waiting_free(Waiting *waiting);

/* Takes the record, which may still be filled in. */
void waiting_add(Waiting *waiting, cJSON *record);

/* As store_add_later(). */
void waiting_add_later(Waiting *waiting, const char *commit, GPtrArray *seeds, RecordMaker make);

bool waiting_is_empty(const Waiting *waiting);

/* A NoteChange for each commit. They borrow from `waiting`. */
GArray *waiting_changes(const Waiting *waiting);

/* Shows the records to `observer`, which may be NULL, and drops them. */
void waiting_clear(Waiting *waiting, StoreObserver observer, void *data);

#endif

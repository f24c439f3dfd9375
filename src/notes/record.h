/* What every line of the notes has. docs/notes.md specifies it. */
#ifndef CRUCIBLE_NOTES_RECORD_H
#define CRUCIBLE_NOTES_RECORD_H

#include "base/json.h"

#define NOTES_FORMAT 1
#define RECORD_ID_DIGITS 16

/* The members that every record has. `text` may be NULL. */
cJSON *record_new(const char *text, const char *id, const char *commit, const char *kind,
		  const char *time);

/* NULL unless the line is a record of today's format that has an id and a kind, about `commit`. */
cJSON *record_parse(const char *commit, const char *line, size_t length);

bool record_is(const cJSON *record, const char *kind);

/* For a GPtrArray: earliest first, and then by id. */
int record_compare(const void *a, const void *b);

#endif

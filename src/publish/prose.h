/* A review in words, which all formats share. Strings that are not const belong to the caller. */
#ifndef CRUCIBLE_PUBLISH_PROSE_H
#define CRUCIBLE_PUBLISH_PROSE_H

#include "view/review.h"

/* Longer names and subjects are cut. */
#define PROSE_NAME_BYTES 300

#define PROSE_PIN_CAVEAT "The commit was measured, not these lines: they are its largest change."

/* Turns other people's text into something that can stand in a sentence. */
typedef char *(*Quote)(const char *text);

/* For where there is no markup. */
char *quote_plain(const char *text);

/* For Markdown, outside tables. */
char *quote_code(const char *text);

/* "2 regressions, 1 improved, 40 steady": our own words alone, under 140 characters. */
char *prose_headline(const Review *review);

/* "1a2b3c4d5e..6f7a8b9c0d, 12 commits" */
char *prose_range(const Review *review);

/* "Regressions", "Not measured"... */
const char *prose_heading(Outcome outcome);

typedef enum {
	CELL_SERIES,
	CELL_BASE,
	CELL_HEAD,
	CELL_CHANGE,
	CELL_INTERVAL,
	CELL_NOTE,
	CELLS
} Cell;

/* The effect as a row, in the order of Cell, NULL-terminated. */
char **prose_cells(const Review *review, const Effect *effect, Quote quote);

/* The effect as one sentence. */
char *prose_effect(const Review *review, const Effect *effect, Quote quote);

/* "1a2b3c4d5e SUBJECT by AUTHOR: +4 KiB (+2.0%), 99% sure", and with `place` " at FILE:3-9". */
char *prose_culprit(const Effect *effect, const Blamed *culprit, bool place, Quote quote);

#endif

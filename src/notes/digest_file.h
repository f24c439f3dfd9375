/* The layout of the digest's file. It is in this machine's byte order, and never shared. */
#ifndef CRUCIBLE_NOTES_DIGEST_FILE_H
#define CRUCIBLE_NOTES_DIGEST_FILE_H

#include "notes/measurement.h"

/* One pooled measurement. Its samples are followed by its time, and padding. */
typedef struct {
	guint32 size;  /* in bytes, with all that follows */
	guint32 row;   /* of its commit */
	guint32 rank;  /* among that commit's measurements */
	guint32 count; /* of samples */
	double value;
	double samples[];
} Cell;

/* The cells of measurements that differ in nothing else. */
typedef struct DigestColumn {
	Measurement shared; /* only `series`, `cpu`, `aggregate` and `exact` */
	guint64 count, offset, size, checksum;
} Column;

typedef struct DigestFile {
	ObjectId tree;
	bool whole;         /* it names every commit that has a note there */
	GPtrArray *commits; /* by row */
	guint digested;     /* this many rows have cells; the notes of the rest must be read */
	GArray *columns;    /* Column, by name */
	int fd;             /* private */
	char *contents;     /* private */
} DigestFile;

/* NULL if it is absent, damaged or in another format. */
DigestFile *digest_file_open(const char *path);
void digest_file_free(DigestFile *file);

/* A column's cells, end to end, for the caller to free; NULL if they are damaged. */
char *digest_file_read(const DigestFile *file, const Column *column);

/* Declares `Cell *cell`, pointing at each of those in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `cell` is declared */
#define cells_each(cell, cells, column)                                                            \
	for (Cell *cell = (Cell *)(void *)(cells); (char *)cell < (cells) + (column)->size;        \
	     cell = (Cell *)(void *)((char *)cell + cell->size))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The measurement that a cell holds. It borrows from the cell, and `samples` becomes its view. */
Measurement cell_measurement(Cell *cell, const Column *column, GArray *samples);

/* A file in the making. */
typedef struct Draft Draft;

Draft *draft_new(void);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Returns the commit's row. The id is borrowed. */
guint draft_add_row(Draft *draft, const char *commit);
void draft_add_cell(Draft *draft, guint row, guint rank, const Measurement *measurement);

/* Names a commit whose note must be read. The id is borrowed. */
void draft_add_unknown(Draft *draft, const char *commit);

/* Replaces the file in one step. Only one process at a time may do so. */
bool draft_save(Draft *draft, const char *tree, bool whole, const char *path);

#endif

#include "notes/digest_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/containers.h"
#include "base/text.h"

/* Changes with the layout, and with any change to how records are read or pooled. */
#define DIGEST_FORMAT 0x6372756369626c01

/* The file is a Header, the contents, and the cells of each column. */
typedef struct {
	guint64 format;
	guint64 size, checksum; /* of the contents */
} Header;

/*
 * The contents are Counts, a Label for each column, and then strings: the tree, the commits, and
 * the names of each column.
 */
typedef struct {
	guint64 rows, digested, columns, whole;
} Counts;

typedef struct {
	guint64 count, size, checksum, better, aggregate, exact;
} Label;

static guint64 checksum(const char *bytes, size_t size)
{
	return crc32_z(0, (const Bytef *)bytes, size);
}

/* The file is read, not mapped, so that it cannot change once it has been checked. */
static char *read_checked(int fd, guint64 offset, guint64 size, guint64 expected)
{
	struct stat status;
	if (fstat(fd, &status) || size > (guint64)status.st_size)
		return NULL;
	g_autofree char *bytes = g_malloc(size + 1);
	for (guint64 done = 0; done < size;) {
		ssize_t got = pread(fd, bytes + done, size - done, (off_t)(offset + done));
		if (got <= 0)
			return NULL;
		done += (guint64)got;
	}
	bytes[size] = '\0';
	return checksum(bytes, size) == expected ? g_steal_pointer(&bytes) : NULL;
}

/* Past `end`, which is a NUL, there are only empty strings. */
static char *next_string(char **at, const char *end)
{
	char *text = *at;
	*at += strlen(text);
	*at += *at < end;
	return text;
}

static bool parse_contents(DigestFile *file, size_t size)
{
	const Counts *counts = (const void *)file->contents;
	if (size < sizeof *counts || counts->rows > size || counts->digested > counts->rows ||
	    counts->columns > (size - sizeof *counts) / sizeof(Label))
		return false;
	Label *labels = (void *)(file->contents + sizeof *counts);
	char *at = (char *)(labels + counts->columns), *end = file->contents + size;
	id_set(&file->tree, next_string(&at, end));
	file->whole = counts->whole;
	file->digested = (guint)counts->digested;
	for (guint64 row = 0; row < counts->rows; row++)
		g_ptr_array_add(file->commits, next_string(&at, end));
	guint64 offset = sizeof(Header) + size, file_size = (guint64)lseek(file->fd, 0, SEEK_END);
	for (const Label *label = labels; label < labels + counts->columns; label++) {
		const char *names[5];
		for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
			names[i] = text_intern_string(next_string(&at, end));
		if (label->better > BETTER_HIGHER || label->aggregate > AGGREGATE_SUM ||
		    label->count > label->size / sizeof(Cell) || offset > file_size ||
		    label->size > file_size - offset)
			return false;
		Measurement shared = { { names[0], names[1], names[2], names[3], label->better },
				       names[4],
				       label->aggregate,
				       label->exact };
		g_array_append_val(file->columns, ((Column){ shared, label->count, offset,
							     label->size, label->checksum }));
		offset += label->size;
	}
	return true;
}

DigestFile *digest_file_open(const char *path)
{
	DigestFile *file = g_new(DigestFile, 1);
	*file = (DigestFile){ .commits = g_ptr_array_new(),
			      .columns = array_new(Column),
			      .fd = open(path, O_RDONLY | O_CLOEXEC) };
	Header header = { 0 };
	if (file->fd >= 0 && read(file->fd, &header, sizeof header) == sizeof header &&
	    header.format == DIGEST_FORMAT)
		file->contents =
			read_checked(file->fd, sizeof header, header.size, header.checksum);
	if (!file->contents || !parse_contents(file, header.size))
		g_clear_pointer(&file, digest_file_free);
	return file;
}

void digest_file_free(DigestFile *file)
{
	if (!file)
		return;
	if (file->fd >= 0)
		close(file->fd);
	g_ptr_array_unref(file->commits);
	g_array_unref(file->columns);
	g_free(file->contents);
	g_free(file);
}

static bool cell_fits(const Cell *cell, size_t room, guint rows)
{
	return room > sizeof *cell && cell->size <= room && cell->size % sizeof(double) == 0 &&
	       cell->size > sizeof *cell + (guint64)cell->count * sizeof(double) &&
	       cell->row < rows && !((const char *)cell)[cell->size - 1];
}

char *digest_file_read(const DigestFile *file, const Column *column)
{
	g_autofree char *cells =
		read_checked(file->fd, column->offset, column->size, column->checksum);
	if (!cells)
		return NULL;
	guint64 count = 0;
	cells_each (cell, cells, column) {
		if (!cell_fits(cell, (size_t)(cells + column->size - (char *)cell), file->digested))
			return NULL;
		count++;
	}
	return count == column->count ? g_steal_pointer(&cells) : NULL;
}

Measurement cell_measurement(Cell *cell, const Column *column, GArray *samples)
{
	Measurement measurement = column->shared;
	*samples = (GArray){ (char *)cell->samples, cell->count };
	measurement.samples = samples;
	measurement.value = cell->value;
	measurement.time = (char *)(cell->samples + cell->count);
	return measurement;
}

typedef struct {
	Measurement shared; /* first: it is its own key */
	guint64 count;
	GString *cells;
} Growing;

struct Draft {
	GPtrArray *commits, *unknown;
	GPtrArray *columns; /* Growing */
	GHashTable *by_shared;
};

static gboolean share_a_column(const void *a, const void *b)
{
	const Measurement *x = a, *y = b;
	return series_same(&x->series, &y->series) && x->series.recipe == y->series.recipe &&
	       x->series.unit == y->series.unit && x->series.better == y->series.better &&
	       x->cpu == y->cpu && x->aggregate == y->aggregate && x->exact == y->exact;
}

static guint hash_shared(const void *key)
{
	const Measurement *shared = key;
	return series_hash(&shared->series) + 31 * g_direct_hash(shared->series.recipe) +
	       17 * g_direct_hash(shared->series.platform) + 7 * g_direct_hash(shared->cpu);
}

static void growing_free(Growing *column)
{
	g_string_free(column->cells, TRUE);
	g_free(column);
}

Draft *draft_new(void)
{
	Draft *draft = g_new(Draft, 1);
	*draft = (Draft){ g_ptr_array_new(), g_ptr_array_new(), ptr_array_owning(growing_free),
			  g_hash_table_new(hash_shared, share_a_column) };
	return draft;
}

void draft_free(Draft *draft)
{
	g_hash_table_unref(draft->by_shared);
	g_ptr_array_unref(draft->columns);
	g_ptr_array_unref(draft->unknown);
	g_ptr_array_unref(draft->commits);
	g_free(draft);
}

guint draft_add_row(Draft *draft, const char *commit)
{
	g_ptr_array_add(draft->commits, (char *)commit);
	return draft->commits->len - 1;
}

void draft_add_unknown(Draft *draft, const char *commit)
{
	g_ptr_array_add(draft->unknown, (char *)commit);
}

void draft_add_cell(Draft *draft, guint row, guint rank, const Measurement *measurement)
{
	Growing *column = g_hash_table_lookup(draft->by_shared, measurement);
	if (!column) {
		g_ptr_array_add(draft->columns, column = g_new(Growing, 1));
		*column = (Growing){ { measurement->series, measurement->cpu,
				       measurement->aggregate, measurement->exact },
				     .cells = g_string_new("") };
		g_hash_table_add(draft->by_shared, column);
	}
	guint count = measurement->samples->len;
	size_t start = column->cells->len, length = strlen(measurement->time);
	size_t size = sizeof(Cell) + (count + length / sizeof(double) + 1) * sizeof(double);
	Cell *cell = memset(g_string_set_size(column->cells, start + size)->str + start, 0, size);
	*cell = (Cell){ (guint32)size, row, rank, count, measurement->value };
	memcpy(cell->samples, measurement->samples->data, count * sizeof(double));
	memcpy(cell->samples + count, measurement->time, length);
	column->count++;
}

static void append_string(void *text, void *contents)
{
	g_string_append_len(contents, text, (gssize)strlen(text) + 1);
}

static GString *print_contents(const Draft *draft, const char *tree, bool whole)
{
	Counts counts = { draft->commits->len + draft->unknown->len, draft->commits->len,
			  draft->columns->len, whole };
	GString *contents = g_string_new_len((const char *)&counts, sizeof counts);
	ptr_array_each (const Growing, column, draft->columns) {
		Label label = { column->count,
				column->cells->len,
				checksum(column->cells->str, column->cells->len),
				column->shared.series.better,
				column->shared.aggregate,
				column->shared.exact };
		g_string_append_len(contents, (const char *)&label, sizeof label);
	}
	append_string((char *)tree, contents);
	g_ptr_array_foreach(draft->commits, append_string, contents);
	g_ptr_array_foreach(draft->unknown, append_string, contents);
	ptr_array_each (const Growing, column, draft->columns) {
		const Series *series = &column->shared.series;
		const char *names[] = { series->name, series->platform, series->recipe,
					series->unit, column->shared.cpu };
		for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
			append_string((char *)names[i], contents);
	}
	return contents;
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(Growing *const *)a)->shared.series.name,
		      (*(Growing *const *)b)->shared.series.name);
}

/* Nothing is flushed: what a crash leaves half written fails its checksum. */
bool draft_save(Draft *draft, const char *tree, bool whole, const char *path)
{
	g_ptr_array_sort(draft->columns, by_name);
	g_autoptr(GString) contents = print_contents(draft, tree, whole);
	Header header = { DIGEST_FORMAT, contents->len, checksum(contents->str, contents->len) };
	g_autofree char *partial = g_strconcat(path, ".new", NULL);
	unlink(partial);
	FILE *out = fopen(partial, "wbxe");
	if (!out)
		return false;
	bool written = fwrite(&header, sizeof header, 1, out) &&
		       fwrite(contents->str, contents->len, 1, out);
	ptr_array_each (const Growing, column, draft->columns)
		written = written && fwrite(column->cells->str, column->cells->len, 1, out);
	if (!fclose(out) && written && !rename(partial, path))
		return true;
	unlink(partial);
	return false;
}

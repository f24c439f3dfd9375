#include "notes/extract.h"

#include <string.h>

#include "base/containers.h"
#include "notes/digest_file.h"

bool slice_holds(const Slice *slice, const char *name)
{
	return (!slice->from || strcmp(name, slice->from) >= 0) &&
	       (!slice->before || strcmp(name, slice->before) < 0) &&
	       series_selected(slice->names, name);
}

GArray *digest_slices(const Digest *digest, const char *const *names, size_t values)
{
	GArray *slices = array_new(Slice);
	const char *from = NULL, *last = NULL;
	size_t held = 0;
	array_each (Column, column, digest_file(digest)->columns) {
		const char *name = column->shared.series.name;
		if (!series_selected(names, name))
			continue;
		if (held && held + column->count > values && name != last) {
			g_array_append_val(slices, ((Slice){ names, from, name }));
			from = name;
			held = 0;
		}
		held += column->count;
		last = name;
	}
	g_array_append_val(slices, ((Slice){ names, from }));
	return slices;
}

typedef struct {
	Measurement measurement; /* first, so that a pointer to it leads here */
	GArray samples;
	guint32 row, rank;
} Item;

struct Extract {
	GPtrArray *held; /* what the items of each column borrow from */
	Item *items;
	size_t count;
	GPtrArray *rows; /* an array of views, */
	void **listed;   /* into this */
};

static int by_rank(const void *a, const void *b)
{
	guint32 x = (*(Item *const *)a)->rank, y = (*(Item *const *)b)->rank;
	return (x > y) - (x < y);
}

/* Each row comes with its length. */
static void list_by_row(Extract *extract, guint rows)
{
	void **next = extract->listed = g_new(void *, extract->count + 1);
	for (GPtrArray *row = extract->rows; row < extract->rows + rows; row++) {
		row->pdata = next;
		next += row->len;
		row->len = 0;
	}
	for (Item *item = extract->items; item < extract->items + extract->count; item++) {
		GPtrArray *row = &extract->rows[item->row];
		row->pdata[row->len++] = item;
	}
	for (GPtrArray *row = extract->rows; row < extract->rows + rows; row++)
		if (row->len > 1)
			qsort(row->pdata, row->len, sizeof *row->pdata, by_rank);
}

static void add_items(Extract *extract, const Column *column, char *cells)
{
	cells_each (cell, cells, column) {
		Item *item = &extract->items[extract->count++];
		item->measurement = cell_measurement(cell, column, &item->samples);
		item->row = cell->row;
		item->rank = cell->rank;
		extract->rows[cell->row].len++;
	}
}

/* Times take twice the memory of all the rest. Returns what the items borrow from now. */
static double *drop_times(Item *items, const Item *end)
{
	size_t total = 0;
	for (const Item *item = items; item < end; item++)
		total += item->samples.len;
	double *samples = g_new(double, total + 1), *next = samples;
	for (Item *item = items; item < end; next += item++->samples.len) {
		item->samples.data =
			memcpy(next, item->samples.data, item->samples.len * sizeof *next);
		item->measurement.time = "";
	}
	return samples;
}

Extract *digest_extract(const Digest *digest, const Slice *slice, bool with_times)
{
	const DigestFile *file = digest_file(digest);
	g_autoptr(GPtrArray) columns = g_ptr_array_new();
	size_t count = 0;
	array_each (Column, column, file->columns) {
		if (slice_holds(slice, column->shared.series.name)) {
			g_ptr_array_add(columns, column);
			count += column->count;
		}
	}
	g_autoptr(Extract) extract = g_new(Extract, 1);
	*extract = (Extract){ ptr_array_owning(g_free), g_new(Item, count + 1),
			      .rows = g_new0(GPtrArray, file->digested + 1) };
	ptr_array_each (const Column, column, columns) {
		g_autofree char *cells = digest_read_column(digest, column);
		if (!cells)
			return NULL;
		Item *first = extract->items + extract->count;
		add_items(extract, column, cells);
		g_ptr_array_add(extract->held,
				with_times ? (void *)g_steal_pointer(&cells)
					   : drop_times(first, extract->items + extract->count));
	}
	list_by_row(extract, file->digested);
	return g_steal_pointer(&extract);
}

void extract_free(Extract *extract)
{
	if (!extract)
		return;
	g_ptr_array_unref(extract->held);
	g_free(extract->items);
	g_free(extract->rows);
	g_free(extract->listed);
	g_free(extract);
}

guint extract_count_rows(const Extract *extract, const Digest *digest)
{
	guint count = 0;
	for (guint row = 0; row < digest_file(digest)->digested; row++)
		count += extract->rows[row].len && !digest_has_changed(digest, row);
	return count;
}

const GPtrArray *extract_row(const Extract *extract, int row)
{
	return &extract->rows[row];
}

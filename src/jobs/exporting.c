#include "jobs/exporting.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "formats/records.h"
#include "formats/sheet.h"
#include "notes/measured.h"

static int by_series(const void *a, const void *b)
{
	const Measurement *x = *(Measurement *const *)a, *y = *(Measurement *const *)b;
	int order = strcmp(x->series.name, y->series.name);
	order = order ? order : strcmp(x->series.platform, y->series.platform);
	return order ? order : strcmp(x->time, y->time);
}

bool exporting_csv(Store *store, const char *const *names, LineSink sink, void *data, size_t *count,
		   GError **error)
{
	MeasuredQuery query = { GIT_ARGS("--ignore-missing", "--branches", "--remotes", "--tags",
					 "HEAD", "--"),
				names, .with_times = true };
	g_autoptr(Measured) measured = measured_walk(store, &query, error);
	if (!measured)
		return false;
	g_autoptr(GString) rows = g_string_new("");
	sheet_append_header(rows);
	sink(data, rows->str);
	for (guint node = measured->measurements->len; node--;) {
		GPtrArray *measurements = measured->measurements->pdata[node];
		if (!measurements)
			continue;
		g_ptr_array_sort(measurements, by_series);
		g_string_truncate(rows, 0);
		ptr_array_each (const Measurement, measurement, measurements)
			sheet_append(rows, history_id(measured->history, (int)node), measurement);
		sink(data, rows->str);
		*count += measurements->len;
	}
	return true;
}

typedef struct {
	const char *const *names;
	NotesRef ref;
	GHashTable *regressions; /* the ids of those whose series are selected */
	LineSink sink;
	void *data;
	size_t count;
	ObjectId commit;
	GPtrArray *lines; /* on that commit, each behind its time and a newline, to sort by */
} Selection;

static bool is_selected(const Selection *selection, const cJSON *record)
{
	return series_selected(selection->names, json_get_string(record, "series", "")) ||
	       g_hash_table_contains(selection->regressions,
				     json_get_string(record, "regression", ""));
}

/* Most events name only their regression. */
static bool collect_regression(cJSON **record, void *data)
{
	Selection *selection = data;
	const char *id = json_get_string(*record, "regression", NULL);
	if (id && is_selected(selection, *record))
		g_hash_table_add(selection->regressions, g_strdup(id));
	return true;
}

static void give_lines(Selection *selection)
{
	GPtrArray *lines = selection->lines;
	g_ptr_array_sort(lines, text_compare);
	for (guint i = 0; i < lines->len; i++)
		if (!i || text_compare(&lines->pdata[i - 1], &lines->pdata[i])) {
			selection->sink(selection->data, strchr(lines->pdata[i], '\n') + 1);
			selection->count++;
		}
	g_ptr_array_set_size(lines, 0);
}

static bool collect_line(cJSON **record, void *data)
{
	Selection *selection = data;
	if (!record_is_sound(*record))
		return false;
	if (!is_selected(selection, *record))
		return true;
	const char *commit = json_get_string(*record, "commit", "");
	if (strcmp(commit, selection->commit.hex) != 0)
		give_lines(selection);
	id_set(&selection->commit, commit);
	g_autofree char *time =
		g_strdelimit(g_strdup(json_get_string(*record, "time", "")), "\n", ' ');
	record_export(*record, selection->ref);
	g_autofree char *json = json_print(*record);
	g_autofree char *inert = text_inert_json(json);
	g_ptr_array_add(selection->lines, g_strconcat(time, "\n", inert, "\n", NULL));
	return true;
}

bool exporting_records(Store *store, const char *const *names, LineSink sink, void *data,
		       size_t *count, GError **error)
{
	g_autoptr(GHashTable) regressions = string_table_owning(NULL);
	g_autoptr(GPtrArray) lines = ptr_array_owning(g_free);
	Selection selection = { names, .regressions = regressions, .sink = sink, .data = data,
				.lines = lines };
	if (names && !store_read(store, NOTES_REGRESSIONS, NULL, NULL, collect_regression,
				 &selection, error))
		return false;
	for (; selection.ref < NOTES_REFS; selection.ref++)
		if (!store_read(store, selection.ref, NULL, NULL, collect_line, &selection, error))
			return false;
	give_lines(&selection);
	*count += selection.count;
	return true;
}

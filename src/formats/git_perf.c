/* git-perf's notes: epoch, name, time, value and KEY=VALUE labels, between file separators. */
#include "base/text.h"
#include "formats/reader.h"

#define SEPARATOR "\x1c"

enum { FIELD_EPOCH, FIELD_NAME, FIELD_TIME, FIELD_VALUE, FIELD_LABELS };

typedef struct {
	const char *commit;
	GPtrArray *fields; /* its labels are sorted */
} Row;

static void row_clear(Row *row)
{
	g_ptr_array_unref(row->fields);
}

/* NULL for what git-perf itself passes over. */
static GPtrArray *split_fields(char *line)
{
	g_autoptr(GPtrArray) fields = g_ptr_array_new();
	for (char *field; (field = strsep(&line, SEPARATOR));) {
		if (*field && fields->len >= FIELD_LABELS && !strchr(field, '='))
			return NULL;
		if (*field)
			g_ptr_array_add(fields, field);
	}
	if (fields->len < FIELD_LABELS || isnan(word_number(fields->pdata[FIELD_EPOCH])) ||
	    isnan(word_number(fields->pdata[FIELD_TIME])))
		return NULL;
	qsort(fields->pdata + FIELD_LABELS, fields->len - FIELD_LABELS, sizeof(char *),
	      text_compare);
	return g_steal_pointer(&fields);
}

static const char *label_value(const Row *row, const char *start, const char *fallback)
{
	for (guint i = FIELD_LABELS; i < row->fields->len; i++)
		if (g_str_has_prefix(row->fields->pdata[i], start))
			return (char *)row->fields->pdata[i] + strlen(start);
	return fallback;
}

static char *label_key(const char *label)
{
	return g_strndup(label, strcspn(label, "="));
}

/*
 * The keys that select a series, such as "os": one of their values is found on two commits. The
 * others, such as a CI run's number, would make a series of every point. NULL stands for all keys.
 */
static GHashTable *find_selectors(const GArray *rows)
{
	g_autoptr(GHashTable) first_commit = string_table_new(NULL);
	g_autoptr(GHashTable) selectors = string_table_owning(NULL);
	bool several = false;
	array_each (Row, row, rows) {
		several |= row->commit != array_data(Row, rows)->commit;
		for (guint i = FIELD_LABELS; i < row->fields->len; i++) {
			char *label = row->fields->pdata[i];
			const char *first = g_hash_table_lookup(first_commit, label);
			if (!first)
				g_hash_table_insert(first_commit, label, (char *)row->commit);
			else if (first != row->commit)
				g_hash_table_add(selectors, label_key(label));
		}
	}
	return several ? g_steal_pointer(&selectors) : NULL;
}

static char *variant_of(const Row *row, GHashTable *selectors)
{
	GString *variant = g_string_new("");
	for (guint i = FIELD_LABELS; i < row->fields->len; i++) {
		g_autofree char *key = label_key(row->fields->pdata[i]);
		if (strcmp(key, "unit") != 0 &&
		    (!selectors || g_hash_table_contains(selectors, key)))
			g_string_append_printf(variant, "%s%s", variant->len ? "," : "",
					       (char *)row->fields->pdata[i]);
	}
	return g_string_free(variant, FALSE);
}

static void read_row(Reader *reader, const Row *row, GHashTable *selectors)
{
	char **fields = (char **)row->fields->pdata;
	g_autofree char *variant = variant_of(row, selectors);
	g_autofree char *time = text_time_at(word_number(fields[FIELD_TIME]));
	const char *unit = label_value(row, "unit=", "");
	bool is_test = !strcmp(label_value(row, "type=", ""), "test");
	if (is_test && strcmp(label_value(row, "status=", "passed"), "passed") != 0)
		reader_omit(reader, fields[FIELD_NAME], "a test that did not pass");
	else if (!strcmp(label_value(row, "statistic=", ""), "mad"))
		reader_omit(reader, fields[FIELD_NAME], "a measure of noise");
	else
		reader_add(reader,
			   &(Result){ fields[FIELD_NAME], NULL, variant, unit,
				      direction_of_unit(unit), DIRECTION_GUESSED,
				      .commit = row->commit, .time = time },
			   word_number(fields[FIELD_VALUE]));
}

void read_git_perf(Reader *reader)
{
	g_autoptr(GArray) rows = array_new(Row);
	g_array_set_clear_func(rows, (GDestroyNotify)row_clear);
	reader->report->history = true;
	for (char *line; (line = reader_line(reader));) {
		Row row = { reader_keep(reader, word_take(&line)), split_fields(line) };
		if (row.fields)
			g_array_append_val(rows, row);
		else if (*line)
			reader_omit(reader, row.commit, "a line of its note is damaged");
	}
	reader->line = 0;
	g_autoptr(GHashTable) selectors = find_selectors(rows);
	array_each (Row, row, rows)
		read_row(reader, row, selectors);
}

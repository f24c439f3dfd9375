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

/* NULL for what git-perf itself passes over, and for what is past our limits. */
static GPtrArray *split_fields(char *line)
{
	g_autoptr(GPtrArray) fields = g_ptr_array_new();
	for (char *field; (field = strsep(&line, SEPARATOR));) {
		if (*field && fields->len >= FIELD_LABELS && !strchr(field, '='))
			return NULL;
		if (*field)
			g_ptr_array_add(fields, field);
	}
	if (fields->len < FIELD_LABELS || fields->len > FIELD_LABELS + MOST_LABELS ||
	    strlen(fields->pdata[FIELD_NAME]) > LIMIT_NAME_BYTES ||
	    isnan(word_number(fields->pdata[FIELD_EPOCH])) ||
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

/* What is known of the labels. Most tables are keyed by key_of(). */
typedef struct {
	GHashTable *first;   /* by name: the first label with a key */
	GHashTable *counts;  /* by name and commit: the rows with a key, and under "" all rows */
	GHashTable *varying; /* by name: keys that tell its rows apart */
	GHashTable *commits; /* a whole label to the first commit that has it */
	GHashTable *lasting; /* keys with a value that is found on two commits */
	bool several_commits;
} Labels;

static char *key_of(const char *name, const char *commit, const char *label)
{
	return g_strdup_printf("%s" SEPARATOR "%s" SEPARATOR "%.*s", name, commit,
			       (int)strcspn(label, "="), label);
}

static void *look_up(GHashTable *table, const char *name, const char *commit, const char *label)
{
	g_autofree char *key = key_of(name, commit, label);
	return g_hash_table_lookup(table, key);
}

static void count_row(Labels *labels, const Row *row, const char *label)
{
	char *key = key_of(row->fields->pdata[FIELD_NAME], row->commit, label);
	guint count = GPOINTER_TO_UINT(g_hash_table_lookup(labels->counts, key));
	g_hash_table_insert(labels->counts, key, GUINT_TO_POINTER(count + 1));
}

static void survey_row(Labels *labels, const Row *row)
{
	const char *name = row->fields->pdata[FIELD_NAME];
	count_row(labels, row, "");
	for (guint i = FIELD_LABELS; i < row->fields->len; i++) {
		char *label = row->fields->pdata[i];
		const char *commit = g_hash_table_lookup(labels->commits, label);
		count_row(labels, row, label);
		if (!look_up(labels->first, name, "", label))
			g_hash_table_insert(labels->first, key_of(name, "", label), label);
		if (!commit)
			g_hash_table_insert(labels->commits, label, (char *)row->commit);
		else if (commit != row->commit)
			g_hash_table_add(labels->lasting, key_of("", "", label));
	}
}

/* A label that was only introduced at some point must not cut the history in two. */
static void find_varying(Labels *labels, const Row *row)
{
	const char *name = row->fields->pdata[FIELD_NAME];
	void *all = look_up(labels->counts, name, row->commit, "");
	for (guint i = FIELD_LABELS; i < row->fields->len; i++) {
		const char *label = row->fields->pdata[i];
		if (strcmp(label, look_up(labels->first, name, "", label)) != 0 ||
		    look_up(labels->counts, name, row->commit, label) != all)
			g_hash_table_add(labels->varying, key_of(name, "", label));
	}
}

/* A label that does not last, such as a CI run's number, would make a series of every point. */
static char *variant_of(const Row *row, const Labels *labels)
{
	GString *variant = g_string_new("");
	for (guint i = FIELD_LABELS; i < row->fields->len; i++) {
		const char *label = row->fields->pdata[i];
		if (!g_str_has_prefix(label, "unit=") &&
		    look_up(labels->varying, row->fields->pdata[FIELD_NAME], "", label) &&
		    (!labels->several_commits || look_up(labels->lasting, "", "", label)))
			g_string_append_printf(variant, "%s%s", variant->len ? "," : "", label);
	}
	return g_string_free(variant, FALSE);
}

static void read_row(Reader *reader, const Row *row, const Labels *labels)
{
	char **fields = (char **)row->fields->pdata;
	g_autofree char *variant = variant_of(row, labels);
	g_autofree char *time = text_time_at(word_number(fields[FIELD_TIME]));
	const char *usual = look_up(labels->first, fields[FIELD_NAME], "", "unit");
	const char *unit = label_value(row, "unit=", usual ? usual + strlen("unit=") : "");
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

static void read_rows(Reader *reader, const GArray *rows)
{
	g_autoptr(GHashTable) first = string_table_owning(NULL);
	g_autoptr(GHashTable) counts = string_table_owning(NULL);
	g_autoptr(GHashTable) varying = string_table_owning(NULL);
	g_autoptr(GHashTable) commits = string_table_new(NULL);
	g_autoptr(GHashTable) lasting = string_table_owning(NULL);
	Labels labels = { first, counts, varying, commits, lasting };
	array_each (Row, row, rows) {
		labels.several_commits |= row->commit != array_data(Row, rows)->commit;
		survey_row(&labels, row);
	}
	array_each (Row, row, rows)
		find_varying(&labels, row);
	array_each (Row, row, rows)
		read_row(reader, row, &labels);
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
			reader_omit(reader, row.commit,
				    "a line of its note is damaged or too large");
	}
	reader->line = 0;
	if (!reader->error)
		read_rows(reader, rows);
}

#include "formats/reader.h"
#include "base/text.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* A result with room for one sample, since most have no more. */
typedef struct {
	Result result;
	union {
		double only;
		GArray *all;
	};
} Stored;

static Result *result_new(const Result *like)
{
	Stored *stored = g_new(Stored, 1);
	stored->result = *like;
	stored->result.count = 0;
	return &stored->result;
}

static void result_append(Result *result, double value)
{
	Stored *stored = (Stored *)result;
	if (result->count == 1)
		stored->all = result_samples(result);
	if (result->count++) {
		result->samples = array_data(double, g_array_append_val(stored->all, value));
	} else {
		stored->only = value;
		result->samples = &stored->only;
	}
}

void result_free(Result *result)
{
	if (result->count > 1)
		g_array_unref(((Stored *)result)->all);
	g_free(result);
}

GArray *result_samples(const Result *result)
{
	return g_array_append_vals(array_new(double), result->samples, result->count);
}

void reader_fail(Reader *reader, const char *format, ...)
{
	if (reader->error)
		return;
	va_list args;
	va_start(args, format);
	reader->error = g_error_new_valist(crucible_error_quark(), ERROR_INPUT, format, args);
	va_end(args);
	if (reader->line)
		g_prefix_error(&reader->error, "line %zu: ", reader->line);
}

void reader_replace_text(Reader *reader, char *text)
{
	g_free(reader->buffer);
	reader->buffer = reader->text = text;
	reader->end = text + strlen(text);
	reader->line = 0;
}

char *reader_line(Reader *reader)
{
	char *line = reader->text, *end = strchrnul(line, '\n');
	if (!*line || reader->error)
		return NULL;
	reader->text = *end ? end + 1 : end;
	reader->line++;
	*end = '\0';
	return line;
}

const char *reader_keep(Reader *reader, const char *text)
{
	if (!text)
		return NULL;
	if (strnlen(text, LIMIT_REPORT_TEXT_BYTES + 1) > LIMIT_REPORT_TEXT_BYTES)
		reader_fail(reader, "'%.40s...' is longer than %d bytes; give it a shorter name",
			    text, LIMIT_REPORT_TEXT_BYTES);
	else if (reader->mended && strstr(text, REPLACEMENT_CHARACTER))
		reader_fail(reader, "'%.80s' is not UTF-8; save the file as UTF-8", text);
	return reader->error ? "" : g_string_chunk_insert_const(reader->report->strings, text);
}

/* A long name that many rows share would otherwise make a small file take any amount of memory. */
static bool has_room(Reader *reader, const char *name)
{
	const Report *report = reader->report;
	reader->name_bytes += strnlen(name, LIMIT_REPORT_TEXT_BYTES);
	if (report->results->len + report->omissions->len >= LIMIT_REPORT_RESULTS ||
	    reader->name_bytes > LIMIT_REPORT_BYTES)
		reader_fail(reader,
			    "there are more than %d results, or %zu MiB of names; split the file",
			    LIMIT_REPORT_RESULTS, LIMIT_REPORT_BYTES / MIB);
	return !reader->error;
}

static guint hash_result(const void *key)
{
	const Result *result = key;
	const char *parts[] = { result->name,     result->variant, result->commit,
				result->platform, result->recipe,  result->time };
	guint hash = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		hash = (hash ^ hash >> 15) * 2654435761U + g_direct_hash(parts[i]);
	return hash;
}

static gboolean same_result(const void *a, const void *b)
{
	const Result *x = a, *y = b;
	return x->name == y->name && x->variant == y->variant && x->commit == y->commit &&
	       x->platform == y->platform && x->recipe == y->recipe && x->time == y->time;
}

static Result *result_for(Reader *reader, const Result *like)
{
	Result key = *like;
	const char **strings[] = { &key.name,   &key.benchmark, &key.variant,
				   &key.unit,   &key.commit,    &key.platform,
				   &key.recipe, &key.cpu,       &key.time };
	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
		*strings[i] = reader_keep(reader, *strings[i]);
	if (!reader->index)
		reader->index = g_hash_table_new(hash_result, same_result);
	Result *result = g_hash_table_lookup(reader->index, &key);
	if (result)
		return result;
	g_autoptr(GError) unfit = NULL;
	if (!*key.name)
		reader_fail(reader, "a result has no name; give it one");
	else if (!unit_check(key.unit, &unfit))
		reader_fail(reader, "%s", unfit->message);
	if (!has_room(reader, key.name))
		return NULL;
	key.benchmark = key.benchmark ? key.benchmark : key.name;

	key.line = (unsigned)reader->line;
	result = result_new(&key);
	g_ptr_array_add(reader->report->results, result);
	g_hash_table_add(reader->index, result);
	return result;
}

static void add_sample(Reader *reader, Result *result, Quantity sample)
{
	double value = quantity_in(sample, result->unit);
	if (isnan(value))
		reader_fail(reader,
			    "'%.200s' is given in %s and in %.64s, which cannot be compared; check "
			    "the unit, or use another name",
			    result->name, unit_describe(result->unit), unit_describe(sample.unit));
	else if (fabs(value) > LIMIT_MAGNITUDE)
		reader_fail(reader, "'%.200s' has the value %g; values must lie within ±%g",
			    result->name, value, LIMIT_MAGNITUDE);
	else if (result->count == LIMIT_SAMPLES)
		reader_fail(reader, "'%.200s' has more than %d samples; take fewer", result->name,
			    LIMIT_SAMPLES);
	else
		result_append(result, value);
}

void reader_add(Reader *reader, const Result *like, double value)
{
	Result *result = isfinite(value) && !reader->error ? result_for(reader, like) : NULL;
	if (result)
		add_sample(reader, result, (Quantity){ value, like->unit });
	else
		reader_omit(reader, like->name, REASON_NOT_FINITE);
}

void reader_add_all(Reader *reader, const Result *like, const GArray *values)
{
	Result *result = values->len && !reader->error ? result_for(reader, like) : NULL;
	for (guint i = 0; result && i < values->len && !reader->error; i++)
		add_sample(reader, result, (Quantity){ array_data(double, values)[i], like->unit });
}

void reader_add_metric(Reader *reader, Result like, const char *metric, double value)
{
	if (reader->error)
		return;
	g_autofree char *name = g_strconcat(like.name, ":", metric, NULL);
	like.benchmark = like.benchmark ? like.benchmark : like.name;
	like.name = name;
	reader_add(reader, &like, value);
}

bool reader_has(Reader *reader, const char *name)
{
	return reader->index &&
	       g_hash_table_contains(reader->index, &(Result){ reader_keep(reader, name) });
}

void reader_omit(Reader *reader, const char *name, const char *reason)
{
	if (has_room(reader, name))
		g_array_append_val(reader->report->omissions,
				   ((Omission){ reader_keep(reader, name), reason }));
}

void reader_finish(Reader *reader)
{
	g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
	g_clear_pointer(&reader->index, g_hash_table_unref);
	reader->line = 0;
	ptr_array_each (Result, result, reader->report->results) {
		const Result *other = g_hash_table_lookup(first, result->name);
		if (!other)
			g_hash_table_insert(first, (char *)result->name, result);
		else if (other->variant != result->variant)
			g_hash_table_add(shared, (char *)result->name);
	}
	ptr_array_each (Result, result, reader->report->results) {
		if (!result->variant || !*result->variant ||
		    !g_hash_table_contains(shared, result->name))
			continue;
		g_autofree char *name = g_strdup_printf("%s (%s)", result->name, result->variant);
		result->name = reader_keep(reader, name);
	}
}

Direction direction_of_unit(const char *unit)
{
	return unit_is_rate(unit) ? BETTER_HIGHER : BETTER_LOWER;
}

double word_number(const char *word)
{
	char *end = NULL;
	double value = word ? g_ascii_strtod(word, &end) : NAN;
	return word && end != word && !*end ? value : NAN;
}

char *word_take(char **text)
{
	char *word = *text + strspn(*text, " \t"), *end = word + strcspn(word, " \t");
	*text = *end ? end + 1 : end;
	*end = '\0';
	return *word ? word : NULL;
}

static bool word_fits(char kind, const char *word)
{
	static const char *const units[] = { "ns", "us", "ms", "s", "m", NULL };
	return kind == 'n' ? word_number(word) >= 0 : g_strv_contains(units, word);
}

bool words_find(char *line, const char *pattern, Quantity *found)
{
	g_autofree char *copy = g_strdup(line);
	g_autoptr(GPtrArray) list = g_ptr_array_new();
	for (char *rest = copy, *word; (word = word_take(&rest));)
		g_ptr_array_add(list, word);
	size_t count = strlen(pattern), unit = strcspn(pattern, "u");
	for (size_t start = 0; start + count <= list->len; start++) {
		char **words = (char **)list->pdata + start;
		size_t fitting = 0;
		while (fitting < count && word_fits(pattern[fitting], words[fitting]))
			fitting++;
		if (fitting < count)
			continue;
		*found = (Quantity){ word_number(words[unit - 1]),
				     text_intern_string(strcmp(words[unit], "m") ? words[unit]
										 : "min") };
		line[words[0] - copy] = '\0';
		g_strstrip(line);
		return true;
	}
	return false;
}

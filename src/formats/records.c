#include "formats/records.h"

#include "base/text.h"
#include "formats/reader.h"
#include "git/objects.h"
#include "notes/regression.h"

#define REF_MEMBER "notes"

static const char *const ref_words[] = { "measurements", "regressions", NULL };

static bool measurement_is_sound(const cJSON *record)
{
	Series series;
	g_autoptr(GArray) samples = json_get_numbers(record, "samples");
	if (!samples || !samples->len || !series_get(record, &series))
		return false;
	array_each (double, sample, samples)
		if (fabs(*sample) > LIMIT_MAGNITUDE)
			return false;
	return text_index(aggregate_names, json_get_string(record, "aggregate", "median")) >= 0;
}

bool record_is_sound(const cJSON *record)
{
	const char *kind = json_get_string(record, "kind", "");
	if (json_get_number(record, "v", 0) != NOTES_FORMAT || !*kind ||
	    !*json_get_string(record, "id", "") ||
	    !id_is_valid(json_get_string(record, "commit", NULL)))
		return false;
	if (strcmp(kind, "detected") != 0)
		return strcmp(kind, "measurement") != 0 || measurement_is_sound(record);
	Regression *regression = regression_parse(record);
	bool sound = regression != NULL;
	g_clear_pointer(&regression, regression_free);
	return sound;
}

void record_export(cJSON *record, NotesRef ref)
{
	json_keep_exact(record);
	cJSON_DeleteItemFromObjectCaseSensitive(record, REF_MEMBER);
	json_put_string(record, REF_MEMBER, ref_words[ref]);
}

static int find_ref(const cJSON *exported)
{
	return text_index(ref_words, json_get_string(exported, REF_MEMBER, NULL));
}

cJSON *record_import(const Carried *carried)
{
	cJSON *record = json_parse(carried->line, strlen(carried->line));
	cJSON_DeleteItemFromObjectCaseSensitive(record, REF_MEMBER);
	json_keep_exact(record);
	return record;
}

static void carry(Report *report, const char *line, const cJSON *record)
{
	GStringChunk *strings = report->strings;
	Carried carried = {
		line, g_string_chunk_insert_const(strings, json_get_string(record, "commit", "")),
		g_string_chunk_insert(strings, json_get_string(record, "id", "")),
		(NotesRef)find_ref(record)
	};
	carried.is_measurement = carried.ref == NOTES_MEASUREMENTS &&
				 !strcmp(json_get_string(record, "kind", ""), "measurement");
	g_array_append_val(report->records, carried);
}

void read_jsonl(Reader *reader)
{
	const GArray *records = reader->report->records;
	reader->report->text = g_steal_pointer(&reader->buffer);
	if (reader->mended)
		reader_fail(reader, "it is not UTF-8; save the file as UTF-8");
	for (char *line; (line = reader_line(reader));) {
		size_t length = strlen(g_strstrip(line));
		if (!length)
			continue;
		g_autoptr(cJSON) record =
			length <= LIMIT_NOTE_LINE_BYTES ? json_parse(line, length) : NULL;
		if (json_get_number(record, "v", 0) > NOTES_FORMAT)
			reader_fail(
				reader,
				"this record is from a newer git crucible; upgrade to import it");
		else if (find_ref(record) < 0 || !record_is_sound(record))
			reader_fail(reader,
				    "this is not a whole record of at most %zu MiB; write the file "
				    "with "
				    "'git crucible export --format jsonl'",
				    LIMIT_NOTE_LINE_BYTES / MIB);
		else if (records->len == LIMIT_REPORT_RESULTS)
			reader_fail(reader, "there are more than %d records; split the file",
				    LIMIT_REPORT_RESULTS);
		else
			carry(reader->report, line, record);
	}
}

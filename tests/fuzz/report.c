/* A libFuzzer target for the reader that $FUZZ_FORMAT names. It checks what report.h promises. */
#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "formats/records.h"
#include "formats/report.h"
#include "fuzz.h"

static void check_result(const Result *result)
{
	g_autofree char *name = report_series_name("fuzz", result);
	g_assert_true(*result->name && result->benchmark);
	g_assert_true(text_is_plain(name, LIMIT_NAME_BYTES));
	g_assert_true(unit_check(result->unit, NULL));
	g_assert_true(result->count >= 1 && result->count <= LIMIT_SAMPLES);
	for (unsigned i = 0; i < result->count; i++)
		g_assert_true(fabs(result->samples[i]) <= LIMIT_MAGNITUDE);
}

static void check_record(const Carried *carried)
{
	g_autoptr(cJSON) record = record_import(carried);
	record_export(record, carried->ref);
	g_autofree char *json = json_print(record);
	g_autofree char *line = text_inert_json(json);
	g_autoptr(cJSON) again = json_parse(line, strlen(line));
	g_assert_true(text_is_plain(line, G_MAXSIZE) && record_is_sound(again));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	Format format;
	g_assert_true(format_find(g_getenv("FUZZ_FORMAT"), &format, NULL));
	g_autoptr(GError) error = NULL;
	g_autoptr(Report) report = report_read(format, (const char *)bytes, length, &error);
	g_assert_true(report ? !error : error_is(error, ERROR_INPUT));
	if (!report)
		return 0;
	ptr_array_each (const Result, result, report->results)
		check_result(result);
	array_each (Carried, record, report->records)
		check_record(record);
	g_ptr_array_unref(omissions_describe(report->omissions));
	return 0;
}

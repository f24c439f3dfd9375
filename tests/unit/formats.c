/* The readers, where a property says more than an example. Examples are in tests/cli/formats.bats.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/containers.h"
#include "base/text.h"
#include "formats/report.h"
#include "formats/sheet.h"

static Report *read_text(Format format, const char *text)
{
	return report_read(format, text, strlen(text), NULL);
}

static const Result *only_result(const Report *report)
{
	assert_non_null(report);
	assert_int_equal(report->results->len, 1);
	return report->results->pdata[0];
}

static void assert_refused(Format format, const GString *text, const char *cause)
{
	g_autoptr(GError) error = NULL;
	assert_null(report_read(format, text->str, text->len, &error));
	assert_non_null(strstr(error->message, cause));
}

static void rates_convert_by_their_period(void **state G_GNUC_UNUSED)
{
	assert_true(quantity_in((Quantity){ 2, "ops/ms" }, "ops/s") == 2000);
	assert_true(quantity_in((Quantity){ 120, "MB/min" }, "kB/s") == 2000);
	assert_true(quantity_in((Quantity){ 500, "ps" }, "ns") == 0.5);
	assert_false(unit_converts("ops/s", "req/s"));
	assert_false(unit_converts("ops/s", "ops"));
	assert_false(unit_converts("ns/op", "ns/iter"));
	assert_true(unit_is_rate("ops/us") && unit_is_rate("a/b/sec") && !unit_is_rate("ns/op"));
}

static void spaces_never_group_digits(void **state G_GNUC_UNUSED)
{
	Quantity quantity;
	assert_false(quantity_parse("1\u00a0234", &quantity, NULL));
	assert_false(quantity_parse("1\u202f234", &quantity, NULL));
	assert_true(quantity_parse("12\u00a0ms", &quantity, NULL));
	assert_string_equal(quantity.unit, "ms");
}

static void any_name_survives_a_sheet_and_is_no_formula(void **state G_GNUC_UNUSED)
{
	static const char alphabet[] = "=+-@'\";, a";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GRegex) formula = g_regex_new("(^[^,]*,|;)[\" ]*[-=+@]", 0, 0, NULL);
	g_autoptr(GArray) samples = array_new(double);
	g_array_append_val(samples, (double){ 0.1 + 0.2 });
	for (int round = 0; round < 5000; round++) {
		char name[] = "......z";
		for (int i = 0; i < 6; i++)
			name[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
		g_autoptr(GString) sheet = g_string_new("");
		sheet_append_header(sheet);
		size_t header = sheet->len;
		sheet_append(sheet, "HEAD",
			     &(Measurement){ { g_strchug(name), "p", "", "ms" },
					     "",
					     .samples = samples,
					     .value = 0.1 + 0.2,
					     .time = "" });
		assert_false(g_regex_match(formula, sheet->str + header, 0, NULL));
		g_autoptr(Report) report = read_text(FORMAT_CSV, sheet->str);
		assert_string_equal(only_result(report)->name, name);
		assert_true(only_result(report)->samples[0] == 0.1 + 0.2);
	}
}

static void a_document_cut_anywhere_is_refused(void **state G_GNUC_UNUSED)
{
	static const struct {
		Format format;
		const char *text;
	} cases[] = {
		{ FORMAT_GOOGLE_BENCHMARK,
		  "{\"benchmarks\":[{\"name\":\"a\",\"real_time\":1,\"time_unit\":\"s\"},"
		  "{\"name\":\"b\",\"real_time\":2,\"time_unit\":\"s\"}]}" },
		{ FORMAT_HYPERFINE, "{\"results\":[{\"command\":\"a\",\"times\":[1]},"
				    "{\"command\":\"b\",\"times\":[2]}]}" },
		{ FORMAT_ACTION, "[{\"name\":\"a\",\"value\":1},\n{\"name\":\"b\",\"value\":2}]" },
		{ FORMAT_JUNIT, "<testsuite><testcase name='a' time='1'/>"
				"<testcase name='b' time='2'/></testsuite>" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Report) whole = read_text(cases[i].format, cases[i].text);
		assert_int_equal(whole->results->len, 2);
		for (size_t length = 0; length < strlen(cases[i].text); length++)
			assert_null(report_read(cases[i].format, cases[i].text, length, NULL));
	}
}

static void results_name_their_benchmark_for_a_filter(void **state G_GNUC_UNUSED)
{
	g_autoptr(Report) go = read_text(FORMAT_GO, "pkg: a/b\nBenchmarkC/d-8 1 2 B/op\n");
	assert_string_equal(only_result(go)->name, "a/b.BenchmarkC/d-8:B/op");
	assert_string_equal(only_result(go)->benchmark, "BenchmarkC/d");
}

static void long_names_are_shortened_and_stay_apart(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) name = g_string_new("");
	while (name->len < 2 * LIMIT_NAME_BYTES)
		g_string_append(name, "é");
	g_autofree char *one = report_series_name("ab", &(Result){ name->str });
	g_autofree char *other =
		report_series_name("ab", &(Result){ g_string_append_c(name, 'x')->str });
	assert_true(text_is_plain(one, LIMIT_NAME_BYTES));
	assert_string_not_equal(one, other);
}

static GString *repeated(const char *head, const char *part, size_t count)
{
	GString *text = g_string_new(head);
	while (count--)
		g_string_append(text, part);
	return text;
}

static void input_past_a_limit_is_refused(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) samples = repeated("series,value\n", "a/b,1\n", LIMIT_SAMPLES);
	g_autoptr(Report) most = read_text(FORMAT_CSV, samples->str);
	assert_int_equal(only_result(most)->count, LIMIT_SAMPLES);
	assert_refused(FORMAT_CSV, g_string_append(samples, "a/b,1\n"), "100000 samples");
	g_autoptr(GString) columns = repeated("series,value\n", "1,", LIMIT_REPORT_COLUMNS + 1);
	assert_refused(FORMAT_CSV, columns, "1000 columns");
	g_autoptr(GString) depth = repeated("<testsuite>", "<a>", LIMIT_REPORT_XML_DEPTH);
	assert_refused(FORMAT_JUNIT, depth, "1000 deep");
	g_autoptr(GString) name = repeated("Benchmark", "A", LIMIT_REPORT_TEXT_BYTES);
	assert_refused(FORMAT_GO, name, "16384 bytes");
	g_autoptr(GString) values = repeated("[", ",", LIMIT_REPORT_JSON_VALUES);
	assert_refused(FORMAT_JMH, values, "JSON values");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rates_convert_by_their_period),
		cmocka_unit_test(spaces_never_group_digits),
		cmocka_unit_test(any_name_survives_a_sheet_and_is_no_formula),
		cmocka_unit_test(a_document_cut_anywhere_is_refused),
		cmocka_unit_test(results_name_their_benchmark_for_a_filter),
		cmocka_unit_test(long_names_are_shortened_and_stay_apart),
		cmocka_unit_test(input_past_a_limit_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

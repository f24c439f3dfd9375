/* Numbers in and out: units and JSON. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/json.h"
#include "base/units.h"

static void doubles_survive_json(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int i = 0; i < 20000; i++) {
		union {
			guint32 halves[2];
			double value;
		} in = { { g_rand_int(random), g_rand_int(random) } }, out;
		if (!isfinite(in.value))
			continue;
		g_autoptr(cJSON) number = json_number(in.value);
		g_autofree char *text = json_print(number);
		g_autoptr(cJSON) parsed = json_parse(text, strlen(text));
		out.value = cJSON_GetNumberValue(parsed);
		assert_memory_equal(in.halves, out.halves, sizeof in.halves);
	}
}

static void json_with_trailing_text_is_refused(void **state G_GNUC_UNUSED)
{
	assert_null(json_parse("{}{}", 4));
}

static void units_scale_for_display(void **state G_GNUC_UNUSED)
{
	static const struct {
		double value;
		const char *unit, *shown;
	} cases[] = {
		{ 65536, "B", "64 KiB" },   { 0.0012, "s", "1.2 ms" },      { 90, "s", "90 s" },
		{ 600, "s", "10 min" },     { 2500, "ns/op", "2.5 µs/op" }, { -0.0, "ms", "0 ms" },
		{ 1234567, "", "1234567" }, { 3, "Mb/s", "3 Mb/s" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *shown = unit_format(cases[i].value, cases[i].unit);
		assert_string_equal(shown, cases[i].shown);
	}
}

static void units_convert_within_their_kind(void **state G_GNUC_UNUSED)
{
	double value;
	assert_true(quantity_parse_in("4 kib", "B", &value, NULL) && value == 4096);
	assert_true(quantity_parse_in("4kB", "bytes", &value, NULL) && value == 4000);
	assert_true(quantity_parse_in("2m", "s", &value, NULL) && value == 120);
	assert_false(unit_converts("ms", "B"));
	assert_false(unit_converts("ms/op", "ms"));
	assert_false(unit_converts("Mb/s", "MB/s"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(doubles_survive_json),
		cmocka_unit_test(json_with_trailing_text_is_refused),
		cmocka_unit_test(units_scale_for_display),
		cmocka_unit_test(units_convert_within_their_kind),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

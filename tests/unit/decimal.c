#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <math.h>

#include "base/decimal.h"
#include "base/json.h"
#include "base/units.h"

static void check_with_neighbours(double value)
{
	const double near[] = { value, -value, nextafter(value, 0), nextafter(value, INFINITY) };
	char fast[G_ASCII_DTOSTR_BUF_SIZE], plain[G_ASCII_DTOSTR_BUF_SIZE];
	for (size_t i = 0; i < G_N_ELEMENTS(near); i++)
		assert_string_equal(decimal_spell(fast, near[i]), number_spell(plain, near[i]));
}

static void numbers_are_spelled_as_by_printf(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	check_with_neighbours(0);
	for (int power = -70; power <= 70; power++) {
		check_with_neighbours(pow(2, power));
		check_with_neighbours(pow(10, power));
	}
	for (int i = 0; i < 20000; i++) {
		double whole = g_rand_int(random);
		check_with_neighbours(pow(10, g_rand_double_range(random, -6, 17)));
		check_with_neighbours(whole / pow(10, g_rand_int_range(random, 0, 14)));
		/* These end in a 5, and so tie when they are rounded. */
		check_with_neighbours(ldexp(whole, -g_rand_int_range(random, 1, 24)));
		check_with_neighbours(1e14 + whole / 16);
	}
}

static void strings_are_written_as_by_cjson(void **state G_GNUC_UNUSED)
{
	for (int byte = 0; byte < 256; byte++) {
		const char text[] = { 'a', (char)byte, 'b', '\0' };
		g_autoptr(GString) fast = g_string_new("");
		g_autoptr(GString) plain = g_string_new("");
		json_write_string(fast, text);
		json_write(plain, json_string(text));
		assert_string_equal(fast->str, plain->str);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_spelled_as_by_printf),
		cmocka_unit_test(strings_are_written_as_by_cjson),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

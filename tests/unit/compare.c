#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "../bench/simulate/random.h"
#include "hunt/compare.h"

#define MOST_PAIRS 2000
#define TRIES 200
#define CONFIDENCE 0.97

typedef struct {
	double level, change, noise, spikes, drift, grain;
	Criterion criterion;
	int series;
} Setting;

typedef struct {
	int verdicts[CHANGE_BETTER + 1];
	int pairs, covered;
} Tally;

static const Criterion five_percent = { BETTER_LOWER, true, 0.05, NAN };
static const Criterion any_change = { BETTER_LOWER, true, 0, NAN };

static double run(GRand *random, const Setting *setting, double value)
{
	value += setting->noise * random_normal(random);
	if (g_rand_double(random) < setting->spikes)
		value += g_rand_double_range(random, 10, 50);
	return setting->grain > 0 ? setting->grain * round(value / setting->grain) : value;
}

static Tally compare_often(Setting setting)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autofree double *base = g_new(double, MOST_PAIRS), *head = g_new(double, MOST_PAIRS);
	Tally tally = { 0 };
	for (int try = 0; try < TRIES; try++) {
		Comparison result = { CHANGE_UNSURE };
		double level = setting.level;
		for (int i = 0; i < MOST_PAIRS && result.verdict == CHANGE_UNSURE;
		     i++, tally.pairs++) {
			level += setting.drift * random_normal(random);
			base[i] = run(random, &setting, level);
			head[i] = run(random, &setting, level + setting.change);
			result = compare_pairs(base, head, i + 1, &setting.criterion, false,
					       CONFIDENCE, MAX(setting.series, 1));
		}
		tally.verdicts[result.verdict]++;
		tally.covered += result.low <= setting.change && setting.change <= result.high;
	}
	tally.pairs /= TRIES;
	assert_int_equal(tally.verdicts[CHANGE_UNSURE], 0);
	return tally;
}

static void exact_values_take_one_pair(void **state G_GNUC_UNUSED)
{
	const double base = 100, heads[] = { 104, 105, 95 };
	for (int i = 0; i < 3; i++)
		assert_int_equal(
			compare_pairs(&base, &heads[i], 1, &five_percent, true, CONFIDENCE, 1)
				.verdict,
			CHANGE_SAME + i);
	assert_int_equal(compare_pairs(NULL, NULL, 0, &five_percent, true, CONFIDENCE, 1).verdict,
			 CHANGE_UNSURE);
}

static void identical_repeats_decide_quickly(void **state G_GNUC_UNUSED)
{
	Tally worse = compare_often((Setting){ 0, 10, .criterion = five_percent });
	assert_int_equal(worse.verdicts[CHANGE_WORSE], TRIES);
	assert_in_range(worse.pairs, 3, 5);
	Tally same = compare_often((Setting){ 0, 0, .criterion = any_change });
	assert_int_equal(same.verdicts[CHANGE_SAME], TRIES);
	assert_in_range(same.pairs, 3, 5);
}

static void a_change_is_seen_through_spikes_and_drift(void **state G_GNUC_UNUSED)
{
	Setting setting = { 100, 10, 2, .spikes = 0.1, .drift = 1, .criterion = five_percent };
	Tally tally = compare_often(setting);
	assert_in_range(tally.verdicts[CHANGE_WORSE], 0.98 * TRIES, TRIES);
	assert_in_range(tally.covered, CONFIDENCE * TRIES, TRIES);
	assert_in_range(tally.pairs, 5, 16);
	setting.criterion.better = BETTER_HIGHER;
	assert_in_range(compare_often(setting).verdicts[CHANGE_BETTER], 0.98 * TRIES, TRIES);
}

static void repeated_looks_raise_few_false_alarms(void **state G_GNUC_UNUSED)
{
	const Setting settings[] = {
		{ 100, 0, 2, .criterion = any_change },
		{ -100, 0, 2, .spikes = 0.1, .criterion = five_percent },
		{ 104, 0, 2, .grain = 10, .criterion = five_percent },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
		Tally tally = compare_often(settings[i]);
		assert_in_range(tally.verdicts[CHANGE_SAME], 0.96 * TRIES, TRIES);
		assert_in_range(tally.pairs, 5, 250);
	}
}

static void many_series_are_judged_more_strictly(void **state G_GNUC_UNUSED)
{
	Setting setting = { 100, 0, 5, .criterion = five_percent };
	int alone = compare_often(setting).pairs;
	setting.series = 100;
	Tally tally = compare_often(setting);
	assert_int_equal(tally.verdicts[CHANGE_SAME], TRIES);
	assert_true(tally.pairs > alone);
}

static void the_threshold_and_the_limit_hold(void **state G_GNUC_UNUSED)
{
	Setting setting = { 100, 3, 1, .criterion = five_percent };
	assert_in_range(compare_often(setting).verdicts[CHANGE_SAME], 0.98 * TRIES, TRIES);
	setting.criterion.limit = 101.5;
	assert_in_range(compare_often(setting).verdicts[CHANGE_WORSE], 0.98 * TRIES, TRIES);
	assert_in_range(compare_often((Setting){ 100, 5, 2, .criterion = five_percent }).pairs, 5,
			100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(exact_values_take_one_pair),
		cmocka_unit_test(identical_repeats_decide_quickly),
		cmocka_unit_test(a_change_is_seen_through_spikes_and_drift),
		cmocka_unit_test(repeated_looks_raise_few_false_alarms),
		cmocka_unit_test(many_series_are_judged_more_strictly),
		cmocka_unit_test(the_threshold_and_the_limit_hold),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "../bench/simulate/random.h"
#include "base/containers.h"
#include "detect/detect.h"

#define COUNT 120
#define STEP_AT 70
#define TRIES 100

static const Criterion five_percent = { BETTER_LOWER, true, 0.05, NAN };

static void fill(Observation readings[COUNT], GRand *random, double noise, double step)
{
	for (int i = 0; i < COUNT; i++)
		readings[i] = (Observation){ 100 * exp(noise * random_normal(random)) *
					     (i >= STEP_AT ? 1 + step : 1) };
}

/* How many movements of a kind there are. `last` may be NULL. */
static int count_of(const Course *course, Detection detection, Movement *last)
{
	g_autoptr(GArray) movements = detect(course);
	int count = 0;
	array_each (Movement, movement, movements) {
		count += movement->detection == detection;
		if (last && movement->detection == detection)
			*last = *movement;
	}
	return count;
}

static void noise_and_outliers_seldom_raise(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	Observation readings[COUNT];
	int alarms = 0;
	for (int try = 0; try < TRIES; try++) {
		fill(readings, random, 0.001 * try, 0);
		readings[g_rand_int_range(random, 1, COUNT / 2)].value *= 3;
		readings[g_rand_int_range(random, COUNT / 2, COUNT - 1)].value /= 3;
		alarms += count_of(&(Course){ five_percent, readings, COUNT }, DETECT_REGRESSION,
				   NULL);
	}
	assert_in_range(alarms, 0, 2);
}

static void the_suspect_range_holds_a_blurred_step(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	Observation readings[COUNT];
	int held = 0, width = 0;
	for (int try = 0; try < TRIES; try++) {
		Movement found = { 0 };
		fill(readings, random, 0.05, 0.1);
		count_of(&(Course){ five_percent, readings, COUNT }, DETECT_REGRESSION, &found);
		held += found.after < STEP_AT && STEP_AT <= found.until;
		width += found.until - found.after;
	}
	assert_in_range(held, 0.95 * TRIES, TRIES);
	assert_in_range(width, 2 * TRIES, 12 * TRIES);
}

static void a_step_is_raised_once_as_values_arrive(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	Observation readings[COUNT];
	int once = 0;
	for (int try = 0; try < TRIES / 2; try++) {
		int raised = 0;
		fill(readings, random, 0.05, 0.12);
		for (int count = STEP_AT; count <= COUNT; count++) {
			Movement found;
			if (!count_of(&(Course){ five_percent, readings, count }, DETECT_REGRESSION,
				      &found) ||
			    found.recorded >= 0)
				continue;
			raised++;
			for (int i = found.after + 1; i <= found.until; i++)
				readings[i].recorded = true;
		}
		once += raised == 1;
	}
	assert_in_range(once, TRIES / 2 - 1, TRIES / 2);
}

static void direction_and_scale_change_nothing_else(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(4);
	Observation readings[COUNT];
	fill(readings, random, 0.03, 0.3);
	Course course = { five_percent, readings, COUNT };
	course.criterion.better = BETTER_HIGHER;
	assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 0);
	assert_int_equal(count_of(&course, DETECT_IMPROVEMENT, NULL), 1);
	for (int i = 0; i < COUNT; i++)
		readings[i].value *= -1e90;
	Movement found = { 0 };
	assert_int_equal(count_of(&course, DETECT_REGRESSION, &found), 1);
	assert_int_equal(found.detected, STEP_AT);
}

static void a_noisy_slope_is_creep(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(5);
	Observation readings[COUNT];
	int found = 0;
	for (int try = 0; try < TRIES; try++) {
		Movement last = { 0 };
		fill(readings, random, 0.01, 0);
		for (int i = 0; i < COUNT; i++)
			readings[i].value *= 1 + 0.09 * i / COUNT;
		int count = count_of(&(Course){ five_percent, readings, COUNT }, DETECT_REGRESSION,
				     &last);
		found += count == 1 && last.ground == GROUND_CREEP;
	}
	assert_in_range(found, 0.9 * TRIES, TRIES);
}

static void values_that_take_turns_are_noise(void **state G_GNUC_UNUSED)
{
	Observation readings[3 * COUNT];
	Course course = { five_percent, readings, G_N_ELEMENTS(readings) };
	for (int period = 2; period <= 5; period++) {
		for (int i = 0; i < course.count; i++)
			readings[i] = (Observation){ i % period ? 100 : 120 };
		assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 0);
	}
}

static void samples_that_vary_are_noise_too(void **state G_GNUC_UNUSED)
{
	Observation readings[] = { { 100, 4 }, { 110, 4 } };
	Course course = { five_percent, readings, 2 };
	assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 0);
	readings[1].value = 200;
	assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 1);
}

static void a_size_that_jitters_is_not_exact(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(6);
	Observation readings[COUNT];
	fill(readings, random, 0.05, 0);
	Course course = { five_percent, readings, COUNT, NOISE_UNLIKELY };
	assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 0);
	for (int i = 1; i < COUNT; i++)
		readings[i].value = readings[i - 1].value * exp(0.06 * random_normal(random));
	readings[COUNT - 1].value = 1.06 * readings[COUNT - 2].value;
	assert_int_equal(detect_at(&course, COUNT - 1).ground, GROUND_EXACT);
}

/* Judges the course as each value from the second on arrives, and records what that raises. */
static int raised_on_arrival(Observation *readings, int count)
{
	int raised = 0;
	for (int end = 2; end <= count; end++) {
		g_autoptr(GArray) movements = detect(&(Course){ five_percent, readings, end });
		array_each (Movement, found, movements) {
			if (found->detection != DETECT_REGRESSION || found->recorded >= 0 ||
			    found->continues >= 0)
				continue;
			raised++;
			for (int i = found->after + 1; i <= found->until; i++)
				readings[i].recorded = true;
		}
	}
	return raised;
}

static void a_long_creep_is_one_regression(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(10);
	Observation readings[COUNT];
	int whole = 0, arriving = 0, tries = TRIES / 5;
	for (int try = 0; try < tries; try++) {
		Movement found = { 0 };
		fill(readings, random, 0.001 * try, 0);
		for (int i = 0; i < COUNT; i++)
			readings[i].value *= exp(0.4 * i / COUNT);
		whole += count_of(&(Course){ five_percent, readings, COUNT }, DETECT_REGRESSION,
				  &found) == 1 &&
			 found.ground == GROUND_CREEP && found.to > 1.2 * found.from;
		arriving += raised_on_arrival(readings, COUNT) == 1;
	}
	assert_in_range(whole, 0.8 * tries, tries);
	assert_in_range(arriving, 0.7 * tries, tries);
}

static void a_pause_or_a_step_ends_a_creep(void **state G_GNUC_UNUSED)
{
	Observation readings[COUNT] = { { 1000 } };
	Course course = { five_percent, readings, COUNT, NOISE_NONE };
	for (int i = 1; i < COUNT; i++)
		readings[i].value = readings[i - 1].value + (i < 11 || i > COUNT - 11 ? 20 : 0);
	assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 2);
	for (int i = 1; i < COUNT; i++)
		readings[i].value = readings[i - 1].value * (i == STEP_AT ? 1.1 : 1.01);
	assert_int_equal(count_of(&course, DETECT_REGRESSION, NULL), 3);
	assert_int_equal(raised_on_arrival(readings, COUNT), 3);
}

static void odd_courses_give_sound_movements(void **state G_GNUC_UNUSED)
{
	static const double values[] = { 1, 1.1, 2, 5e-324, 1e100, 0, -1, -1e100 };
	static const char *const machines[] = { NULL, "a", "b", "c" };
	g_autoptr(GRand) random = g_rand_new_with_seed(7);
	Observation readings[COUNT];
	for (int try = 0; try < 20 * TRIES; try++) {
		Course course = { { try % 2, try % 3 > 0, try % 5 ? 0.05 : 0, try % 7 ? NAN : 1.5 },
				  readings,
				  g_rand_int_range(random, 0, COUNT),
				  try % 11 % 3 };
		int kinds = g_rand_int_range(random, 1, G_N_ELEMENTS(values) + 1);
		for (int i = 0; i < course.count; i++)
			readings[i] = (Observation){
				values[g_rand_int_range(random, 0, kinds)], 0,
				machines[try % 13 < 3 ? g_rand_int_range(random, 0, 4) : 0]
			};
		g_autoptr(GArray) movements = detect(&course);
		array_each (Movement, found, movements) {
			assert_in_range(found->baseline, found->after, found->detected - 1);
			assert_in_range(found->until, found->detected, course.count - 1);
			assert_true(isfinite(found->from) && isfinite(found->to));
			double worsening =
				criterion_worsening(&course.criterion, found->from, found->to);
			assert_true(found->detection == DETECT_IMPROVEMENT ? worsening < 0
									   : worsening > 0);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(noise_and_outliers_seldom_raise),
		cmocka_unit_test(the_suspect_range_holds_a_blurred_step),
		cmocka_unit_test(a_step_is_raised_once_as_values_arrive),
		cmocka_unit_test(direction_and_scale_change_nothing_else),
		cmocka_unit_test(a_noisy_slope_is_creep),
		cmocka_unit_test(values_that_take_turns_are_noise),
		cmocka_unit_test(samples_that_vary_are_noise_too),
		cmocka_unit_test(a_size_that_jitters_is_not_exact),
		cmocka_unit_test(a_long_creep_is_one_regression),
		cmocka_unit_test(a_pause_or_a_step_ends_a_creep),
		cmocka_unit_test(odd_courses_give_sound_movements),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

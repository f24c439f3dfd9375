/* The statistics of matches: Elo, the SPRT, and ratings. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/containers.h"
#include "base/json.h"
#include "stats/matrix.h"
#include "stats/network.h"
#include "stats/sprt.h"

#define VECTORS "../shared/data/sprt-vectors.json"

static void assert_agrees(const cJSON *vector, double ours, const char *source, const char *key,
			  const char *tolerance)
{
	double allowed = json_get_number(json_get(vector, "tolerance"), tolerance, INFINITY);
	double theirs = json_get_number(json_get(vector, source), key, NAN);
	if (!isfinite(ours) || fabs(ours - theirs) > allowed)
		fail_msg("%s: %s is %g, not %g", json_get_string(vector, "name", ""), key, ours,
			 theirs);
}

static void check_vector(const cJSON *vector)
{
	g_autoptr(GArray) counts = json_get_numbers(vector, "counts");
	Score score = { 0 };
	memcpy(score.pairs, counts->data, sizeof score.pairs);
	Sprt sprt = { json_get_number(vector, "elo0", NAN), json_get_number(vector, "elo1", NAN),
		      0.05, 0.05, !strcmp(json_get_string(vector, "model", ""), "normalized") };
	Elo elo = score_elo(&score);
	assert_agrees(vector, sprt_ratio(&sprt, &score), "fishtest", "llr", "llr_vs_fishtest");
	assert_agrees(vector, elo.value, "fishtest", "elo", "elo");
	assert_agrees(vector, elo.margin, "fishtest", "elo_err95", "elo");
	assert_agrees(vector, elo.normalized, "fastchess", "nelo", "nelo");
	assert_agrees(vector, elo.normalized_margin, "fastchess", "nelo_err95", "nelo");
	assert_agrees(vector, 100 * elo.superiority, "fastchess", "los_percent", "los_percent");
}

static void figures_agree_with_fishtest_and_fastchess(void **state G_GNUC_UNUSED)
{
	g_autofree char *text = NULL;
	if (!g_file_get_contents(VECTORS, &text, NULL, NULL))
		skip();
	g_autoptr(cJSON) document = json_parse(text, strlen(text));
	const cJSON *vectors = json_get(document, "cases"), *vector;
	int checked = 0;
	cJSON_ArrayForEach (vector, vectors) {
		if (strcmp(json_get_string(vector, "kind", ""), "pentanomial") != 0)
			continue;
		check_vector(vector);
		checked++;
	}
	assert_true(checked >= 20);
}

static void every_score_gives_finite_and_mirrored_figures(void **state G_GNUC_UNUSED)
{
	static const double counts[] = { 0, 1, 1e8 };
	for (int pattern = 0; pattern < 243; pattern++) {
		Score score = { 0 };
		for (int i = 0, rest = pattern; i < OUTCOMES; i++, rest /= 3)
			score.pairs[i] = counts[rest % 3];
		Score reversed = score_reversed(&score);
		Elo elo = score_elo(&score);
		double variance, evidence = score_evidence(&score, &variance);
		assert_true(isfinite(elo.value + elo.margin + elo.normalized + elo.superiority));
		assert_true(variance > 0 && isfinite(variance));
		assert_true(fabs(evidence + score_evidence(&reversed, &variance)) < 1e-6);
		for (int normalized = 0; normalized < 2; normalized++)
			assert_true(isfinite(
				sprt_ratio(&(Sprt){ -10, 0, .05, .05, normalized }, &score)));
	}
}

/* Gives the share of tests that accept H0, and their mean games. */
static double repeat_test(const Sprt *sprt, double elo, double *games)
{
	enum { TESTS = 300, BATCH = 4 };
	g_autoptr(GRand) random = g_rand_new_with_seed(7);
	double points = elo_expectation(elo), failed = 0;
	*games = 0;
	for (int test = 0; test < TESTS; test++) {
		Score score = { 0 };
		SprtResult result = SPRT_OPEN;
		for (; !result; result = sprt_result(sprt, sprt_ratio(sprt, &score))) {
			for (int pair = 0; pair < BATCH; pair++) {
				double first = g_rand_double(random),
				       second = g_rand_double(random);
				score.pairs[(first < points + .2) + (first < points - .2) +
					    (second < points + .2) + (second < points - .2)]++;
			}
		}
		failed += result == SPRT_H0;
		*games += 2 * score_pairs(&score) / TESTS;
	}
	return failed / TESTS;
}

static void the_test_keeps_its_error_rates_and_its_estimate(void **state G_GNUC_UNUSED)
{
	Sprt sprt = { -40, 0, 0.05, 0.05 };
	double games;
	assert_true(repeat_test(&sprt, -40, &games) > 0.91);
	assert_true(repeat_test(&sprt, 0, &games) < 0.09);
	assert_true(fabs(games / sprt_expected_games(&sprt) - 1) < 0.25);
}

static void ratings_are_those_of_plain_least_squares(void **state G_GNUC_UNUSED)
{
	enum { PLAYERS = 12, FREE = PLAYERS - 1, LINKS = 30 };
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	Link links[LINKS];
	double matrix[FREE * FREE] = { 0 }, pulls[FREE] = { 0 }, values[FREE];
	for (int i = 0; i < LINKS; i++) {
		int a = i < FREE ? i + 1 : g_rand_int_range(random, 1, PLAYERS);
		int b = g_rand_int_range(random, 0, a);
		links[i] = (Link){ a, b, g_rand_double_range(random, -50, 50),
				   g_rand_double_range(random, 1, 400) };
		double weight = 1 / links[i].variance;
		matrix[(a - 1) * FREE + a - 1] += weight;
		pulls[a - 1] += weight * links[i].lead;
		if (!b)
			continue;
		matrix[(b - 1) * FREE + b - 1] += weight;
		matrix[(a - 1) * FREE + b - 1] = matrix[(b - 1) * FREE + a - 1] -= weight;
		pulls[b - 1] -= weight * links[i].lead;
	}
	matrix_invert(matrix, FREE);
	matrix_apply(matrix, FREE, pulls, values);
	g_autofree Rating *ratings = network_rate(links, LINKS, PLAYERS + 1);
	for (int i = 0; i < FREE; i++) {
		assert_true(fabs(ratings[i + 1].value - values[i]) < 1e-9);
		assert_true(fabs(ratings[i + 1].variance - matrix[i * FREE + i]) < 1e-9);
		assert_int_equal(ratings[i + 1].anchor, 0);
	}
	assert_int_equal(ratings[PLAYERS].anchor, PLAYERS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(figures_agree_with_fishtest_and_fastchess),
		cmocka_unit_test(every_score_gives_finite_and_mirrored_figures),
		cmocka_unit_test(the_test_keeps_its_error_rates_and_its_estimate),
		cmocka_unit_test(ratings_are_those_of_plain_least_squares),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "hunt-history.h"

/* A noisy hunt may be wrong now and then, so each case is tried this often. */
#define HUNTS 20
#define MOST_WRONG 2

typedef bool (*Case)(History *history);

/* Runs a case on 64 commits with 2% noise. Returns the mean number of runs. */
#define usually(holds) try_often(holds, #holds)

static int try_often(Case holds, const char *name)
{
	int wrong = 0, runs = 0;
	for (int seed = 0; seed < HUNTS; seed++) {
		g_autoptr(History) history = history_new(64, seed);
		history->noise = 20;
		wrong += !holds(history);
		runs += history->runs;
		if (history->runs >= MOST_RUNS)
			fail_msg("%s never ends with seed %d", name, seed);
	}
	if (wrong > MOST_WRONG)
		fail_msg("%s is wrong %d times in %d", name, wrong, HUNTS);
	return runs / HUNTS;
}

static bool finds(History *history, double change)
{
	int culprit = pick(history, 1, 64);
	history->commits[culprit].change = change;
	return found(history, history_finish(history), culprit);
}

static bool blames_nobody(History *history)
{
	const HuntStatus *status;
	do {
		status = history_advance(history, history->runs + 1);
		if (status->ends_differ)
			return false;
	} while (status->state == HUNT_RUNNING && history->runs < MOST_RUNS);
	return status->state == HUNT_NO_CHANGE;
}

static bool plain_step(History *history)
{
	if (!finds(history, 60))
		return false;
	const HuntStatus *status = hunt_decide(history->hunt);
	const Culprit *culprit = culprit_at(status, 0);
	assert_true(status->noisy && status->ends_differ &&
		    status->confidence >= DEFAULT_CONFIDENCE);
	assert_true(status->noise > 0.005 && status->noise < 0.04 && status->hiding > 0);
	array_each (Probe, probe, status->probes)
		assert_int_not_equal(probe->verdict,
				     probe->node > culprit->node ? VERDICT_BAD : VERDICT_GOOD);
	return fabs(culprit->after - culprit->before - 60) < 1.5 * culprit->margin &&
	       culprit->margin < 40;
}

static void a_step_is_found_and_measured(void **state G_GNUC_UNUSED)
{
	assert_in_range(usually(plain_step), 15, 40);
}

static void equal_ends_raise_no_alarm(void **state G_GNUC_UNUSED)
{
	assert_in_range(usually(blames_nobody), 16, 240);
}

static bool automatic_step(History *history)
{
	history->rules.automatic = true;
	return finds(history, 40);
}

static bool automatic_nothing(History *history)
{
	history->rules.automatic = true;
	return blames_nobody(history);
}

static bool any_change_nothing(History *history)
{
	history->rules.criterion.threshold = 0;
	return blames_nobody(history);
}

static void no_threshold_is_needed(void **state G_GNUC_UNUSED)
{
	usually(automatic_step);
	assert_in_range(usually(automatic_nothing), 16, 300);
	assert_in_range(usually(any_change_nothing), 16, 300);
}

static double dip(const History *history, int commit G_GNUC_UNUSED, double value)
{
	return pick(history, 0, 9) ? value : value * 0.7;
}

static bool higher_is_better(History *history)
{
	history->rules.criterion.better = BETTER_HIGHER;
	history->disturb = dip;
	return finds(history, -60);
}

static bool from_zero(History *history)
{
	history->commits[0].change = 0;
	history->rules.automatic = true;
	return finds(history, 60);
}

static bool below_zero(History *history)
{
	history->commits[0].change = -1000;
	return finds(history, 60);
}

static bool tenfold(History *history)
{
	return finds(history, 9000);
}

static void any_sign_size_and_direction_work(void **state G_GNUC_UNUSED)
{
	assert_in_range(usually(higher_is_better), 15, 60);
	usually(from_zero);
	usually(below_zero);
	usually(tenfold);
}

static bool across_the_limit(History *history)
{
	history->rules.criterion = (Criterion){ BETTER_LOWER, true, 0.5, 1030 };
	return finds(history, 60);
}

static bool under_the_threshold(History *history)
{
	history->rules.criterion.threshold = 0.1;
	history->commits[30].change = 50;
	return blames_nobody(history);
}

static bool at_the_threshold(History *history)
{
	history->rules.criterion.threshold = 0.05;
	return finds(history, 50) || !hunt_decide(history->hunt)->culprits->len;
}

static void thresholds_and_limits_hold(void **state G_GNUC_UNUSED)
{
	usually(across_the_limit);
	usually(under_the_threshold);
	assert_in_range(usually(at_the_threshold), 16, 200);
}

static bool faint_noise(History *history)
{
	history->noise = pick(history, 0, 1) * 0.1;
	return finds(history, 60) && !hunt_decide(history->hunt)->noisy;
}

static double round_coarsely(const History *history G_GNUC_UNUSED, int commit G_GNUC_UNUSED,
			     double value)
{
	return 100 * round(value / 100);
}

static bool coarse_step(History *history)
{
	history->commits[0].change = 1030;
	history->disturb = round_coarsely;
	return finds(history, 50);
}

static bool coarse_nothing(History *history)
{
	history->commits[0].change = 1040;
	history->rules.criterion.threshold = 0.05;
	history->disturb = round_coarsely;
	return blames_nobody(history);
}

static double slow_down_once(const History *history, int commit G_GNUC_UNUSED, double value)
{
	return history->runs >= 12 ? 1.2 * value : value;
}

static bool steady_until_a_jump(History *history)
{
	history->noise = 0;
	history->disturb = slow_down_once;
	return finds(history, 60);
}

static void repeats_tell_exact_from_noisy(void **state G_GNUC_UNUSED)
{
	assert_in_range(usually(faint_noise), 14, 24);
	usually(coarse_step);
	usually(coarse_nothing);
	assert_in_range(usually(steady_until_a_jump), 14, 60);
}

static double speed_by_sitting(const History *history, int commit G_GNUC_UNUSED, double value)
{
	return value * (history->sitting % 2 ? 1 : 1.06);
}

static bool many_sittings(History *history)
{
	history->disturb = speed_by_sitting;
	history->commits[23].change = 60;
	while (history_advance(history, history->runs + 7)->state == HUNT_RUNNING &&
	       history->runs < MOST_RUNS)
		history->sitting++;
	return found(history, hunt_decide(history->hunt), 23);
}

static double load_in_bursts(const History *history, int commit, double value)
{
	double load = history->runs / 17 % 2 ? 0.3 + 0.05 * history_normal(history) : 0;
	return value * (1 + load) * (history->commits[commit].runs ? 1 : 1.08);
}

static bool step_under_load(History *history)
{
	history->disturb = load_in_bursts;
	return finds(history, 50);
}

static bool nothing_under_load(History *history)
{
	history->disturb = load_in_bursts;
	return blames_nobody(history);
}

static double time_out_once(const History *history, int commit, double value)
{
	return commit == 64 && history->commits[commit].runs == 2 ? INFINITY : value;
}

static bool one_timeout(History *history)
{
	history->disturb = time_out_once;
	return finds(history, 60);
}

static void the_machine_is_not_blamed_on_a_commit(void **state G_GNUC_UNUSED)
{
	usually(one_timeout);
	usually(many_sittings);
	usually(step_under_load);
	usually(nothing_under_load);
}

static bool masked_second_culprit(History *history)
{
	history->commits[10].change = 100;
	history->commits[50].change = 150;
	history->commits[25].change = -170;
	return found(history, history_finish(history), 10, 50);
}

static bool faint_second_culprit(History *history)
{
	history->rules.thorough = true;
	history->rules.criterion.threshold = 0.015;
	history->commits[10].change = 100;
	history->commits[50].change = 25;
	const HuntStatus *status = history_finish(history);
	return found(history, status, 10, 50) && status->hiding < 0.015 * status->bad * 1.05;
}

static bool slope(History *history)
{
	for (int commit = 1; commit <= 64; commit++)
		history->commits[commit].change = 2;
	return history_finish(history)->state == HUNT_GRADUAL;
}

static void the_whole_change_is_accounted_for(void **state G_GNUC_UNUSED)
{
	usually(masked_second_culprit);
	usually(faint_second_culprit);
	usually(slope);
}

static bool beside_broken_commits(History *history)
{
	for (int commit = 28; commit < 40; commit++)
		history->commits[commit].broken = true;
	history->commits[43].change = 60;
	return found(history, history_finish(history), 43);
}

static bool among_broken_commits(History *history)
{
	history->commits[30].broken = history->commits[31].broken = true;
	history->commits[31].change = 60;
	const HuntStatus *status = history_finish(history);
	return status->state == HUNT_FAILED && status->suspects->len == 3 &&
	       suspects(history, status, 31);
}

static bool doubted_culprit(History *history)
{
	history->commits[20].change = 60;
	for (int commit = 10; commit < 30; commit++)
		hunt_doubt(history_hunt(history), flip(history, commit));
	return found(history, history_finish(history), 20);
}

static void broken_and_doubted_commits_are_handled(void **state G_GNUC_UNUSED)
{
	usually(beside_broken_commits);
	usually(among_broken_commits);
	usually(doubted_culprit);
}

static void merges_are_looked_into(void **state G_GNUC_UNUSED)
{
	int right = 0;
	for (int seed = 0; seed < 2 * HUNTS; seed++) {
		g_autoptr(History) history = history_with_merge(seed);
		int culprit = pick(history, 11, 16);
		history->good = 5;
		history->noise = 20;
		history->commits[culprit].change = 60;
		right += found(history, history_finish(history), culprit);
	}
	assert_in_range(right, 2 * HUNTS - MOST_WRONG, 2 * HUNTS);
}

static void the_shortest_ranges_end(void **state G_GNUC_UNUSED)
{
	for (int length = 1; length <= 9; length++) {
		g_autoptr(History) history = history_new(length, length);
		history->noise = 5;
		history->commits[length].change = 20;
		assert_true(found(history, history_advance(history, 200), length));
	}
}

static void suspects_are_ranked_and_a_replay_agrees(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = history_new(64, 1);
	g_autoptr(History) replay = history_new(64, 1);
	history->noise = 20;
	history->commits[40].change = 30;
	while (history->runs < 35)
		hunt_observe(history_hunt(replay),
			     history_run(history, hunt_decide(history_hunt(history))->next));
	const HuntStatus *status = hunt_decide(history->hunt);
	assert_int_equal(status->state, HUNT_RUNNING);
	assert_int_equal(status->next, hunt_decide(replay->hunt)->next);
	assert_true(status->steps_left > 0 && suspects(history, status, 40));
	double previous = 1;
	array_each (Suspect, suspect, status->suspects) {
		assert_true(suspect->probability > 0 && suspect->probability <= previous);
		previous = suspect->probability;
	}
}

static bool classic_step(History *history)
{
	history->rules = (HuntRules){ { BETTER_LOWER, true, 0.03, NAN },
				      .strategy = STRATEGY_CLASSIC,
				      .confidence = 0.999 };
	return finds(history, 60);
}

static bool classic_nothing(History *history)
{
	history->rules =
		(HuntRules){ { BETTER_LOWER, true, 0.03, NAN }, .strategy = STRATEGY_CLASSIC };
	return blames_nobody(history);
}

static void classic_tests_against_the_good_end(void **state G_GNUC_UNUSED)
{
	usually(classic_step);
	usually(classic_nothing);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_step_is_found_and_measured),
		cmocka_unit_test(equal_ends_raise_no_alarm),
		cmocka_unit_test(no_threshold_is_needed),
		cmocka_unit_test(any_sign_size_and_direction_work),
		cmocka_unit_test(thresholds_and_limits_hold),
		cmocka_unit_test(repeats_tell_exact_from_noisy),
		cmocka_unit_test(the_machine_is_not_blamed_on_a_commit),
		cmocka_unit_test(the_whole_change_is_accounted_for),
		cmocka_unit_test(broken_and_doubted_commits_are_handled),
		cmocka_unit_test(merges_are_looked_into),
		cmocka_unit_test(the_shortest_ranges_end),
		cmocka_unit_test(suspects_are_ranked_and_a_replay_agrees),
		cmocka_unit_test(classic_tests_against_the_good_end),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

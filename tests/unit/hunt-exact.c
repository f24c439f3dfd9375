#include "hunt-history.h"

static History *exactly(History *history)
{
	history->rules.exact = true;
	return history;
}

static void every_position_is_found_by_halving(void **state G_GNUC_UNUSED)
{
	for (int culprit = 1; culprit <= 64; culprit++) {
		g_autoptr(History) history = exactly(history_new(64, 0));
		history->commits[culprit].change = 100;
		const HuntStatus *status = history_finish(history);
		assert_true(found(history, status, culprit));
		assert_int_equal(history->runs, 2 + 6);
		assert_true(culprit_at(status, 0)->before == 1000 &&
			    culprit_at(status, 0)->after == 1100);
		assert_true(culprit_at(status, 0)->margin == 0 && !status->noisy);
		assert_false(hunt_may_revisit(history->hunt, 0));
	}
}

static void equal_or_better_ends_take_two_runs(void **state G_GNUC_UNUSED)
{
	const double changes[] = { 0, 9, -100 };
	for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
		g_autoptr(History) history = exactly(history_new(100, 0));
		history->commits[30].change = changes[i];
		assert_int_equal(history_finish(history)->state, HUNT_NO_CHANGE);
		assert_int_equal(history->runs, 2);
	}
}

static void an_improvement_does_not_mask_a_culprit(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_new(256, 0));
	history->commits[20].change = 30;
	history->commits[70].change = -80;
	history->commits[200].change = 100;
	assert_true(found(history, history_finish(history), 20, 200));
}

static void a_slope_is_gradual(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_new(256, 0));
	for (int commit = 1; commit <= 256; commit++)
		history->commits[commit].change = 0.4;
	assert_int_equal(history_finish(history)->state, HUNT_GRADUAL);
	assert_in_range(history->runs, 3, 30);
}

static void a_small_step_across_the_limit_is_a_culprit(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_new(50, 0));
	history->rules.criterion.limit = 1003;
	history->commits[10].change = history->commits[31].change = 2;
	assert_true(found(history, history_finish(history), 31));
}

static void without_a_threshold_a_fifth_makes_a_culprit(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_new(100, 0));
	history->rules.automatic = true;
	history->commits[10].change = 0.1;
	history->commits[40].change = 0.3;
	history->commits[80].change = 0.6;
	assert_true(found(history, history_finish(history), 40, 80));
}

static void broken_stretches_are_stepped_around(void **state G_GNUC_UNUSED)
{
	enum { HUNTS = 200, STRETCH = 12 };
	int builds = 0;
	for (int seed = 0; seed < HUNTS; seed++) {
		g_autoptr(History) history = exactly(history_new(256, seed));
		int culprit = pick(history, 1, 256);
		history->commits[culprit].change = 100;
		for (int stretches = 0; stretches < 4;) {
			int start = pick(history, 1, 256 - STRETCH - 1);
			if (culprit >= start - 1 && culprit <= start + STRETCH + 1)
				continue;
			for (int i = 0; i < STRETCH; i++)
				history->commits[start + i].broken = true;
			stretches++;
		}
		assert_true(found(history, history_finish(history), culprit));
		for (int commit = 0; commit <= 256; commit++)
			builds += history->commits[commit].runs *
				  (1 + history->commits[commit].broken);
	}
	/* A failing build is tried twice. */
	assert_in_range(builds, 10 * HUNTS, 13 * HUNTS);
}

static void a_culprit_among_broken_commits_leaves_suspects(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_new(100, 0));
	history->commits[42].change = 100;
	for (int commit = 40; commit < 45; commit++)
		history->commits[commit].broken = true;
	const HuntStatus *status = history_finish(history);
	assert_int_equal(status->state, HUNT_FAILED);
	assert_int_equal(status->suspects->len, 6);
	assert_true(suspects(history, status, 40) && suspects(history, status, 45));
}

static void the_first_commit_to_hang_is_found(void **state G_GNUC_UNUSED)
{
	for (int variant = 0; variant < 4; variant++) {
		g_autoptr(History) history = history_new(100, 0);
		history->rules.exact = variant % 2;
		history->rules.strategy = variant / 2 ? STRATEGY_CLASSIC : STRATEGY_ADAPTIVE;
		history->noise = history->rules.exact ? 0 : 20;
		history->commits[37].hangs = true;
		const HuntStatus *status = history_finish(history);
		assert_true(found(history, status, 37));
		assert_true(isinf(culprit_at(status, 0)->after));
		assert_int_equal(history->runs, history->builds);
	}
}

static void stored_values_count_only_if_the_ends_reproduce(void **state G_GNUC_UNUSED)
{
	for (int offset = 0; offset <= 50; offset += 50) {
		g_autoptr(History) history = exactly(history_new(64, 0));
		history->commits[21].change = 100;
		Hunt *hunt = history_hunt(history);
		for (int commit = 0; commit <= 64; commit++)
			hunt_suggest(hunt, flip(history, commit),
				     history_value(history, commit) + offset);
		assert_true(found(history, history_finish(history), 21));
		assert_int_equal(history->runs, offset ? 8 : 2);
	}
}

static void doubt_saves_runs_but_is_no_proof(void **state G_GNUC_UNUSED)
{
	for (int culprit = 64; culprit <= 65; culprit++) {
		g_autoptr(History) history = exactly(history_new(256, 0));
		history->commits[culprit].change = 100;
		for (int commit = 1; commit <= 256; commit++)
			if (commit % 32)
				hunt_doubt(history_hunt(history), flip(history, commit));
		assert_true(found(history, history_finish(history), culprit));
		assert_true(culprit == 65 || history->runs < 10);
	}
}

static void a_branch_forked_before_the_good_end_is_searched(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_with_merge(0));
	history->good = 8;
	history->commits[5].change = -200;
	history->commits[12].change = 100;
	assert_true(found(history, history_finish(history), 12));
}

static void a_merge_is_blamed_for_its_own_change(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) alone = exactly(history_with_merge(0));
	alone->commits[16].change = 100;
	assert_true(found(alone, history_finish(alone), 16));
	g_autoptr(History) both = exactly(history_with_merge(0));
	both->commits[13].change = 50;
	both->commits[16].change = 100;
	const HuntStatus *status = history_finish(both);
	assert_true(found(both, status, 13, 16));
	assert_true(culprit_at(status, 1)->after - culprit_at(status, 1)->before == 100);
}

static void first_parent_stops_at_the_merge(void **state G_GNUC_UNUSED)
{
	g_autoptr(History) history = exactly(history_with_merge(0));
	history->rules.first_parent = true;
	history->commits[13].change = 100;
	assert_true(found(history, history_finish(history), 16));
	assert_int_equal(history->commits[15].runs, 0);
}

/* A few branches that fork anywhere and merge each other, in either direction. */
static void grow_tangle(History *history)
{
	int tips[] = { 0, 0, 0, 0 }, last = (int)G_N_ELEMENTS(tips) - 1;
	while (history->count < 80) {
		int ours = pick(history, 0, last), theirs = tips[pick(history, 0, last)];
		bool merges = theirs != tips[ours] && !pick(history, 0, 4);
		tips[ours] = history_add(history, tips[ours], merges ? theirs : NO_COMMIT);
		if (ours == 0 && history->count < 20)
			history->good = tips[0];
	}
	for (int i = 1; i <= last; i++)
		tips[0] = history_add(history, tips[0], tips[i]);
}

static void culprits_are_found_in_tangled_histories(void **state G_GNUC_UNUSED)
{
	for (int seed = 0; seed < 1000; seed++) {
		g_autoptr(History) history = exactly(history_new(0, seed));
		grow_tangle(history);
		history_hunt(history);
		g_autofree bool *old =
			graph_ancestors(history->graph, flip(history, history->good));
		int culprits[MOST_COMMITS], count = 0;
		for (int commit = 1; commit < history->count; commit++) {
			if (pick(history, 0, 30))
				continue;
			history->commits[commit].change = pick(history, 50, 100);
			if (!old[flip(history, commit)])
				culprits[count++] = commit;
		}
		culprits[count] = NO_COMMIT;
		const HuntStatus *status = history_finish(history);
		if (count ? !found_all(history, status, culprits) : status->state != HUNT_NO_CHANGE)
			fail_msg("seed %d: %d planted, %u named", seed, count,
				 status->culprits->len);
	}
}

static void classic_finds_the_first_culprit(void **state G_GNUC_UNUSED)
{
	for (int length = 1; length <= 40; length++) {
		g_autoptr(History) history = exactly(history_new(length, length));
		int culprit = pick(history, 1, length);
		history->rules.strategy = STRATEGY_CLASSIC;
		history->commits[culprit].change = history->commits[length].change = 100;
		assert_true(found(history, history_finish(history), culprit));
		assert_int_equal(history->runs, history->builds);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_position_is_found_by_halving),
		cmocka_unit_test(equal_or_better_ends_take_two_runs),
		cmocka_unit_test(an_improvement_does_not_mask_a_culprit),
		cmocka_unit_test(a_slope_is_gradual),
		cmocka_unit_test(a_small_step_across_the_limit_is_a_culprit),
		cmocka_unit_test(without_a_threshold_a_fifth_makes_a_culprit),
		cmocka_unit_test(broken_stretches_are_stepped_around),
		cmocka_unit_test(a_culprit_among_broken_commits_leaves_suspects),
		cmocka_unit_test(the_first_commit_to_hang_is_found),
		cmocka_unit_test(stored_values_count_only_if_the_ends_reproduce),
		cmocka_unit_test(doubt_saves_runs_but_is_no_proof),
		cmocka_unit_test(a_branch_forked_before_the_good_end_is_searched),
		cmocka_unit_test(a_merge_is_blamed_for_its_own_change),
		cmocka_unit_test(first_parent_stops_at_the_merge),
		cmocka_unit_test(culprits_are_found_in_tangled_histories),
		cmocka_unit_test(classic_finds_the_first_culprit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

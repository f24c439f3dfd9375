/* Hunts whose runs compare two commits, as games do. */
#include "hunt-history.h"

#define PAIR_NOISE 170.0
#define MOST_PAIRS 200000
#define SEEDS 8

/* Plays until the hunt ends. `history->runs` counts the pairs. */
static const HuntStatus *play_out(History *history)
{
	g_autofree Difference *sums = g_new0(Difference, history->count * history->count);
	history->rules.criterion = (Criterion){ BETTER_HIGHER, false, 10, NAN };
	history->rules.paired = true;
	const HuntStatus *status = hunt_decide(history_hunt(history));
	for (; status->state == HUNT_RUNNING && history->runs < MOST_PAIRS;
	     status = hunt_decide(history->hunt)) {
		int node = status->next, against = status->against;
		assert_true(node < against && status->batch > 0);
		if (history->commits[flip(history, node)].broken) {
			hunt_skip(history->hunt, node);
			continue;
		}
		Difference *sum = &sums[node * history->count + against];
		sum->runs += status->batch;
		sum->value += status->batch * (history_value(history, flip(history, node)) -
					       history_value(history, flip(history, against))) +
			      PAIR_NOISE * sqrt(status->batch) * history_normal(history);
		history->runs += status->batch;
		hunt_observe_difference(history->hunt,
					(Difference){ node, against, sum->value / sum->runs,
						      PAIR_NOISE * PAIR_NOISE / sum->runs,
						      sum->runs });
	}
	return status;
}

/* Returns the mean pairs. */
static int usually(History *(*make)(guint32 seed), bool (*check)(History *history))
{
	int right = 0, pairs = 0;
	for (guint32 seed = 1; seed <= SEEDS; seed++) {
		g_autoptr(History) history = make(seed);
		right += check(history);
		pairs += history->runs;
	}
	assert_in_range(right, SEEDS - 1, SEEDS);
	return pairs / SEEDS;
}

static History *straight(guint32 seed)
{
	return history_new(32, seed);
}

static bool finds_a_drop(History *history)
{
	int culprit = pick(history, 1, 32);
	history->commits[culprit].change = -80;
	const HuntStatus *status = play_out(history);
	return found(history, status, culprit) && status->good == 0 && status->bad < -40;
}

static bool finds_it_classically(History *history)
{
	history->rules.strategy = STRATEGY_CLASSIC;
	return finds_a_drop(history);
}

static void a_drop_is_found_in_far_fewer_games_than_classically(void **state G_GNUC_UNUSED)
{
	assert_true(10 * usually(straight, finds_a_drop) < usually(straight, finds_it_classically));
}

static bool clears_a_gain(History *history)
{
	history->commits[9].change = 20;
	const HuntStatus *status = play_out(history);
	return status->state == HUNT_NO_CHANGE && !status->ends_differ;
}

static bool calls_it_gradual(History *history)
{
	for (int commit = 1; commit < history->count; commit++)
		history->commits[commit].change = -1;
	return play_out(history)->state == HUNT_GRADUAL;
}

static void nobody_is_blamed_without_a_step(void **state G_GNUC_UNUSED)
{
	usually(straight, clears_a_gain);
	usually(straight, calls_it_gradual);
}

static bool finds_both(History *history)
{
	history->rules.thorough = true;
	history->commits[7].change = -80;
	history->commits[25].change = -30;
	return found(history, play_out(history), 7, 25);
}

static void a_thorough_hunt_finds_a_second_drop(void **state G_GNUC_UNUSED)
{
	usually(straight, finds_both);
}

static bool steps_around(History *history)
{
	history->commits[16].broken = history->commits[24].broken = true;
	history->commits[20].change = -80;
	return found(history, play_out(history), 20);
}

static bool looks_into_the_merge(History *history)
{
	history->commits[13].change = -80;
	return found(history, play_out(history), 13);
}

static void broken_commits_and_merges_are_handled(void **state G_GNUC_UNUSED)
{
	usually(straight, steps_around);
	usually(history_with_merge, looks_into_the_merge);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_drop_is_found_in_far_fewer_games_than_classically),
		cmocka_unit_test(nobody_is_blamed_without_a_step),
		cmocka_unit_test(a_thorough_hunt_finds_a_second_drop),
		cmocka_unit_test(broken_commits_and_merges_are_handled),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

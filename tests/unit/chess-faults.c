/* Engines that fail, and the lives of their processes. */
#include <signal.h>
#include <sys/wait.h>

#include "base/interrupt.h"
#include "chess-players.h"

/* Long enough for a loaded machine. Only tests that must wait it out use it. */
#define PATIENCE 1.0
#define SECOND_MOVE_ONCE FOOLS_MATE " At=2 Once=once "

#define assert_soon(condition)                                                                     \
	for (int tries = 0; !(condition); tries++, g_usleep(5000))                                 \
	assert_true(tries < 4000)

/* How many of the mocks that wrote to `log` are running. */
static int living(const char *log)
{
	int count = 0;
	for (const char *at = contents(log); (at = strstr(at, "start ")); at++) {
		g_autofree char *path = g_strdup_printf("/proc/%ld/stat", strtol(at + 6, NULL, 10));
		const char *status = contents(path);
		count += *status && !strstr(status, ") Z ");
	}
	return count;
}

/* The first player forfeits as White on its second move, is restarted, and mates as Black. */
static void check_fault(Conditions conditions, Player first, Fault fault, const char *reason)
{
	unlink("once");
	g_autoptr(Pair) pair = play(conditions, first, mocked("b", FOOLS_MATE), "*");
	g_autofree char *moves = g_strdup_printf("\n1. f3 e5 {White %s", reason);
	assert_contains(pair->pgn->str, moves);
	assert_contains(pair->sides[0].log->str, reason);
	assert_contains(pair->sides[0].log->str, "\nmock: ");
	assert_null(strpbrk(pair->sides[0].log->str, "\033\a"));
	assert_contains(pair->pgn->str, "\n1. f3 e5 2. g4 Qh4# {Black mates} 0-1\n");
	assert_true(pair->counts && !pair->identical);
	assert_int_equal(pair->half_points, 2);
	for (Fault other = 0; other < FAULTS; other++) {
		assert_int_equal(pair->sides[0].faults[other], other == fault);
		assert_int_equal(pair->sides[1].faults[other], 0);
	}
	assert_int_equal(occurrences(contents("a.log"), "start "), 2);
	assert_int_equal(occurrences(contents("b.log"), "start "), 1);
	assert_soon(!living("a.log"));
}

static void a_crash_loses_one_game(void **state G_GNUC_UNUSED)
{
	check_fault(BY_NODES, mocked("a", SECOND_MOVE_ONCE "Fault=crash"), FAULT_CRASH,
		    "crashed: it ");
	check_fault(BY_NODES, mocked("a", SECOND_MOVE_ONCE "Fault=close"), FAULT_CRASH,
		    "crashed: it closed its input or output");
}

static void a_crash_shows_through_a_wrapper(void **state G_GNUC_UNUSED)
{
	Conditions conditions = { .nodes = 1, .patience = PATIENCE };
	check_fault(conditions,
		    scripted("a", "cat | mock Record=a.log " SECOND_MOVE_ONCE "Fault=exit"),
		    FAULT_CRASH, "crashed: it ");
	unlink("a.log");
	check_fault(
		conditions,
		scripted("a", "sleep 99 & exec mock Record=a.log " SECOND_MOVE_ONCE "Fault=exit"),
		FAULT_CRASH, "crashed: it exited with status 3");
}

static void silence_is_a_stall_under_any_limit(void **state G_GNUC_UNUSED)
{
	check_fault((Conditions){ .depth = 1, .patience = PATIENCE },
		    mocked("a", SECOND_MOVE_ONCE "Fault=late"), FAULT_STALL,
		    "stalled: no move in ");
	check_fault((Conditions){ .time = PATIENCE }, mocked("a", SECOND_MOVE_ONCE "Fault=chatter"),
		    FAULT_STALL, "stalled: no move in ");
}

static void a_late_move_loses_on_time_and_goes_no_further(void **state G_GNUC_UNUSED)
{
	check_fault((Conditions){ .movetime = 0.01, .margin = PATIENCE },
		    mocked("a", SECOND_MOVE_ONCE "Fault=late"), FAULT_FLAG, "ran out of time");
}

static void a_flag_against_a_bare_king_is_a_draw(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair =
		play((Conditions){ .time = PATIENCE }, mocked("a", "Fault=late Once=once"),
		     mocked("b", ""), "4k3/8/8/8/8/8/8/R3K3 w - - 99 60");
	assert_contains(pair->pgn->str, "[Termination \"time forfeit\"]\n\n"
					"{White ran out of time, but cannot be mated} 1/2-1/2");
	assert_int_equal(pair->half_points, 2);
	assert_int_equal(pair->sides[0].faults[FAULT_FLAG], 0);
}

static void an_illegal_move_loses_and_stays_out_of_the_moves(void **state G_GNUC_UNUSED)
{
	static const char *const moves[] = { "0000", "(none)", "a1a1", "e1e3", "g2g4q", "" };
	for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
		g_autofree char *arguments =
			g_strdup_printf(SECOND_MOVE_ONCE "Fault=say Say='%s'", moves[i]);
		g_autofree char *reason = g_strdup_printf("made the illegal move '%s'", moves[i]);
		check_fault(BY_NODES, mocked("a", arguments), FAULT_ILLEGAL, reason);
	}
	g_autoptr(Pair) pair =
		play(BY_NODES, mocked("a", "Fault=say Say='}\x7f'"), mocked("b", ""), "*");
	assert_contains(pair->pgn->str, "{Black made the illegal move '?\\x7f'} 1-0");
	assert_int_equal(pair->sides[0].faults[FAULT_ILLEGAL], 2);
	assert_int_equal(pair->half_points, 0);
}

static void check_absent(Player second, double patience, const char *cause)
{
	g_autoptr(Pair) pair = play((Conditions){ .nodes = 1, .patience = patience },
				    mocked("a", ""), second, "*");
	assert_true(!pair->counts && !pair->sides[0].absent && pair->sides[1].absent);
	assert_contains(pair->sides[1].log->str, cause);
	assert_string_equal(pair->pgn->str, "");
}

static void an_engine_that_never_gets_ready_is_absent(void **state G_GNUC_UNUSED)
{
	check_absent((Player){ "b", "./missing" }, 0, "cannot start './missing': No such file");
	check_absent(scripted("b", "echo no network file >&2"), 0, "'uciok'\nno network file\n");
	check_absent(mocked("b", "At=isready Fault=exit"), 0, "before it said 'readyok'");
	check_absent(mocked("b", "At=uci Fault=deaf"), PATIENCE, "did not say 'uciok' within");
	assert_int_equal(living("b.log"), 0);
}

static void a_write_has_a_deadline_too(void **state G_GNUC_UNUSED)
{
	g_autofree char *option = g_strdup_printf("Book=%*s", 1000000, "x");
	g_strdelimit(option, " ", 'x');
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	g_ptr_array_add(options, option);
	Player deaf = scripted("b", "echo option name Book type string; echo uciok; exec sleep 99");
	deaf.options = options;
	check_absent(deaf, PATIENCE, "did not say 'readyok' within");
}

static void a_slow_start_or_a_death_between_games_costs_no_game(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair = play(BY_NODES, scripted("a", "sleep 0.3; exec mock " FOOLS_MATE),
				    mocked("b", FOOLS_MATE " At=rematch Fault=exit"), "*");
	assert_true(pair->counts && pair->identical);
	assert_contains(pair->sides[1].log->str, "before it said 'readyok'");
}

static void engines_live_on_until_their_room_is_needed(void **state G_GNUC_UNUSED)
{
	Player players[5];
	const char *names[] = { "a", "b", "c", "d", "e" };
	for (int i = 0; i < 5; i++)
		players[i] = mocked(names[i], FOOLS_MATE);
	g_autoptr(Arena) arena = arena_new(&BY_NODES, 1);
	for (const char *opponent = "bcdbe"; *opponent; opponent++) {
		queue(arena, &players[0], &players[*opponent - 'a'], "*", false);
		pair_free(arena_wait(arena, NULL));
	}
	assert_int_equal(occurrences(contents("a.log"), "start "), 1);
	assert_int_equal(occurrences(contents("b.log"), "start "), 1);
	assert_int_equal(living("b.log") + living("d.log") + living("e.log"), 3);
	assert_int_equal(living("c.log"), 0);
	assert_int_equal(living("a.log"), 1);
	g_clear_pointer(&arena, arena_free);
	assert_int_equal(living("a.log"), 0);
	assert_int_equal(waitpid(-1, NULL, WNOHANG), 0);
}

/* With such patience, this test and the last would hang rather than pass by waiting. */
static void abandoned_games_stop_and_play_goes_on(void **state G_GNUC_UNUSED)
{
	Player deaf = mocked("a", "Fault=deaf"), sound = mocked("b", FOOLS_MATE);
	g_autoptr(Arena) arena = arena_new(&(Conditions){ .nodes = 1, .patience = 1e6 }, 2);
	for (int i = 0; i < 5; i++)
		queue(arena, &deaf, &sound, "*", false);
	assert_soon(occurrences(contents("a.log"), "\ngo ") == 2);
	assert_int_equal(arena_pending(arena), 5);
	arena_abandon(arena);
	assert_int_equal(arena_pending(arena), 0);
	assert_int_equal(living("a.log"), 0);
	queue(arena, &sound, &sound, "*", false);
	g_autoptr(Pair) pair = arena_wait(arena, NULL);
	assert_true(pair->identical);
}

static Resident start_match(const char *boards)
{
	Resident match;
	const char *argv[] = { "match", "--nodes=1", "--pairs=2", boards, "./a", "./a", NULL };
	assert_true(resident_start(&match, &(Process){ .argv = argv }, NULL));
	return match;
}

static void no_engine_outlives_kill_9(void **state G_GNUC_UNUSED)
{
	/* The first engine crashes, so that the guard has a group to forget. */
	scripted("a", "mkdir first 2>&- && exec mock Fault=exit\n"
		      "cat | mock Record=a.log Fault=deaf");
	Resident match = start_match("--boards=2");
	assert_soon(occurrences(contents("a.log"), "\ngo ") >= 2 && living("a.log") >= 3);
	kill(match.pid, SIGKILL);
	assert_soon(!living("a.log"));
	resident_end(&match);
}

static void a_game_that_spans_a_stop_does_not_count(void **state G_GNUC_UNUSED)
{
	scripted("a", "until [ -e resumed ]; do echo >waiting; sleep 0.01; done; exec mock");
	Resident match = start_match("--boards=1");
	assert_soon(*contents("waiting"));
	kill(match.pid, SIGSTOP);
	assert_int_equal(waitpid(match.pid, NULL, WUNTRACED), match.pid);
	kill(match.pid, SIGCONT);
	assert_true(files_write("resumed", "", NULL));
	ProcessResult result;
	assert_soon(resident_has_exited(&match, &result));
	char said[100] = "";
	assert_true(read(match.err, said, sizeof said - 1) > 0);
	assert_string_equal(said, "match: a pair did not count\n");
	resident_end(&match);
}

static void a_suspend_breaks_a_vigil(void **state G_GNUC_UNUSED)
{
	Vigil vigil = vigil_begin();
	assert_false(vigil_is_broken(&vigil));
	vigil.asleep -= 2;
	assert_true(vigil_is_broken(&vigil));
}

/* An interrupt is never forgotten, so this comes last. */
static void an_interrupt_ends_the_wait(void **state G_GNUC_UNUSED)
{
	interrupt_defer();
	Player player = scripted("a", "sleep 0.1; kill -INT $PPID; exec sleep 99");
	Player sound = mocked("b", "");
	g_autoptr(Arena) arena = arena_new(&(Conditions){ .nodes = 1, .patience = 1e6 }, 1);
	queue(arena, &sound, &player, "*", false);
	g_autoptr(GError) error = NULL;
	assert_null(arena_wait(arena, &error));
	assert_true(error_is(error, ERROR_INTERRUPTED));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		arena_test(a_crash_loses_one_game),
		arena_test(a_crash_shows_through_a_wrapper),
		arena_test(silence_is_a_stall_under_any_limit),
		arena_test(a_late_move_loses_on_time_and_goes_no_further),
		arena_test(a_flag_against_a_bare_king_is_a_draw),
		arena_test(an_illegal_move_loses_and_stays_out_of_the_moves),
		arena_test(an_engine_that_never_gets_ready_is_absent),
		arena_test(a_write_has_a_deadline_too),
		arena_test(a_slow_start_or_a_death_between_games_costs_no_game),
		arena_test(engines_live_on_until_their_room_is_needed),
		arena_test(abandoned_games_stop_and_play_goes_on),
		arena_test(no_engine_outlives_kill_9),
		arena_test(a_game_that_spans_a_stop_does_not_count),
		arena_test(a_suspend_breaks_a_vigil),
		arena_test(an_interrupt_ends_the_wait),
	};
	return cmocka_run_group_tests(tests, engines_find, NULL);
}

/* Games in the arena: what engines are told, how they may answer, and how games end. */
#include "chess-players.h"
#include "chess/game.h"

/* Only the kings and bishops can move, and nothing can be taken. */
#define BLOCKED "1b2k3/8/8/p1p1p1p1/P1P1P1P1/8/8/1B2K3 w - - "

static void an_engine_is_told_no_more_than_it_needs(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair = play((Conditions){ .nodes = 5, .depth = 2 }, mocked("a", FOOLS_MATE),
				    mocked("b", FOOLS_MATE), "1. f3 *");
	assert_string_equal(strchr(contents("a.log"), '\n'),
			    "\nuci\nisready\nucinewgame\nisready\n"
			    "position startpos moves f2f3 e7e5\ngo nodes 5 depth 2\n"
			    "ucinewgame\nisready\n"
			    "position startpos moves f2f3\ngo nodes 5 depth 2\n"
			    "position startpos moves f2f3 e7e5 g2g4\ngo nodes 5 depth 2\nstop\n");
	assert_true(pair->counts && pair->identical);
	assert_int_equal(pair->half_points, 2);
	assert_int_equal(pair->plies, 6);
	assert_string_equal(
		strstr(strstr(pair->pgn->str, "[White \"b\"]"), "[Black"),
		"[Black \"a\"]\n[Result \"0-1\"]\n[TimeControl \"-\"]\n"
		"[Termination \"normal\"]\n\n1. f3 e5 2. g4 Qh4# {Black mates} 0-1\n\n");
}

static void a_trimmed_list_begins_at_the_last_pawn_move(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair = play((Conditions){ .depth = 1, .trim = true }, mocked("a", ""),
				    mocked("b", ""), "1. Nf3 e5 2. Nc3 Nc6 *");
	assert_contains(
		contents("a.log"),
		"\nposition fen rnbqkbnr/pppp1ppp/8/4p3/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 2 "
		"moves b1c3 b8c6\ngo depth 1\n");
	g_autoptr(Pair) whole =
		play(BY_NODES, mocked("a", ""), mocked("b", ""), "1. Nf3 e5 2. Nc3 Nc6 *");
	assert_string_equal(strstr(pair->pgn->str, "\n\n"), strstr(whole->pgn->str, "\n\n"));
}

static void clocks_run_and_gain(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair =
		play((Conditions){ .time = 100, .increment = 0.5, .moves = 1 },
		     mocked("a", FOOLS_MATE " Delay=30"), mocked("b", FOOLS_MATE), "*");
	assert_contains(contents("a.log"),
			"\ngo wtime 100000 btime 100000 winc 500 binc 500 movestogo 1\n");
	assert_in_range(strtol(strstr(contents("b.log"), "wtime ") + 6, NULL, 10), 190000, 200470);
	assert_contains(pair->pgn->str, "[TimeControl \"1/100+0.5\"]");
	g_autoptr(Pair) fixed =
		play((Conditions){ .movetime = 0.001, .margin = 30 },
		     mocked("a", FOOLS_MATE " Delay=30"), mocked("b", FOOLS_MATE), "*");
	assert_contains(contents("a.log"), "\ngo movetime 1\n");
	assert_true(fixed->identical);
}

static void options_match_in_any_case_and_unknown_ones_are_noted(void **state G_GNUC_UNUSED)
{
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	const char *given[] = { "two  WORDS = a=b c", "clear hash=", "Hash=16", "say=1\nquit" };
	for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
		g_ptr_array_add(options, (char *)given[i]);
	Player first = mocked("a", "Style=spaces");
	first.options = options;
	g_autoptr(Pair) pair = play(BY_NODES, first, mocked("b", ""), BLOCKED "98");
	assert_contains(contents("a.log"), "\nuci\nsetoption name Two Words value a=b c\n"
					   "setoption name Clear Hash\n"
					   "setoption name Say value 1 quit\nisready\n");
	assert_string_equal(pair->sides[0].log->str, "has no option 'Hash', so it is not set\n");
}

static void any_style_of_output_gives_the_same_games(void **state G_GNUC_UNUSED)
{
	static const char *const styles[] = { "crlf", "cr", "spaces", "junk", "long", "stderr" };
	for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
		g_autofree char *arguments = g_strdup_printf(FOOLS_MATE " Style=%s", styles[i]);
		g_autoptr(Pair) pair =
			play(BY_NODES, mocked("a", arguments), mocked("b", FOOLS_MATE), "*");
		assert_true(pair->identical);
		assert_int_equal(pair->sides[0].nodes, 40);
		assert_in_range(pair->sides[0].log->len, 0, 10000);
		assert_int_equal(occurrences(pair->sides[0].log->str, "last words\n"),
				 strcmp(styles[i], "stderr") ? 0 : 2);
	}
}

static void the_last_node_count_of_each_move_counts(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair =
		play(BY_NODES,
		     mocked("a", FOOLS_MATE " Info='nodes 5|pv e2e4 odd 1 nodes 6000000000|depth 3|"
					    "string nodes 7|nodes'"),
		     mocked("b", FOOLS_MATE " Info="), "*");
	assert_int_equal(pair->sides[0].searches, 4);
	assert_int_equal(pair->sides[0].nodes, 24000000000);
	assert_int_equal(pair->sides[1].searches, 0);
}

static Pair *adjudicate(const char *first_info, const char *second_info, const char *book)
{
	g_autofree char *first = g_strdup_printf("Info='%s'", first_info);
	g_autofree char *second = g_strdup_printf("Info='%s'", second_info);
	return play((Conditions){ .nodes = 1, .adjudicate = true }, mocked("a", first),
		    mocked("b", second), book);
}

static void a_win_is_adjudicated_only_if_both_agree(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *first, *second;
		int half_points; /* or -1 to play on */
	} cases[] = {
		{ "score cp 600", "score cp -600", 4 },
		{ "score mate -9|nodes 1", "score cp 700 lowerbound", 0 },
		{ "score cp 900|score cp 0 upperbound", "score cp -900|multipv 2 score cp 0", 4 },
		{ "score cp 599", "score cp -900", -1 },
		{ "score cp 900", "score cp 900", -1 },
		{ "", "score mate -1", -1 },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Pair) pair = adjudicate(cases[i].first, cases[i].second, "*");
		bool adjudicated = occurrences(pair->pgn->str, "wins by adjudication") == 2;
		assert_int_equal(adjudicated ? pair->half_points : -1, cases[i].half_points);
		assert_int_equal(pair->plies == 12, adjudicated);
	}
	g_autoptr(Pair) unasked = play(BY_NODES, mocked("a", "Info='score cp 900'"),
				       mocked("b", "Info='score cp -900'"), "*");
	assert_null(strstr(unasked->pgn->str, "adjudication"));
}

static void a_draw_is_adjudicated_late_and_after_the_rules(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) late = adjudicate("score cp 20", "score cp -20", BLOCKED "0 50");
	assert_int_equal(occurrences(late->pgn->str, "{Draw by adjudication} 1/2-1/2"), 2);
	assert_int_equal(late->plies, 2 * 16);
	g_autoptr(Pair) early = adjudicate("score cp 0", "score cp 0", BLOCKED "0 25");
	assert_int_equal(early->plies, 2 * 20);
	g_autoptr(Pair) uneven = adjudicate("score cp 0", "score cp 21", BLOCKED "0 50");
	assert_null(strstr(uneven->pgn->str, "adjudication"));
	g_autoptr(Pair) ruled = adjudicate("score cp 900", "score cp -900", BLOCKED "94 50");
	assert_int_equal(occurrences(ruled->pgn->str, "{Draw by the fifty-move rule}"), 2);
}

static void a_finished_position_is_never_searched(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][3] = {
		{ "4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88", "Moves=e8h8",
		  "88. Qh8# {White mates} 1-0" },
		{ "5q2/8/8/8/8/6k1/8/7K b - - 0 9", "Moves=f8f2", "9... Qf2 {Draw by stalemate}" },
		{ "7k/8/8/8/8/8/1q6/K7 w - -", "", "1. Kxb2 {Draw by insufficient material}" },
		{ "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Moves='- - - - - - - f6g8'", "threefold" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Pair) pair = play(BY_NODES, mocked("a", cases[i][1]),
					    mocked("b", cases[i][1]), cases[i][0]);
		assert_contains(pair->pgn->str, cases[i][2]);
		assert_int_equal(occurrences(contents("a.log"), "\ngo "), 1);
	}
}

/* A PGN game that has not ended, one half-move short of the limit. */
static char *long_opening(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	GString *text = g_string_new(NULL);
	Game game = { 0 }, next;
	fen_read(&game.now, FEN_START, false);
	while (game.length < GAME_PLIES - 1) {
		Move moves[MOVES_MAX];
		char san[MOVE_BYTES];
		int count = position_moves(&game.now, ALL_SQUARES, ALL_SQUARES, moves);
		Move move = moves[g_rand_int_range(random, 0, count)];
		next = game;
		game_play(&next, move);
		bool hasty = !next.now.halfmoves && game.now.halfmoves < 40;
		if (game_ending(&next) || hasty || position_in_check(&next.now, next.now.turn))
			continue;
		g_string_append_printf(text, "%s ", san_write(&game.now, move, san));
		game = next;
	}
	return g_string_free(text, FALSE);
}

static void a_game_cannot_go_on_for_ever(void **state G_GNUC_UNUSED)
{
	g_autofree char *book = long_opening();
	g_autoptr(Pair) pair = play(BY_NODES, mocked("a", ""), mocked("b", ""), book);
	assert_int_equal(pair->plies, 2);
	assert_contains(pair->pgn->str, "{Draw by the length of the game}");
}

static void chess960_castles_king_onto_rook(void **state G_GNUC_UNUSED)
{
	g_autoptr(Pair) pair =
		play((Conditions){ .nodes = 1, .chess960 = true }, mocked("a", "Moves=f1g1"),
		     mocked("b", ""), "4k3/8/8/8/8/8/8/5KRR w G - 98 60");
	assert_contains(contents("b.log"), "\nsetoption name UCI_Chess960 value true\n");
	assert_contains(contents("b.log"), "/5KRR w G - 98 60 moves f1g1\n");
	assert_contains(pair->pgn->str, "[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN \"4k3/");
	assert_contains(pair->pgn->str, "\n60. O-O ");
}

/* The tags aside, on one line. */
static char *movetext(const char *pgn)
{
	g_autoptr(GRegex) layout =
		g_regex_new("(^\\[.*|\\{[^}]*}|\\s)+", G_REGEX_MULTILINE, 0, NULL);
	return g_regex_replace_literal(layout, pgn, -1, 0, " ", 0, NULL);
}

/* pgn-extract replays the games, and writes its own SAN. */
static void check_with_pgn_extract(const char *pgn)
{
	g_autoptr(GString) out = g_string_new(NULL), err = g_string_new(NULL);
	Process process = { .argv = (const char *[]){ "pgn-extract", "-s", "--quiet", NULL },
			    .input = pgn,
			    .out = sink_string(out),
			    .err = sink_string(err) };
	ProcessResult result;
	assert_true(process_run(&process, &result, NULL));
	assert_string_equal(err->str, "");
	g_autofree char *ours = movetext(pgn), *theirs = movetext(out->str);
	assert_string_equal(ours, theirs);
	assert_contains(out->str, "[White \"the \\\"toy\\\" \\\\ \\\\x0a\"]");
}

static void the_toy_beats_random_moves_in_sound_pgn(void **state G_GNUC_UNUSED)
{
	Player toy = { "the \"toy\" \\ \n", "toy" }, mock = { "mock", "mock" };
	g_autoptr(GString) pgn = g_string_new(NULL);
	int half_points = 0;
	for (int chess960 = 0; chess960 < 2; chess960++) {
		g_autoptr(Openings) openings = openings_new(NULL, chess960, 1, NULL);
		g_autoptr(Arena) arena =
			arena_new(&(Conditions){ .nodes = 200, .chess960 = chess960 }, 3);
		for (int i = 0; i < 15; i++)
			arena_queue(arena, i % 3 ? &toy : &mock, i % 3 == 2 ? &toy : &mock,
				    openings_next(openings));
		while (arena_pending(arena)) {
			g_autoptr(Pair) pair = arena_wait(arena, NULL);
			bool mirror = pair->sides[0].player == pair->sides[1].player;
			assert_int_equal(pair->identical, mirror);
			half_points += mirror ? 0 : pair->half_points;
			g_string_append(pgn, pair->pgn->str);
		}
	}
	assert_in_range(half_points, 36, 40);
	assert_int_equal(occurrences(pgn->str, "[Termination \"normal\"]"), 60);
	check_with_pgn_extract(pgn->str);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		arena_test(an_engine_is_told_no_more_than_it_needs),
		arena_test(a_trimmed_list_begins_at_the_last_pawn_move),
		arena_test(clocks_run_and_gain),
		arena_test(options_match_in_any_case_and_unknown_ones_are_noted),
		arena_test(any_style_of_output_gives_the_same_games),
		arena_test(the_last_node_count_of_each_move_counts),
		arena_test(a_win_is_adjudicated_only_if_both_agree),
		arena_test(a_draw_is_adjudicated_late_and_after_the_rules),
		arena_test(a_finished_position_is_never_searched),
		arena_test(a_game_cannot_go_on_for_ever),
		arena_test(chess960_castles_king_onto_rook),
		arena_test(the_toy_beats_random_moves_in_sound_pgn),
	};
	return cmocka_run_group_tests(tests, engines_find, NULL);
}

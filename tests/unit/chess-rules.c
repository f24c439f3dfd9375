/* The rules of chess, and its notations. */
#include "chess-common.h"
#include "chess/invent.h"

static Position position_of(const char *fen, bool chess960)
{
	Position position;
	const char *problem = fen_read(&position, fen, chess960);
	if (problem)
		fail_msg("%s: %s", fen, problem);
	return position;
}

static long perft(const Position *position, int depth)
{
	Move moves[MOVES_MAX];
	int count = position_moves(position, ALL_SQUARES, ALL_SQUARES, moves);
	long leaves = depth == 1 ? count : 0;
	while (depth > 1 && count--) {
		Position after = *position;
		position_play(&after, moves[count]);
		leaves += perft(&after, depth - 1);
	}
	return leaves;
}

static void perft_gives_the_known_counts(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *fen;
		int depth;
		long leaves;
	} cases[] = {
		{ FEN_START, 5, 4865609 },
		{ "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4085603 },
		{ "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11030083 },
		{ "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 5, 15833292 },
		{ "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 4, 2103487 },
		{ "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - -", 4,
		  3894594 },
		{ "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -", 5, 8146062 },
		{ "2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe -", 4, 667366 },
		{ "b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE -", 5, 6417013 },
		{ "qbbnnrkr/2pp2pp/p7/1p2pp2/8/P3PP2/1PPP1KPP/QBBNNR1R w hf -", 4, 382958 },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		Position position = position_of(cases[i].fen, true);
		assert_int_equal(perft(&position, cases[i].depth), cases[i].leaves);
	}
}

static void check_round_trips(const Position *position, const Move *moves, int count)
{
	char text[FEN_BYTES];
	Position read = position_of(fen_write(position, text), position->chess960);
	assert_memory_equal(&read, position, offsetof(Position, chess960));
	assert_int_equal(position_has_moves(position), count > 0);
	for (int i = 0; i < count; i++) {
		assert_int_equal(move_read(position, move_write(position, moves[i], text)),
				 moves[i]);
		assert_int_equal(san_read(position, san_write(position, moves[i], text)), moves[i]);
	}
}

static void what_is_written_reads_back(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int game = 0; game < 100; game++) {
		Position position = invent_start(game % 2 ? game * 9 : 518, game % 2);
		Move moves[MOVES_MAX];
		for (int ply = 0, count = 1; count && ply < 200; ply++) {
			count = position_moves(&position, ALL_SQUARES, ALL_SQUARES, moves);
			check_round_trips(&position, moves, count);
			if (count)
				position_play(&position, moves[g_rand_int_range(random, 0, count)]);
		}
	}
}

static void moves_are_spelled_by_the_book(void **state G_GNUC_UNUSED)
{
	static const char queens[] = "8/7k/8/8/8/Q7/8/Q1Q4K w - -";
	static const char wings[] = "1n2k3/P7/8/3pP3/8/8/8/R3K2R w KQ d6";
	static const struct {
		const char *fen, *read, *san, *uci;
		bool chess960;
	} cases[] = {
		{ queens, "Qa1b2", "Qa1b2", "a1b2" },
		{ queens, "Qa3-b2", "Q3b2", "a3b2" },
		{ queens, "Qc1b2!?", "Qcb2", "c1b2" },
		{ queens, "Qh3", "Qh3+", "a3h3" },
		{ "4k3/4r3/8/8/8/8/4N3/1N2K3 w - -", "Nc3", "Nc3", "b1c3" },
		{ wings, "ab8Q", "axb8=Q+", "a7b8q" },
		{ wings, "a8=n", "a8=N", "a7a8n" },
		{ wings, "exd6", "exd6", "e5d6" },
		{ wings, "0-0", "O-O", "e1g1" },
		{ wings, "O-O-O", "O-O-O", "e1c1" },
		{ wings, "O-O", "O-O", "e1h1", true },
		{ "4k3/8/8/8/8/8/8/6KR w H -", "O-O", "O-O", "g1h1", true },
		{ "6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8", "Ra8#", "a1a8" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		char text[MOVE_BYTES];
		Position position = position_of(cases[i].fen, cases[i].chess960);
		Move move = san_read(&position, cases[i].read);
		assert_string_equal(move_write(&position, move, text), cases[i].uci);
		assert_string_equal(san_write(&position, move, text), cases[i].san);
	}
	Position position = position_of(wings, false);
	const char *wrong[] = { "",   "0000", "(none)", "a1a1", "a7a8", "a7a8k", "e5e6q", "e1h1",
				"a8", "d6",   "Kh1",    "O-",   "N",    "=Q",    "e5e6e7" };
	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
		assert_int_equal(move_read(&position, wrong[i]), NO_MOVE);
		assert_int_equal(san_read(&position, wrong[i]), NO_MOVE);
	}
	position = position_of(queens, false);
	assert_int_equal(san_read(&position, "Qab2"), NO_MOVE);
	/* Castling would take the rook from between the king and a check. */
	position = position_of("4k3/8/8/8/8/8/8/qRK5 w B -", true);
	assert_int_equal(san_read(&position, "O-O-O"), NO_MOVE);
}

static void positions_are_read_in_every_dialect(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "rr2k2r/8/8/8/8/8/8/RR2K2R w HBha - 3 7", " w KBkq - 3 7" },
		{ "rr2k2r/8/8/8/8/8/8/RR2K2R b Qb -", " b Qb - 0 1" },
		{ " 4k3/8/8/3pP3/8/8/8/4K3\tw  -  d6 0 0", " w - d6 0 1" },
		{ "4k3/8/8/3p4/8/8/8/4K3 w - d6 0 2", " w - - 0 2" },
		{ "4k3/8/8/8/8/8/8/R3K3 w - - hmvc 12; c0 \"a; hmvc 5\"; fmvn 40;",
		  " w - - 12 40" },
		{ "4k3/8/8/8/8/8/8/R3K3 w - -; bm Ra8+", " w - - 0 1" },
		{ "4k3/8/8/8/8/8/8/R3K3 w - - 1 99999999999999999999", " w - - 1 9999" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		char text[FEN_BYTES];
		Position position = position_of(cases[i][0], true);
		assert_string_equal(strchr(fen_write(&position, text), ' '), cases[i][1]);
	}
}

static void unsound_positions_are_refused(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "", "8 ranks" },
		{ "4k3/8/8/8/8/8/4K3 w - -", "8 ranks" },
		{ "4k4/8/8/8/8/8/8/4K3 w - -", "8 ranks" },
		{ "4k3/8/8/8/8/8/8/4K3", "second field" },
		{ "4k3/8/8/8/8/8/8/4K3 w", "fourth field" },
		{ "4k3/8/8/8/8/8/8/4K3 w - e6", "fourth field" },
		{ "4k3/8/8/8/8/8/8/4K3 w x -", "third field" },
		{ "8/8/8/8/8/8/8/4K3 w - -", "one king" },
		{ "4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - -", "16 pieces" },
		{ "4k2P/8/8/8/8/8/8/4K3 w - -", "last rank" },
		{ "4k2R/8/8/8/8/8/8/4K3 w - -", "in check" },
		{ "4k3/8/8/8/8/8/8/R3K3 w K -", "do not fit" },
		{ "4k3/8/8/8/8/8/8/RR2K3 w AB -", "do not fit" },
		{ "4k3/8/8/8/8/8/8/1R2K3 w Q -", "Chess960" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		Position position;
		const char *problem = fen_read(&position, cases[i][0], false);
		assert_contains(problem ? problem : "", cases[i][1]);
	}
}

static void games_end_by_the_rules_and_no_sooner(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *fen, *moves;
		Ending ending;
	} cases[] = {
		{ FEN_START, "f3 e5 g4 Qh4", ENDING_MATE },
		{ "rk2Q3/1p4p1/1B6/4p3/p5p1/2Kp2P1/PP4P1/R7 b q - 0 34", "", ENDING_MATE },
		{ "4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88", "Qh8", ENDING_MATE },
		{ "4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 98 88", "Qd8 Qe1",
		  ENDING_FIFTY_MOVES },
		{ "7k/8/6K1/8/8/8/8/5Q2 w - - 99 1", "Qf7", ENDING_STALEMATE },
		{ "4k3/8/8/8/8/8/4r3/4KN2 w - -", "Kxe2", ENDING_MATERIAL },
		{ "2b1k3/8/8/8/8/8/8/4KB2 w - -", "", ENDING_MATERIAL },
		{ "1b2k3/8/8/8/8/8/8/4KB2 w - -", "", ENDING_NONE },
		{ "1n2k3/8/8/8/8/8/8/4KN2 w - -", "", ENDING_NONE },
		{ "4k3/8/8/8/8/8/8/4KNN1 w - -", "", ENDING_NONE },
		{ FEN_START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", ENDING_REPETITION },
		/* The pawn that could take en passant is pinned. */
		{ "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1",
		  "h5 Rh6 Rh7 Re6 Rg7 Rh6 Rh7 Re6 Rg7", ENDING_REPETITION },
		{ "4k3/7p/8/6P1/8/8/8/4K3 b - -", "h5 Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1 Ke8 Kd1",
		  ENDING_REPETITION },
		{ "4k3/8/8/8/8/8/8/4K2R w K -", "Rg1 Kd8 Rh1 Ke8 Rg1 Kd8 Rh1 Ke8 Rg1",
		  ENDING_REPETITION },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		Position start = position_of(cases[i].fen, true);
		Game game;
		game_begin(&game, &start);
		g_auto(GStrv) moves = g_strsplit(cases[i].moves, " ", 0);
		for (char **san = moves; *san; san++) {
			assert_int_equal(game_ending(&game), ENDING_NONE);
			assert_true(san_read(&game.now, *san));
			game_play(&game, san_read(&game.now, *san));
		}
		assert_int_equal(game_ending(&game), cases[i].ending);
	}
}

static void a_lone_piece_mates_only_with_the_right_help(void **state G_GNUC_UNUSED)
{
	static const char *const able[] = { "4k3/p7/8/8/8/8/8/4KN2 w - -",
					    "r3k3/8/8/8/8/8/8/4KN2 w - -",
					    "n3k3/8/8/8/8/8/8/4KB2 w - -" };
	static const char *const unable[] = { "4k3/p7/8/8/8/8/8/4K3 w - -",
					      "q3k3/8/8/8/8/8/8/4KN2 w - -",
					      "r3k3/8/8/8/8/8/8/4KB2 w - -" };
	for (size_t i = 0; i < G_N_ELEMENTS(able); i++) {
		Position yes = position_of(able[i], false), no = position_of(unable[i], false);
		assert_true(position_can_mate(&yes, WHITE));
		assert_false(position_can_mate(&no, WHITE));
	}
}

static void there_are_960_starts(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRegex) sound = g_regex_new("^(?=.*b(..)*b)\\w*r\\w*k\\w*r\\w*/p", 0, 0, NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (int number = 0; number < 960; number++) {
		char fen[FEN_BYTES];
		Position start = invent_start(number, true);
		assert_true(g_regex_match(sound, fen_write(&start, fen), 0, NULL));
		assert_true(g_hash_table_add(seen, g_strdup(fen)));
		assert_int_equal(!strcmp(fen, FEN_START), number == 518);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(perft_gives_the_known_counts),
		cmocka_unit_test(what_is_written_reads_back),
		cmocka_unit_test(moves_are_spelled_by_the_book),
		cmocka_unit_test(positions_are_read_in_every_dialect),
		cmocka_unit_test(unsound_positions_are_refused),
		cmocka_unit_test(games_end_by_the_rules_and_no_sooner),
		cmocka_unit_test(a_lone_piece_mates_only_with_the_right_help),
		cmocka_unit_test(there_are_960_starts),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

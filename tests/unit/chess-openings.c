/* Books, and openings that are made up. */
#include "chess-common.h"
#include "chess/reader.h"

#define SICILIAN "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq"
#define INDIAN "rnbqkb1r/pppppppp/5n2/8/3P4/8/PPP1PPPP/RNBQKBNR w KQkq"
#define MATED "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq"

static guint32 next_key(Openings *openings)
{
	g_autoptr(Opening) opening = openings_next(openings);
	return opening_key(opening);
}

static void a_book_is_the_same_however_it_is_spelled(void **state G_GNUC_UNUSED)
{
	static const char *const books[] = {
		INDIAN " - 1 2\n" SICILIAN " c6 0 2",
		"\xef\xbb\xbf" SICILIAN " -\r\n\r\n  " INDIAN " - bm c4; id \"x\";\r\n",
		"# two\r" SICILIAN " -\r" INDIAN " -\r" SICILIAN " - 0 9\r" MATED " -\r",
		"1. e4 c5\n1. d4 Nf6\n",
		"[FEN \"" INDIAN " -\"]\n\n[FEN \"" SICILIAN " -\"]\n",
		"1. e4 c5 * 1.d4 Nf6 1/2-1/2 1. f3 e5 2. g4 Qh4# 0-1",
		"[Event \"a \\\"b\\\" ] {\"]\n\n1. e4 {a\n[note] ( ;\n%} 1... c5!? $1 (1... e5 "
		"{)}\n"
		"(1... e6 2. Zz9)) ; 2. Nf3\n\n[White \"\"][Black \"\"]\n% 1. c4\n1.d4$2 Nf6 +- "
		"*\n",
		"[SetUp \"1\"]\r\n[FEN \"" INDIAN " - 1 2\"]\r\n\r\n*\r\n\r\ne2e4 c7c5\r\n",
	};
	g_autoptr(Openings) plain = openings_from(SICILIAN " -\n" INDIAN " -\n", false, 7, NULL);
	guint32 keys[] = { next_key(plain), next_key(plain) };
	for (size_t i = 0; i < G_N_ELEMENTS(books); i++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(Openings) openings = openings_from(books[i], false, 7, &error);
		assert_string_equal(error ? error->message : "", "");
		assert_string_equal(openings_digest(openings), openings_digest(plain));
		assert_int_equal(next_key(openings), keys[0]);
		assert_int_equal(next_key(openings), keys[1]);
	}
	g_autoptr(Openings) other = openings_from("1. e4 c5 * 1. d4 d5 *", false, 7, NULL);
	assert_string_not_equal(openings_digest(other), openings_digest(plain));
}

/* Notes hold both, so they must never change. */
static void keys_and_digests_are_fixed(void **state G_GNUC_UNUSED)
{
	g_autoptr(Openings) openings = openings_from(SICILIAN " -", false, 1, NULL);
	assert_int_equal(next_key(openings), 0x2e45d348);
	assert_string_equal(openings_digest(openings), "429d4bc6c8969593");
}

static void a_position_survives_the_book(void **state G_GNUC_UNUSED)
{
	static const char fen[] = "rr2k2r/8/8/8/3pP3/8/Q1n2b2/RR3K1R b KBq e3 0 300";
	g_autoptr(Openings) openings = openings_from(fen, true, 1, NULL);
	g_autoptr(Opening) opening = openings_next(openings);
	char text[FEN_BYTES];
	assert_string_equal(fen_write(&opening_game(opening)->now, text), fen);
}

static void check_refused(const char *path, const char *message)
{
	g_autoptr(GError) error = NULL;
	assert_null(openings_new(path, false, 1, &error));
	assert_true(error_is(error, ERROR_INPUT));
	assert_contains(error->message, message);
}

static void an_unsound_book_is_refused_with_its_line(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ SICILIAN " -\r\n\r\njunk\033[2J\r\n",
		  "book:3: cannot use the position 'junk\\x1b" },
		{ "hello", "book:1: 'hello' is not a position or a legal move" },
		{ "1. e4 e5 *\n1. e4 e5\n2. Ke3 *", "book:3: the move 'Ke3' is illegal" },
		{ "1. e4 -- *", "book:1: the move '--' is illegal" },
		{ "\n1. e4 {\n\n", "book:2: a comment is never closed" },
		{ "1. e4 (1. d4\n[Event \"\"]\n1. c4 *", "book:1: a variation is never closed" },
		{ "1. e4 ) *", "book:1: ')' closes nothing" },
		{ "[Event \"x\n", "book:1: '[Event \"x' is not a tag" },
		{ "\n[FEN \"8/8 w\"]", "book:2: cannot use the position" },
		{ "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -",
		  "only possible in Chess960" },
		{ "", "has no opening" },
		{ MATED " -", "has no opening" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		assert_true(files_write("book", cases[i][0], NULL));
		check_refused("book", cases[i][1]);
	}
	assert_true(g_file_set_contents("book", "\xff\xfer\0n\0", 6, NULL));
	check_refused("book", "book:1: this is binary or UTF-16");
	check_refused("missing", "cannot read the book 'missing'");
	check_refused(".", "Is a directory");
}

static void a_book_past_a_limit_is_refused(void **state G_GNUC_UNUSED)
{
	g_autofree char *line = g_strnfill(LIMIT_BOOK_LINE_BYTES + 1, ' ');
	assert_true(files_write("book", line, NULL));
	check_refused("book", "book:1: the line is longer than 1 MiB");
	assert_int_equal(truncate("book", LIMIT_BOOK_BYTES + 1), 0);
	check_refused("book", "larger than 1024 MiB");
	g_autoptr(GString) game = g_string_new(NULL);
	for (int ply = 0; ply <= GAME_PLIES; ply += 4)
		g_string_append(game, "Nf3 Nf6 Ng1 Ng8\n");
	assert_true(files_write("book", game->str, NULL));
	check_refused("book", "book:251: an opening may have at most 1000 half-moves");
}

static void damaged_books_are_read_or_refused(void **state G_GNUC_UNUSED)
{
	static const char *const books[] = {
		SICILIAN " c6 0 2 hmvc 3;",
		"[FEN \"" INDIAN " -\"]\n2. c4 {a} e6 (2... g6 $1) 3. Nc3 Bb4 4. e3 O-O 1-0",
	};
	static const char noise[] = "[]{}()\"$*;/.-=\n 019KkqbBOx\xff";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int i = 0; i < 1000; i++) {
		g_autofree char *text = g_strdup(books[i % 2]);
		for (int n = 0; n <= i % 3; n++)
			text[g_rand_int_range(random, 0, (int)strlen(books[i % 2]))] =
				noise[g_rand_int_range(random, 0, sizeof noise)];
		g_autoptr(GError) error = NULL;
		g_autoptr(Openings) openings = openings_from(text, i % 4 < 2, 1, &error);
		assert_true(openings ? next_key(openings) : error_is(error, ERROR_INPUT));
	}
}

/* Returns how many began at the same position as the first. */
static int check_distinct(Openings *openings, int count, int least_plies)
{
	g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
	guint64 first = 0;
	int same_start = 0;
	for (int i = 0; i < count; i++) {
		g_autoptr(Opening) opening = openings_next(openings);
		const Game *game = opening_game(opening);
		assert_true(g_hash_table_add(keys, GUINT_TO_POINTER(opening_key(opening))));
		assert_int_equal(game_ending(game), ENDING_NONE);
		assert_in_range(game->length, least_plies, 60);
		first = i ? first : position_hash(&game->start);
		same_start += position_hash(&game->start) == first;
	}
	return same_start;
}

static void a_small_book_is_never_replayed(void **state G_GNUC_UNUSED)
{
	g_autoptr(Openings) openings = openings_from(SICILIAN " -\n" INDIAN " -\n", false, 1, NULL);
	assert_int_equal(check_distinct(openings, 2, 0), 1);
	assert_in_range(check_distinct(openings, 400, 4), 150, 250);
	/* Here the only move ends the game. */
	g_autoptr(Openings) dead_end = openings_from("7k/8/8/8/8/8/1q6/K7 w - -", false, 1, NULL);
	assert_int_equal(check_distinct(dead_end, 20, 0), 1);
}

static void the_seed_decides_and_what_was_played_is_left_out(void **state G_GNUC_UNUSED)
{
	assert_true(
		files_write("book", "e4 * d4 * c4 * f4 * b3 * g3 * Nf3 * Nc3 * e3 * d3 *", NULL));
	for (int with_book = 0; with_book < 2; with_book++) {
		const char *book = with_book ? "book" : NULL;
		g_autoptr(Openings) first = openings_new(book, false, 1, NULL);
		g_autoptr(Openings) same = openings_new(book, false, 1, NULL);
		g_autoptr(Openings) resumed = openings_new(book, false, 1, NULL);
		g_autoptr(Openings) other = openings_new(book, false, 1 + (1ULL << 32), NULL);
		g_autoptr(GHashTable) played = g_hash_table_new(NULL, NULL);
		int alike = 0;
		for (int i = 0; i < 100; i++) {
			guint32 key = next_key(first);
			assert_int_equal(next_key(same), key);
			alike += next_key(other) == key;
			openings_exclude(resumed, key);
			g_hash_table_add(played, GUINT_TO_POINTER(key));
		}
		assert_in_range(alike, 0, 5);
		assert_int_equal(strlen(openings_digest(first)), with_book ? 16 : 0);
		for (int i = 0; i < 100; i++)
			assert_true(g_hash_table_add(played, GUINT_TO_POINTER(next_key(resumed))));
	}
}

static void made_up_openings_are_distinct_and_sane(void **state G_GNUC_UNUSED)
{
	g_autoptr(Openings) openings = openings_new(NULL, false, 1, NULL);
	g_autoptr(Openings) shuffled = openings_new(NULL, true, 1, NULL);
	assert_int_equal(check_distinct(openings, 500, 10), 500);
	assert_in_range(check_distinct(shuffled, 300, 10), 1, 5);
	for (int i = 0; i < 500; i++) {
		g_autoptr(Opening) opening = openings_next(openings);
		const Position *now = &opening_game(opening)->now;
		assert_true(game_has_usual_start(opening_game(opening)));
		assert_false(position_in_check(now, now->turn));
		assert_int_equal(now->kinds[KING] & ~(RANK_SQUARES(0) | RANK_SQUARES(7)), 0);
		assert_int_equal(squares_count(now->colours[WHITE]),
				 squares_count(now->colours[BLACK]));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_book_is_the_same_however_it_is_spelled),
		cmocka_unit_test(keys_and_digests_are_fixed),
		cmocka_unit_test(a_position_survives_the_book),
		cmocka_unit_test(an_unsound_book_is_refused_with_its_line),
		cmocka_unit_test(a_book_past_a_limit_is_refused),
		cmocka_unit_test(damaged_books_are_read_or_refused),
		cmocka_unit_test(a_small_book_is_never_replayed),
		cmocka_unit_test(the_seed_decides_and_what_was_played_is_left_out),
		cmocka_unit_test(made_up_openings_are_distinct_and_sane),
	};
	return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

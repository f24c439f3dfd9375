#include "chess/opening.h"

#include "chess/book.h"
#include "chess/invent.h"
#include "chess/notation.h"

#define MADE_UP_PLIES 10
#define ADDED_PLIES 4     /* to an opening of the book, once all have been used */
#define TRIES 20          /* for a balanced line, which a book's position may not allow */
#define MISSES_PER_MOVE 4 /* lines that were used already, before they grow by a move */
#define BOOK_MISSES 64    /* after so many, the book is taken to have no more to give */
#define USUAL_START 518

struct Opening {
	Game game;
};

struct Openings {
	Book *book;
	bool chess960;
	char digest[17];
	GRand *random;
	guint64 drawn;    /* from the book */
	GHashTable *used; /* keys */
};

void opening_free(Opening *opening)
{
	g_free(opening);
}

guint32 opening_key(const Opening *opening)
{
	return (guint32)position_hash(&opening->game.now);
}

const Game *opening_game(const Opening *opening)
{
	return &opening->game;
}

char *opening_write(const Opening *opening)
{
	char fen[FEN_BYTES], move[MOVE_BYTES];
	Game game;
	game_begin(&game, &opening->game.start);
	GString *text = g_string_new(fen_write(&game.start, fen));
	for (int ply = 0; ply < opening->game.length; ply++) {
		g_string_append_printf(text, ",%s",
				       move_write(&game.now, opening->game.moves[ply], move));
		game_play(&game, opening->game.moves[ply]);
	}
	return g_string_free(text, FALSE);
}

Opening *opening_read(const char *text, bool chess960, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ",", GAME_PLIES);
	g_autofree Opening *opening = g_new(Opening, 1);
	Position start;
	bool sound = *parts && !fen_read(&start, *parts, chess960);
	if (sound)
		game_begin(&opening->game, &start);
	for (char **word = parts; sound && *++word;) {
		Move move = move_read(&opening->game.now, *word);
		if ((sound = move != NO_MOVE))
			game_play(&opening->game, move);
	}
	if (!sound)
		error_set(error, ERROR_SYSTEM, "the opening '%.200s' cannot be read", text);
	return sound ? g_steal_pointer(&opening) : NULL;
}

Openings *openings_new(const char *book, bool chess960, guint64 seed, GError **error)
{
	g_autoptr(Openings) openings = g_new(Openings, 1);
	guint32 halves[] = { (guint32)seed, (guint32)(seed >> 32) };
	*openings = (Openings){ .chess960 = chess960,
				.random = g_rand_new_with_seed_array(halves, 2),
				.used = g_hash_table_new(NULL, NULL) };
	if (book && !(openings->book = book_read(book, chess960, error)))
		return NULL;
	if (book)
		g_snprintf(openings->digest, sizeof openings->digest, "%016" G_GINT64_MODIFIER "x",
			   book_hash(openings->book));
	return g_steal_pointer(&openings);
}

void openings_free(Openings *openings)
{
	if (!openings)
		return;
	book_free(openings->book);
	g_rand_free(openings->random);
	g_hash_table_unref(openings->used);
	g_free(openings);
}

const char *openings_digest(const Openings *openings)
{
	return openings->digest;
}

void openings_exclude(Openings *openings, guint32 key)
{
	g_hash_table_add(openings->used, GUINT_TO_POINTER(key));
}

/* False if it has been used, or cannot be played on. */
static bool claim(Openings *openings, const Opening *opening)
{
	return !game_ending(&opening->game) &&
	       g_hash_table_add(openings->used, GUINT_TO_POINTER(opening_key(opening)));
}

/* Goes round and round the book, and shuffles it on the way. */
static void draw_from_book(Openings *openings, Game *game)
{
	guint size = book_size(openings->book), index = (guint)(openings->drawn++ % size);
	book_swap(openings->book, index,
		  (guint)g_rand_int_range(openings->random, (gint32)index, (gint32)size));
	book_get(openings->book, index, game);
}

static void draw_start(Openings *openings, Game *game)
{
	int number = openings->chess960 ? g_rand_int_range(openings->random, 0, 960) : USUAL_START;
	Position start = invent_start(number, openings->chess960);
	game_begin(game, &start);
}

static void extend(Game *game, int plies, GRand *random)
{
	Position now = game->now;
	int length = game->length;
	for (int tries = 1; !invent_moves(game, plies, random) && tries < TRIES; tries++) {
		game->now = now;
		game->length = length;
	}
}

Opening *openings_next(Openings *openings)
{
	Opening *opening = g_new0(Opening, 1);
	while (openings->book && openings->drawn < book_size(openings->book)) {
		draw_from_book(openings, &opening->game);
		if (claim(openings, opening))
			return opening;
	}
	for (int misses = 0;; misses++) {
		bool from_book = openings->book && misses < BOOK_MISSES;
		if (from_book)
			draw_from_book(openings, &opening->game);
		else
			draw_start(openings, &opening->game);
		int longer = misses % BOOK_MISSES / MISSES_PER_MOVE * 2;
		extend(&opening->game, (from_book ? ADDED_PLIES : MADE_UP_PLIES) + longer,
		       openings->random);
		if (claim(openings, opening))
			return opening;
	}
}

#include "chess/book.h"

#include <string.h>

#include "base/containers.h"
#include "chess/reader.h"

/* A starting position, which `length` moves follow in memory. */
typedef struct {
	Squares occupied;
	guint8 pieces[16]; /* half a byte for each occupied square: colour and kind */
	guint16 castling;  /* the first rank, then the last */
	guint16 halfmoves, number, length;
	guint8 turn, passant;
} __attribute__((packed)) Packed;

typedef struct {
	guint64 hash;
	guint32 offset;
} __attribute__((packed)) Entry;

struct Book {
	bool chess960;
	GByteArray *bytes;
	GArray *entries;
	guint64 hash;
};

static Packed pack(const Game *game)
{
	const Position *start = &game->start;
	Packed packed = { .occupied = position_occupied(start),
			  .castling = (guint16)(start->castling | start->castling >> 48),
			  .halfmoves = (guint16)start->halfmoves,
			  .number = (guint16)start->number,
			  .length = (guint16)game->length,
			  .turn = (guint8)start->turn,
			  .passant = (guint8)start->passant };
	unsigned count = 0;
	int square;
	squares_each(square, packed.occupied)
	{
		Squares piece = (start->colours[BLACK] >> square & 1) << 3 | start->board[square];
		packed.pieces[count / 2] |= (guint8)(piece << count % 2 * 4);
		count++;
	}
	return packed;
}

static Position unpack(const Packed *packed, bool chess960)
{
	Position start = { .castling = (packed->castling & 0xff) | (Squares)(packed->castling >> 8)
									   << 56,
			   .turn = packed->turn,
			   .passant = packed->passant,
			   .halfmoves = packed->halfmoves,
			   .number = packed->number,
			   .chess960 = chess960 };
	int count = 0, square;
	squares_each(square, packed->occupied)
	{
		int piece = packed->pieces[count / 2] >> count % 2 * 4;
		position_put(&start, square, piece >> 3 & 1, piece & 7);
		count++;
	}
	return start;
}

static void add(void *data, const Game *game)
{
	Book *book = data;
	if (game_ending(game))
		return;
	Entry entry = { position_hash(&game->now), book->bytes->len };
	Packed packed = pack(game);
	g_array_append_val(book->entries, entry);
	g_byte_array_append(book->bytes, (const guint8 *)&packed, sizeof packed);
	g_byte_array_append(book->bytes, (const guint8 *)game->moves, game->length * sizeof(Move));
}

static int by_hash(const void *a, const void *b)
{
	guint64 first = ((const Entry *)a)->hash, second = ((const Entry *)b)->hash;
	return (first > second) - (first < second);
}

static void drop_duplicates(Book *book)
{
	g_array_sort(book->entries, by_hash);
	Entry *entries = array_data(Entry, book->entries);
	guint kept = 0;
	array_each (Entry, entry, book->entries)
		if (!kept || entry->hash != entries[kept - 1].hash) {
			entries[kept++] = *entry;
			book->hash = hash_mix(book->hash, entry->hash);
		}
	g_array_set_size(book->entries, kept);
}

Book *book_read(const char *path, bool chess960, GError **error)
{
	g_autoptr(Book) book = g_new(Book, 1);
	*book = (Book){ chess960, g_byte_array_new(), array_new(Entry) };
	if (!reader_read(path, chess960, add, book, error))
		return NULL;
	if (!book->entries->len) {
		error_set(error, ERROR_INPUT, "the book '%s' has no opening that can be played on",
			  path);
		return NULL;
	}
	drop_duplicates(book);
	return g_steal_pointer(&book);
}

void book_free(Book *book)
{
	if (!book)
		return;
	g_byte_array_unref(book->bytes);
	g_array_unref(book->entries);
	g_free(book);
}

guint book_size(const Book *book)
{
	return book->entries->len;
}

void book_get(const Book *book, guint index, Game *game)
{
	const guint8 *bytes = book->bytes->data + array_data(Entry, book->entries)[index].offset;
	const Packed *packed = (const Packed *)bytes;
	Position start = unpack(packed, book->chess960);
	game_begin(game, &start);
	for (int i = 0; i < packed->length; i++) {
		Move move;
		memcpy(&move, bytes + sizeof *packed + i * sizeof move, sizeof move);
		game_play(game, move);
	}
}

void book_swap(Book *book, guint a, guint b)
{
	Entry *entries = array_data(Entry, book->entries), held = entries[a];
	entries[a] = entries[b];
	entries[b] = held;
}

guint64 book_hash(const Book *book)
{
	return book->hash;
}

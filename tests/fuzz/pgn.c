/* A book is refused as bad input, or else it has openings, and none of them has ended. */
#include "chess/book.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Book) book = book_read(fuzz_file(bytes, length), length % 2, &error);
	g_assert_true(book ? !error && book_size(book) : error_is(error, ERROR_INPUT));
	for (guint i = 0; book && i < book_size(book); i++) {
		Game game;
		book_get(book, i, &game);
		g_assert_true(game_ending(&game) == ENDING_NONE);
	}
	return 0;
}

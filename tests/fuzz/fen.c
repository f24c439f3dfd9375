/* A position that is accepted reads back as it is written, and so does each of its moves. */
#include "chess/notation.h"
#include "fuzz.h"

static void check_position(const Position *position)
{
	char fen[FEN_BYTES], text[MOVE_BYTES];
	Position again;
	g_assert_null(fen_read(&again, fen_write(position, fen), position->chess960));
	g_assert_true(position_hash(&again) == position_hash(position));
	Move moves[MOVES_MAX];
	for (int i = position_moves(position, ~(Squares)0, ~(Squares)0, moves); i--;) {
		g_assert_true(move_read(position, move_write(position, moves[i], text)) ==
			      moves[i]);
		g_assert_true(san_read(position, san_write(position, moves[i], text)) == moves[i]);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	g_autofree char *text = g_strndup((const char *)bytes, length);
	Position position;
	for (int chess960 = 0; chess960 < 2; chess960++)
		if (!fen_read(&position, text, chess960))
			check_position(&position);
	return 0;
}

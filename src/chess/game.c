#include "chess/game.h"

#include <string.h>

#include "chess/notation.h"

void game_begin(Game *game, const Position *start)
{
	game->start = game->now = *start;
	game->length = 0;
}

void game_play(Game *game, Move move)
{
	game->hashes[game->length] = position_hash(&game->now);
	game->moves[game->length++] = move;
	position_play(&game->now, move);
}

static bool is_third_time(const Game *game)
{
	int reversible = game->now.halfmoves < game->length ? game->now.halfmoves : game->length;
	if (reversible < 8)
		return false;
	uint64_t hash = position_hash(&game->now);
	int before = 0;
	for (int back = 4; back <= reversible; back += 2)
		before += game->hashes[game->length - back] == hash;
	return before >= 2;
}

Ending game_ending(const Game *game)
{
	const Position *now = &game->now;
	if (!position_has_moves(now))
		return position_in_check(now, now->turn) ? ENDING_MATE : ENDING_STALEMATE;
	if (!position_can_mate(now, WHITE) && !position_can_mate(now, BLACK))
		return ENDING_MATERIAL;
	if (now->halfmoves >= 100)
		return ENDING_FIFTY_MOVES;
	if (is_third_time(game))
		return ENDING_REPETITION;
	return game->length == GAME_PLIES ? ENDING_LENGTH : ENDING_NONE;
}

bool game_has_usual_start(const Game *game)
{
	char fen[FEN_BYTES];
	return !game->start.chess960 && !strcmp(fen_write(&game->start, fen), FEN_START);
}

#include "chess/invent.h"

#include <math.h>
#include <stdlib.h>

/* Merit is in rough centipawns. A move that gains this much more is e times as likely. */
#define TEMPERATURE 14.0
#define MERIT_GAP 30 /* how far one side may get ahead */
#define CASTLING_MERIT 35
#define EXCHANGE_PLIES 6

static const int worth[KINDS] = { [PAWN] = 1, [KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 5, [QUEEN] = 9 };

/* Puts a piece on the free file of the home rank that has `skipped` others to its left. */
static int place(Position *position, int kind, Squares files, int skipped)
{
	files &= ~position_occupied(position);
	while (skipped--)
		files &= files - 1;
	int file = squares_first(files);
	position_put(position, file, WHITE, kind);
	position_put(position, file + 56, BLACK, kind);
	position_put(position, file + 8, WHITE, PAWN);
	position_put(position, file + 48, BLACK, PAWN);
	return file;
}

Position invent_start(int number, bool chess960)
{
	Position start = { .number = 1, .chess960 = chess960 };
	place(&start, BISHOP, 0xaa, number % 4);
	place(&start, BISHOP, 0x55, number / 4 % 4);
	place(&start, QUEEN, 0xff, number / 16 % 6);
	int first = 0, second = number / 96;
	for (; second >= 4 - first; first++)
		second -= 4 - first;
	place(&start, KNIGHT, 0xff, first);
	place(&start, KNIGHT, 0xff, first + second);
	place(&start, ROOK, 0xff, 0);
	place(&start, KING, 0xff, 0);
	place(&start, ROOK, 0xff, 0);
	start.castling = start.kinds[ROOK];
	return start;
}

/* In pawns, for the side to move. */
static int material(const Position *position)
{
	int sum = 0;
	for (int kind = PAWN; kind < KING; kind++)
		sum += worth[kind] *
		       (squares_count(position_pieces(position, position->turn, kind)) -
			squares_count(position_pieces(position, !position->turn, kind)));
	return sum;
}

/* Whether the side to move, with `balance` now, can take its way to `goal` or more. */
static bool can_reach(const Position *position, int balance, int goal, int plies)
{
	if (balance >= goal || !plies)
		return balance >= goal;
	Move moves[MOVES_MAX];
	for (int i = position_moves(position, ALL_SQUARES, position->colours[!position->turn],
				    moves);
	     i--;) {
		int taken = balance + worth[position->board[move_to(moves[i])]];
		if (taken < goal)
			continue;
		Position after = *position;
		position_play(&after, moves[i]);
		if (!can_reach(&after, -taken, 1 - goal, plies - 1))
			return true;
	}
	return false;
}

static bool can_win_material(const Position *position, int beyond)
{
	return can_reach(position, material(position), beyond + 1, EXCHANGE_PLIES);
}

/* How well a piece stands, with ranks counted from its own side. */
static int merit(int kind, int file, int rank)
{
	static const int pawns[4][8] = { { 0, 0, -4, -8, -30, -40, -40, -40 },
					 { 0, 0, -4, -25, -35, -40, -40, -40 },
					 { 0, 0, 8, 18, 0, -20, -20, -20 },
					 { 0, 0, 20, 38, 30, 10, 0, 0 } };
	int central = MIN(file, 7 - file);
	switch (kind) {
	case PAWN:
		return pawns[central][rank];
	case KNIGHT:
		return !rank ? 0 : !central ? -25 : rank == 2 ? 30 : rank == 1 ? 10 : 15;
	case BISHOP:
		return !rank ? 0 : !central ? -5 : rank == 2 && central == 3 ? 10 : 22;
	case ROOK:
		return rank ? -40 : 4 * central;
	case QUEEN:
		return rank > 1 ? -25 : 0;
	default:
		return 0;
	}
}

static int gain(const Position *position, Move move)
{
	if (position_is_castling(position, move))
		return CASTLING_MERIT;
	int us = position->turn, flip = us == WHITE ? 0 : 56;
	int from = move_from(move) ^ flip, to = move_to(move) ^ flip;
	int kind = position->board[move_from(move)];
	int sum = merit(kind, to % 8, to / 8) - merit(kind, from % 8, from / 8);
	if (kind == KING)
		return -100;
	if (position->castling & SQUARE(move_from(move)))
		sum -= 40;
	/* The pawns on f and g shelter a king in the centre or on that wing. */
	if (kind == PAWN && position_king(position, us) % 8 >= 4 && from % 8 == 5)
		sum -= 45;
	return kind != PAWN && from >= 8 ? sum - 15 : sum;
}

static int draw_lot(const double *weights, int count, GRand *random)
{
	double total = 0;
	for (int i = 0; i < count; i++)
		total += weights[i];
	double lot = g_rand_double(random) * total;
	while (--count && (lot -= weights[count]) >= 0)
		continue;
	return count;
}

/* A move after which the mover keeps all the material that it could have had, if there is one. */
static Move choose(const Position *position, GRand *random)
{
	Move moves[MOVES_MAX];
	double weights[MOVES_MAX];
	int count = position_moves(position, ALL_SQUARES, ALL_SQUARES, moves);
	int due = material(position);
	while (can_win_material(position, due))
		due++;
	for (int i = 0; i < count; i++)
		weights[i] = exp(gain(position, moves[i]) / TEMPERATURE);
	while (count > 1) {
		int drawn = draw_lot(weights, count, random);
		Position after = *position;
		position_play(&after, moves[drawn]);
		if (!can_win_material(&after, -due))
			return moves[drawn];
		moves[drawn] = moves[--count];
		weights[drawn] = weights[count];
	}
	return moves[0];
}

/* Whether some move leaves the other side unable to do something. */
static bool can_prevent(const Position *position, bool (*can)(const Position *, int), int balance)
{
	Move moves[MOVES_MAX];
	for (int i = position_moves(position, ALL_SQUARES, ALL_SQUARES, moves); i--;) {
		Position after = *position;
		position_play(&after, moves[i]);
		if (!can(&after, balance))
			return true;
	}
	return false;
}

/* `balance` is the other side's. */
static bool can_defend(const Position *position, int balance)
{
	return can_prevent(position, can_win_material, balance);
}

/* Whether nothing hangs, and the side to move has no fork or mate. */
static bool is_quiet(const Position *position)
{
	Position passed = *position;
	passed.turn = !passed.turn;
	passed.passant = 0;
	return !position_in_check(position, position->turn) &&
	       !can_win_material(&passed, material(&passed)) &&
	       !can_prevent(position, can_defend, material(position));
}

bool invent_moves(Game *game, int plies, GRand *random)
{
	int first = game->now.turn, before = material(&game->now), lead = 0;
	for (; plies; plies--) {
		if (game_ending(game))
			return false;
		Move move = choose(&game->now, random);
		lead += (game->now.turn == first ? 1 : -1) * gain(&game->now, move);
		game_play(game, move);
	}
	return abs(lead) <= MERIT_GAP &&
	       material(&game->now) == (game->now.turn == first ? before : -before) &&
	       is_quiet(&game->now);
}

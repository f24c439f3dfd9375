#include "chess/position.h"

#define DARK_SQUARES ((Squares)0xaa55aa55aa55aa55)
#define RISING_DIAGONAL ((Squares)0x8040201008040201)
#define FALLING_DIAGONAL ((Squares)0x0102040810204080)

static Squares beside(Squares set)
{
	return (set & ~FILE_SQUARES(0)) >> 1 | (set & ~FILE_SQUARES(7)) << 1;
}

static Squares ahead(Squares set, int colour)
{
	return colour == WHITE ? set << 8 : set >> 8;
}

static Squares raised(Squares set, int ranks)
{
	return ranks >= 0 ? set << 8 * ranks : set >> -8 * ranks;
}

/* From the lower of two squares to the higher, both included. */
static Squares span(int a, int b)
{
	return a < b ? (SQUARE(b) << 1) - SQUARE(a) : (SQUARE(a) << 1) - SQUARE(b);
}

/* The part of a line through `square` that ends at the nearest piece on either side. */
static Squares slide(Squares line, int square, Squares occupied)
{
	line &= ~SQUARE(square);
	Squares below = line & occupied & (SQUARE(square) - 1), above = (line & occupied) ^ below;
	return line & (above ^ (above - SQUARE(squares_last(below | 1))));
}

static Squares bishop_reach(int square, Squares occupied)
{
	int file = square & 7, rank = square >> 3;
	return slide(raised(RISING_DIAGONAL, rank - file), square, occupied) |
	       slide(raised(FALLING_DIAGONAL, rank + file - 7), square, occupied);
}

static Squares rook_reach(int square, Squares occupied)
{
	return slide(FILE_SQUARES(square & 7), square, occupied) |
	       slide(RANK_SQUARES(square >> 3), square, occupied);
}

static Squares knight_reach(int square)
{
	Squares one = beside(SQUARE(square)), two = beside(one) ^ SQUARE(square);
	return one << 16 | one >> 16 | two << 8 | two >> 8;
}

static Squares king_reach(int square)
{
	Squares row = beside(SQUARE(square)) | SQUARE(square);
	return (row | row << 8 | row >> 8) ^ SQUARE(square);
}

/* The opponent's pieces that would attack one of `colour` on `square`. */
static Squares attackers(const Position *position, int square, int colour, Squares occupied)
{
	const Squares *kinds = position->kinds;
	return position->colours[!colour] &
	       ((ahead(beside(SQUARE(square)), colour) & kinds[PAWN]) |
		(knight_reach(square) & kinds[KNIGHT]) | (king_reach(square) & kinds[KING]) |
		(bishop_reach(square, occupied) & (kinds[BISHOP] | kinds[QUEEN])) |
		(rook_reach(square, occupied) & (kinds[ROOK] | kinds[QUEEN])));
}

bool position_in_check(const Position *position, int colour)
{
	return attackers(position, position_king(position, colour), colour,
			 position_occupied(position));
}

/* Where the piece could go if checks did not matter, castling aside. */
static Squares reach(const Position *position, int from)
{
	Squares occupied = position_occupied(position);
	int us = position->turn, kind = position->board[from];
	if (kind == PAWN) {
		Squares front = ahead(SQUARE(from), us), step = front & ~occupied;
		Squares leap = ahead(step & RANK_SQUARES(us == WHITE ? 2 : 5), us) & ~occupied;
		Squares passant = position->passant ? SQUARE(position->passant) : 0;
		return step | leap | (beside(front) & (position->colours[!us] | passant));
	}
	Squares set = kind == KNIGHT ? knight_reach(from) : kind == KING ? king_reach(from) : 0;
	if (kind == BISHOP || kind == QUEEN)
		set |= bishop_reach(from, occupied);
	if (kind == ROOK || kind == QUEEN)
		set |= rook_reach(from, occupied);
	return set & ~position->colours[us];
}

static bool is_passant(const Position *position, int from, int to)
{
	return to && to == position->passant && position->board[from] == PAWN;
}

static bool keeps_king_safe(const Position *position, int from, int to)
{
	int us = position->turn;
	int king = position->board[from] == KING ? to : position_king(position, us);
	Squares taken = SQUARE(is_passant(position, from, to) ? to ^ 8 : to);
	Squares occupied = (position_occupied(position) & ~SQUARE(from) & ~taken) | SQUARE(to);
	return !(attackers(position, king, us, occupied) & ~taken);
}

static int castled_rook(Move move)
{
	return move_castled_king(move) + (move_to(move) > move_from(move) ? -1 : 1);
}

static bool may_castle(const Position *position, Move move)
{
	int king = move_from(move), rook = move_to(move), square;
	Squares others = position_occupied(position) ^ SQUARE(king) ^ SQUARE(rook);
	Squares walk = span(king, move_castled_king(move));
	if (others & (walk | span(rook, castled_rook(move))))
		return false;
	/* The rook is left out: in Chess960 it may be all that shields the king's new square. */
	squares_each(square,
		     walk) if (attackers(position, square, position->turn, others)) return false;
	return true;
}

int position_moves(const Position *position, Squares from, Squares to, Move moves[MOVES_MAX])
{
	int us = position->turn, king = position_king(position, us), count = 0, origin, target;
	Squares occupied = position_occupied(position);
	/* Out of check, only the king and what stands in line with it can expose it. */
	Squares risky =
		attackers(position, king, us, occupied)
			? ALL_SQUARES
			: SQUARE(king) | bishop_reach(king, occupied) | rook_reach(king, occupied);
	squares_each(origin, from & position->colours[us])
	{
		squares_each(target, reach(position, origin) & to)
		{
			if ((risky & SQUARE(origin) || is_passant(position, origin, target)) &&
			    !keeps_king_safe(position, origin, target))
				continue;
			if (position->board[origin] != PAWN || target >> 3 != HOME_RANK(!us))
				moves[count++] = move_new(origin, target, NO_PIECE);
			else
				for (int kind = QUEEN; kind > PAWN; kind--)
					moves[count++] = move_new(origin, target, kind);
		}
	}
	if (from & SQUARE(king))
		squares_each(target,
			     position->castling & position->colours[us] &
				     to) if (may_castle(position, move_new(king, target, NO_PIECE)))
			moves[count++] = move_new(king, target, NO_PIECE);
	return count;
}

bool position_has_moves(const Position *position)
{
	int from, to;
	squares_each(from, position->colours[position->turn]) squares_each(
		to, reach(position, from)) if (keeps_king_safe(position, from, to)) return true;
	/* In Chess960, castling can be the only move. */
	Move moves[MOVES_MAX];
	return position_moves(position, ALL_SQUARES, position->castling, moves);
}

void position_set_passant(Position *position, int square)
{
	int from;
	position->passant = square;
	Squares pawns = position_pieces(position, position->turn, PAWN);
	squares_each(from, beside(SQUARE(square ^ 8)) &
				   pawns) if (keeps_king_safe(position, from, square)) return;
	position->passant = 0;
}

static void lift(Position *position, int square)
{
	position->colours[WHITE] &= ~SQUARE(square);
	position->colours[BLACK] &= ~SQUARE(square);
	position->kinds[position->board[square]] &= ~SQUARE(square);
	position->castling &= ~SQUARE(square);
	position->board[square] = NO_PIECE;
}

void position_play(Position *position, Move move)
{
	int us = position->turn, from = move_from(move), to = move_to(move);
	int kind = position->board[from];
	bool castles = position_is_castling(position, move);
	bool resets = kind == PAWN || (position->board[to] && !castles);
	lift(position, is_passant(position, from, to) ? to ^ 8 : to);
	lift(position, from);
	if (castles) {
		position_put(position, move_castled_king(move), us, KING);
		position_put(position, castled_rook(move), us, ROOK);
	} else {
		position_put(position, to, us, move_promotion(move) ? move_promotion(move) : kind);
	}
	if (kind == KING)
		position->castling &= ~RANK_SQUARES(HOME_RANK(us));
	position->halfmoves = resets ? 0 : position->halfmoves + 1;
	position->number += us == BLACK;
	position->turn = !us;
	position->passant = 0;
	if (kind == PAWN && (from ^ to) == 16)
		position_set_passant(position, (from + to) / 2);
}

bool position_can_mate(const Position *position, int colour)
{
	const Squares *kinds = position->kinds;
	Squares ours = position->colours[colour] & ~kinds[KING];
	if (!ours || ours & (kinds[PAWN] | kinds[ROOK] | kinds[QUEEN]))
		return ours;
	/* A minor piece needs the king hemmed in by something that cannot parry the check. */
	if (ours & kinds[KNIGHT])
		return ours & (ours - 1) ||
		       position->colours[!colour] & ~kinds[KING] & ~kinds[QUEEN];
	return kinds[PAWN] || kinds[KNIGHT] ||
	       (kinds[BISHOP] & DARK_SQUARES && kinds[BISHOP] & ~DARK_SQUARES);
}

/* The constants are those of SplitMix64. */
uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) + 0x9e3779b97f4a7c15;
	hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
	hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
	return hash ^ hash >> 31;
}

uint64_t position_hash(const Position *position)
{
	/* Castling rooks stand on the outer ranks, which leaves the bits between them free. */
	uint64_t state = position->castling | (uint64_t)(position->passant * 2 + position->turn)
						      << 8;
	uint64_t hash = hash_mix(hash_mix(0, state), position->colours[WHITE]);
	for (int kind = PAWN; kind <= KING; kind++)
		hash = hash_mix(hash, position->kinds[kind]);
	return hash;
}

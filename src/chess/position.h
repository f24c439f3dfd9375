/* The rules of chess and Chess960. Plain C without GLib, so that the test engine can use it too. */
#ifndef CRUCIBLE_CHESS_POSITION_H
#define CRUCIBLE_CHESS_POSITION_H

#include <stdbool.h>
#include <stdint.h>

/* A set of squares. Bit 0 is a1, bit 7 is h1 and bit 63 is h8. */
typedef uint64_t Squares;

#define ALL_SQUARES (~(Squares)0)
#define SQUARE(square) ((Squares)1 << (square))
#define FILE_SQUARES(file) ((Squares)0x0101010101010101 << (file))
#define RANK_SQUARES(rank) ((Squares)0xff << 8 * (rank))
#define HOME_RANK(colour) ((colour)*7)

/* The lowest and the highest of a set that is not empty. */
#define squares_first(set) __builtin_ctzll(set)
#define squares_last(set) (63 - __builtin_clzll(set))
#define squares_count(set) __builtin_popcountll(set)

/* NOLINTBEGIN(bugprone-macro-parentheses): `square` is declared */

/* Sets the int `square` to each member in turn. */
#define squares_each(square, set)                                                                  \
	for (Squares square##_left = (set);                                                        \
	     square##_left && (square = squares_first(square##_left), true);                       \
	     square##_left &= square##_left - 1)

/* NOLINTEND(bugprone-macro-parentheses) */

enum { WHITE, BLACK };
enum { NO_PIECE, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS };

/* In castling, the king moves onto its own rook. */
typedef uint16_t Move;

#define NO_MOVE 0
#define move_new(from, to, promotion) ((Move)((from) | (to) << 6 | (promotion) << 12))
#define move_from(move) ((move)&63)
#define move_to(move) ((move) >> 6 & 63)
#define move_promotion(move) ((move) >> 12)

/* More than a king and fifteen queens have. */
#define MOVES_MAX 416

/* Each side has one king and at most 16 pieces. */
typedef struct {
	Squares colours[2], kinds[KINDS];
	Squares castling;  /* the rooks that still may */
	uint8_t board[64]; /* the kind on each square */
	int turn;
	int passant;   /* where a pawn can legally take en passant, or 0 */
	int halfmoves; /* since the last capture or pawn move */
	int number;    /* of the move, from 1 */
	bool chess960; /* decides only how castling is written */
} Position;

static inline Squares position_occupied(const Position *position)
{
	return position->colours[WHITE] | position->colours[BLACK];
}

static inline Squares position_pieces(const Position *position, int colour, int kind)
{
	return position->colours[colour] & position->kinds[kind];
}

static inline int position_king(const Position *position, int colour)
{
	return squares_first(position_pieces(position, colour, KING));
}

static inline bool position_is_castling(const Position *position, Move move)
{
	return position->colours[position->turn] & SQUARE(move_to(move));
}

/* Where the king ends up when it castles. */
static inline int move_castled_king(Move move)
{
	return (move_from(move) & 56) + (move_to(move) > move_from(move) ? 6 : 2);
}

/* Puts a piece on an empty square. */
static inline void position_put(Position *position, int square, int colour, int kind)
{
	position->colours[colour] |= SQUARE(square);
	position->kinds[kind] |= SQUARE(square);
	position->board[square] = (uint8_t)kind;
}

/* Records that a pawn has just passed over `square`, if it can be taken there. */
void position_set_passant(Position *position, int square);

bool position_in_check(const Position *position, int colour);

/* Lists the legal moves from one set of squares to another, and returns how many there are. */
int position_moves(const Position *position, Squares from, Squares to, Move moves[MOVES_MAX]);

bool position_has_moves(const Position *position);

/* The move must be legal. */
void position_play(Position *position, Move move);

/* False if the material rules out a mate by `colour`, even with the other side's help. */
bool position_can_mate(const Position *position, int colour);

/* Equal for positions that are the same under the repetition rule. Stored data depends on it. */
uint64_t position_hash(const Position *position);

/* Stirs a value into a hash. */
uint64_t hash_mix(uint64_t hash, uint64_t value);

#endif

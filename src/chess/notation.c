#include "chess/notation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOWER_CASE 0x20

static const char letters[] = " PNBRQK";

/* Of a letter in either case. */
static int kind_of(char letter)
{
	static const uint8_t kinds[256] = { ['p'] = PAWN, ['n'] = KNIGHT, ['b'] = BISHOP,
					    ['r'] = ROOK, ['q'] = QUEEN,  ['k'] = KING };
	return kinds[(uint8_t)letter | LOWER_CASE];
}

static char in_colour(int letter, int colour)
{
	return (char)(colour == BLACK ? letter | LOWER_CASE : letter);
}

static bool is_file(char c)
{
	return c >= 'a' && c <= 'h';
}

static bool is_rank(char c)
{
	return c >= '1' && c <= '8';
}

/* -1 if the text does not begin with a square. */
static int square_read(const char *text)
{
	return is_file(text[0]) && is_rank(text[1]) ? (text[1] - '1') * 8 + text[0] - 'a' : -1;
}

static char *square_write(int square, char *at)
{
	*at++ = (char)('a' + square % 8);
	*at++ = (char)('1' + square / 8);
	return at;
}

/* False if there were none. */
static bool skip_blanks(const char **at)
{
	const char *start = *at;
	while (**at == ' ' || **at == '\t')
		++*at;
	return *at > start;
}

static bool read_board(Position *position, const char **text)
{
	const char *at = *text;
	for (int rank = 7; rank >= 0; rank--) {
		int file = 0;
		for (; file < 8; at++)
			if (is_rank(*at))
				file += *at - '0';
			else if (kind_of(*at))
				position_put(position, rank * 8 + file++, *at >= 'a', kind_of(*at));
			else
				return false;
		if (file > 8 || (rank && *at++ != '/'))
			return false;
	}
	*text = at;
	return true;
}

static const char *check_pieces(const Position *position)
{
	for (int colour = WHITE; colour <= BLACK; colour++) {
		if (squares_count(position_pieces(position, colour, KING)) != 1)
			return "each side needs one king";
		if (squares_count(position->colours[colour]) > 16)
			return "a side has more than 16 pieces";
	}
	if (position->kinds[PAWN] & (RANK_SQUARES(0) | RANK_SQUARES(7)))
		return "a pawn is on the first or last rank";
	return position_in_check(position, !position->turn) ? "the side not to move is in check"
							    : NULL;
}

/* The rook that K or Q stands for, as a set: the outermost on that side of the king. */
static Squares outer_rook(const Position *position, int colour, bool kingside)
{
	Squares below = SQUARE(position_king(position, colour)) - 1;
	Squares rooks = position_pieces(position, colour, ROOK) & RANK_SQUARES(HOME_RANK(colour)) &
			(kingside ? ~below : below);
	return rooks ? SQUARE(kingside ? squares_last(rooks) : squares_first(rooks)) : 0;
}

static const char *read_castling_right(Position *position, char letter)
{
	int colour = letter >= 'a', king = position_king(position, colour);
	Squares home = RANK_SQUARES(HOME_RANK(colour)), rook;
	letter |= LOWER_CASE;
	if (letter == 'k' || letter == 'q')
		rook = outer_rook(position, colour, letter == 'k');
	else if (is_file(letter))
		rook = FILE_SQUARES(letter - 'a') & home & position_pieces(position, colour, ROOK);
	else
		return "the third field is not castling rights or '-'";
	Squares wing = rook < SQUARE(king) ? SQUARE(king) - 1 : ~(SQUARE(king) - 1);
	if (!rook || !(home & SQUARE(king)) || position->castling & home & wing & ~rook)
		return "the castling rights do not fit the kings and rooks";
	if (!position->chess960 && (king % 8 != 4 || !(rook & (FILE_SQUARES(0) | FILE_SQUARES(7)))))
		return "the castling rights are only possible in Chess960";
	position->castling |= rook;
	return NULL;
}

static const char *read_castling(Position *position, const char **at)
{
	const char *problem = NULL;
	if (**at == '-')
		++*at;
	else
		for (; !problem && **at > ' '; ++*at)
			problem = read_castling_right(position, **at);
	return problem;
}

static bool read_passant(Position *position, const char **at)
{
	if (**at == '-') {
		++*at;
		return true;
	}
	int square = square_read(*at);
	if (square / 8 != (position->turn == WHITE ? 5 : 2) || position->board[square] ||
	    !(position_pieces(position, !position->turn, PAWN) & SQUARE(square ^ 8)))
		return false;
	position_set_passant(position, square);
	*at += 2;
	return true;
}

static bool read_counter(const char **at, int least, int *counter)
{
	if (!skip_blanks(at) || **at < '0' || **at > '9')
		return false;
	long value = strtol(*at, (char **)at, 10);
	*counter = value < least ? least : value > COUNTER_MAX ? COUNTER_MAX : (int)value;
	return true;
}

static void read_counters(Position *position, const char *at)
{
	if (read_counter(&at, 0, &position->halfmoves))
		read_counter(&at, 1, &position->number);
	while (*at) {
		skip_blanks(&at);
		bool halfmoves = !strncmp(at, "hmvc", 4);
		if (halfmoves || !strncmp(at, "fmvn", 4)) {
			at += 4;
			read_counter(&at, !halfmoves,
				     halfmoves ? &position->halfmoves : &position->number);
		}
		for (bool quoted = false; *at && (*at++ != ';' || quoted);)
			quoted ^= at[-1] == '"';
	}
}

const char *fen_read(Position *position, const char *text, bool chess960)
{
	*position = (Position){ .number = 1, .chess960 = chess960 };
	skip_blanks(&text);
	if (!read_board(position, &text) || (*text && !skip_blanks(&text)))
		return "the board is not 8 ranks of 8 squares";
	position->turn = *text == 'b';
	if (!*text || !strchr("wb", *text++) || (*text && !skip_blanks(&text)))
		return "the second field is not 'w' or 'b'";
	const char *problem = check_pieces(position);
	if (problem || (problem = read_castling(position, &text)))
		return problem;
	if (!skip_blanks(&text) || !read_passant(position, &text))
		return "the fourth field is not '-' or a square that a pawn just passed";
	read_counters(position, text);
	return NULL;
}

static char *write_board(const Position *position, char *at)
{
	for (int rank = 7; rank >= 0; rank--) {
		for (int square = rank * 8; square < rank * 8 + 8; square++) {
			int colour = (int)(position->colours[BLACK] >> square & 1);
			if (position->board[square])
				*at++ = in_colour(letters[position->board[square]], colour);
			else if (square % 8 && is_rank(at[-1]))
				at[-1]++;
			else
				*at++ = '1';
		}
		*at++ = rank ? '/' : ' ';
	}
	return at;
}

static char *write_castling(const Position *position, char *at)
{
	for (int colour = WHITE; colour <= BLACK; colour++)
		for (int file = 7; file >= 0; file--) {
			Squares rook = SQUARE(HOME_RANK(colour) * 8 + file) & position->castling;
			if (!rook)
				continue;
			bool kingside = rook > SQUARE(position_king(position, colour));
			bool outer = rook == outer_rook(position, colour, kingside);
			*at++ = in_colour(outer ? "QK"[kingside] : 'A' + file, colour);
		}
	if (!position->castling)
		*at++ = '-';
	return at;
}

char *fen_write(const Position *position, char text[FEN_BYTES])
{
	char *at = write_board(position, text), passant[3] = "-";
	*at++ = "wb"[position->turn];
	*at++ = ' ';
	at = write_castling(position, at);
	if (position->passant)
		square_write(position->passant, passant);
	snprintf(at, (size_t)(text + FEN_BYTES - at), " %s %d %d", passant, position->halfmoves,
		 position->number);
	return text;
}

static int written_target(const Position *position, Move move)
{
	bool as_king_move = position_is_castling(position, move) && !position->chess960;
	return as_king_move ? move_castled_king(move) : move_to(move);
}

Move move_read(const Position *position, const char *text)
{
	int from = square_read(text), to = from < 0 ? -1 : square_read(text + 2);
	if (to < 0 || (text[4] && (text[5] || !kind_of(text[4]))))
		return NO_MOVE;
	Move moves[MOVES_MAX];
	for (int i = position_moves(position, SQUARE(from), SQUARE(to) | position->castling, moves);
	     i--;)
		if (written_target(position, moves[i]) == to &&
		    move_promotion(moves[i]) == kind_of(text[4]))
			return moves[i];
	return NO_MOVE;
}

char *move_write(const Position *position, Move move, char text[MOVE_BYTES])
{
	char *at =
		square_write(written_target(position, move), square_write(move_from(move), text));
	if (move_promotion(move))
		*at++ = in_colour(letters[move_promotion(move)], BLACK);
	*at = '\0';
	return text;
}

static Move only_move(const Position *position, Squares from, Squares to, int promotion)
{
	Move moves[MOVES_MAX], found = NO_MOVE;
	for (int i = position_moves(position, from, to, moves); i--;) {
		if (move_promotion(moves[i]) != promotion)
			continue;
		if (found)
			return NO_MOVE;
		found = moves[i];
	}
	return found;
}

static Move read_san_castling(const Position *position, const char *text, size_t length)
{
	if ((length != 3 && length != 5) ||
	    (strncmp(text, "O-O-O", length) != 0 && strncmp(text, "0-0-0", length) != 0))
		return NO_MOVE;
	Squares king = position_pieces(position, position->turn, KING);
	Squares rooks = position->castling & position->colours[position->turn];
	return only_move(position, king, rooks & (length == 3 ? ~(king - 1) : king - 1), NO_PIECE);
}

Move san_read(const Position *position, const char *text)
{
	const char *end = text + strlen(text);
	while (end > text && strchr("+#!?", end[-1]))
		end--;
	if (*text == 'O' || *text == '0')
		return read_san_castling(position, text, (size_t)(end - text));
	int kind = *text < 'a' && kind_of(*text) ? kind_of(*text++) : PAWN;
	int promotion = end > text && kind_of(end[-1]) ? kind_of(*--end) : NO_PIECE;
	end -= promotion && end > text && end[-1] == '=';
	int to = end - text < 2 ? -1 : square_read(end -= 2);
	if (to < 0)
		return NO_MOVE;
	Squares from = position->kinds[kind];
	if (text < end && is_file(*text))
		from &= FILE_SQUARES(*text++ - 'a');
	else if (kind == PAWN)
		from &= FILE_SQUARES(to % 8);
	if (text < end && is_rank(*text))
		from &= RANK_SQUARES(*text++ - '1');
	text += text < end && (*text == 'x' || *text == '-');
	Squares target = SQUARE(to) & ~position->colours[position->turn];
	return text == end ? only_move(position, from, target, promotion) : NO_MOVE;
}

/* As much of a piece's origin as tells it from the others that could make the move. */
static char *write_origin(const Position *position, Move move, char *at)
{
	int from = move_from(move);
	Move moves[MOVES_MAX];
	Squares rivals = 0, others = position->kinds[position->board[from]] ^ SQUARE(from);
	for (int i = position_moves(position, others, SQUARE(move_to(move)), moves); i--;)
		rivals |= SQUARE(move_from(moves[i]));
	bool same_file = rivals & FILE_SQUARES(from % 8);
	if (rivals && (!same_file || rivals & RANK_SQUARES(from / 8)))
		*at++ = (char)('a' + from % 8);
	if (same_file)
		*at++ = (char)('1' + from / 8);
	return at;
}

static char *write_plain_move(const Position *position, Move move, char *at)
{
	int from = move_from(move), to = move_to(move), kind = position->board[from];
	bool takes = kind == PAWN ? from % 8 != to % 8 : position->board[to] != NO_PIECE;
	if (kind != PAWN) {
		*at++ = letters[kind];
		at = write_origin(position, move, at);
	} else if (takes) {
		*at++ = (char)('a' + from % 8);
	}
	if (takes)
		*at++ = 'x';
	at = square_write(to, at);
	if (move_promotion(move)) {
		*at++ = '=';
		*at++ = letters[move_promotion(move)];
	}
	return at;
}

char *san_write(const Position *position, Move move, char text[MOVE_BYTES])
{
	char *at = text;
	if (position_is_castling(position, move))
		at += sprintf(text, "%s", move_to(move) > move_from(move) ? "O-O" : "O-O-O");
	else
		at = write_plain_move(position, move, text);
	Position after = *position;
	position_play(&after, move);
	if (position_in_check(&after, after.turn))
		*at++ = position_has_moves(&after) ? '+' : '#';
	*at = '\0';
	return text;
}

/*
 * A small UCI engine: alpha-beta with quiescence, over material and where the pieces stand. Under
 * a node or depth limit it always plays the same. It reads no command while it searches.
 *
 *   cc -O1 -Isrc tests/engines/toy.c src/chess/position.c src/chess/notation.c src/chess/game.c
 */
#include <time.h>

#include "protocol.h"
#include "weights.h"

#define MATE 30000
#define MAX_PLY 64
#define UNLIMITED_DEPTH 6 /* for a `go` with no limit */
#define ENDGAME_PIECES 6

typedef struct {
	long nodes, node_limit;
	double deadline; /* in milliseconds, or 0 */
	bool stopped;
	Move best;
	int score;
	int played; /* plies before the root */
	uint64_t hashes[GAME_PLIES + MAX_PLY];
	Move killers[MAX_PLY];
} Search;

static const int values[KINDS] = { 0,          PAWN_VALUE, KNIGHT_VALUE, BISHOP_VALUE,
				   ROOK_VALUE, QUEEN_VALUE };

static double milliseconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The rank is counted from the piece's own side. */
static int placement(int kind, int file, int rank, bool endgame)
{
	int inward = file < 4 ? file : 7 - file, central = inward + (rank < 4 ? rank : 7 - rank);
	switch (kind) {
	case PAWN:
		return PAWN_ADVANCE * (rank - 1) * (rank - 1) +
		       (rank > 2 ? inward * CENTRE / 2 : 0);
	case ROOK:
		return (rank == 6 ? ROOK_SEVENTH : 0) + inward;
	case QUEEN:
		return central;
	case KING:
		return endgame ? KING_ACTIVITY * central : -KING_SHELTER * (inward + rank);
	default:
		return CENTRE * central;
	}
}

static int evaluate(const Position *position)
{
	Squares pieces =
		position_occupied(position) ^ position->kinds[PAWN] ^ position->kinds[KING];
	bool endgame = squares_count(pieces) <= ENDGAME_PIECES;
	int sums[2] = { 0 }, square;
	for (int colour = WHITE; colour <= BLACK; colour++)
		squares_each(square, position->colours[colour])
		{
			int kind = position->board[square], rank = square >> 3 ^ HOME_RANK(colour);
			sums[colour] += values[kind] + placement(kind, square & 7, rank, endgame);
		}
	return sums[position->turn] - sums[!position->turn];
}

static int urgency(const Position *position, Move move, Move favourite, int bonus)
{
	int victim = position_is_castling(position, move) ? 0 : position->board[move_to(move)];
	if (victim || move_promotion(move))
		return (move == favourite ? bonus : 0) + 16 * (victim + move_promotion(move)) -
		       position->board[move_from(move)];
	return move == favourite ? bonus : 0;
}

/* Takes the most urgent move out of the list. */
static Move pick(Move *moves, int *urgencies, int count)
{
	int best = 0;
	for (int i = 1; i < count; i++)
		if (urgencies[i] > urgencies[best])
			best = i;
	Move move = moves[best];
	moves[best] = moves[count - 1];
	urgencies[best] = urgencies[count - 1];
	return move;
}

/* Counts a node. The search goes on at least until it has a move. */
static bool must_stop(Search *search)
{
	search->nodes++;
	bool late = search->deadline && !(search->nodes & 127) && milliseconds() > search->deadline;
	bool spent = search->node_limit && search->nodes >= search->node_limit;
	return search->stopped |= search->best && (late || spent);
}

static bool is_drawn(Search *search, const Position *position, int ply)
{
	int now = search->played + ply;
	search->hashes[now] = position_hash(position);
	for (int back = 4; back <= position->halfmoves && back <= now; back += 2)
		if (search->hashes[now - back] == search->hashes[now])
			return true;
	return position->halfmoves >= 100;
}

/* At a depth of 0 or less, only captures are tried. */
static int explore(Search *search, const Position *position, int depth, int ply, int alpha,
		   int beta)
{
	if (must_stop(search) || (depth >= 0 && is_drawn(search, position, ply) && ply))
		return 0;
	bool checked = depth >= 0 && position_in_check(position, position->turn);
	bool quiescent = depth <= 0 && !checked;
	if (quiescent || ply == MAX_PLY - 1) {
		int standing = evaluate(position);
		if (standing >= beta || ply == MAX_PLY - 1)
			return standing;
		alpha = standing > alpha ? standing : alpha;
	}
	Move moves[MOVES_MAX];
	int urgencies[MOVES_MAX];
	Squares targets = quiescent ? position->colours[!position->turn] : ALL_SQUARES;
	int count = position_moves(position, ALL_SQUARES, targets, moves);
	if (!count && !quiescent)
		return checked ? ply - MATE : 0;
	for (int i = 0; i < count; i++)
		urgencies[i] = ply ? urgency(position, moves[i], search->killers[ply], 1)
				   : urgency(position, moves[i], search->best, 1000);
	for (; count > 0 && alpha < beta; count--) {
		Move move = pick(moves, urgencies, count);
		Position after = *position;
		position_play(&after, move);
		int score = -explore(search, &after, depth - 1, ply + 1, -beta, -alpha);
		if (search->stopped)
			return 0;
		if (score <= alpha)
			continue;
		alpha = score;
		search->killers[ply] = move;
		if (!ply) {
			search->best = move;
			search->score = score;
		}
	}
	return alpha;
}

/* In milliseconds, or 0 for no limit. */
static double time_to_use(const char *go, int turn)
{
	double left = (double)command_number(go, turn == WHITE ? " wtime " : " btime ");
	double increment = (double)command_number(go, turn == WHITE ? " winc " : " binc ");
	long moves = command_number(go, " movestogo ");
	double share = left / (double)(moves ? moves + 1 : 25) + increment / 2;
	if (!left)
		return 0.9 * (double)command_number(go, " movetime ");
	return share < left / 2 ? share : left / 2;
}

static void go(const Game *game, const char *line)
{
	double time = time_to_use(line, game->now.turn);
	Search search = { .node_limit = command_number(line, " nodes "),
			  .deadline = time ? milliseconds() + time : 0,
			  .played = game->length };
	memcpy(search.hashes, game->hashes, (size_t)game->length * sizeof *game->hashes);
	long limit = command_number(line, " depth ");
	if (!limit)
		limit = time || search.node_limit ? MAX_PLY : UNLIMITED_DEPTH;
	int depth = 0;
	while (depth < limit && !search.stopped && abs(search.score) < MATE - MAX_PLY)
		explore(&search, &game->now, ++depth, 0, -MATE, MATE);
	int plies = MATE - abs(search.score),
	    mate = search.score > 0 ? (plies + 1) / 2 : -plies / 2;
	char text[MOVE_BYTES];
	printf("info depth %d score %s %d nodes %ld\nbestmove %s\n", depth,
	       plies <= MAX_PLY ? "mate" : "cp", plies <= MAX_PLY ? mate : search.score,
	       search.nodes, search.best ? move_write(&game->now, search.best, text) : "0000");
}

int main(void)
{
	char line[COMMAND_BYTES] = "position startpos";
	bool chess960 = false;
	Game game = { 0 };
	do {
		if (!strcmp(line, "uci"))
			puts("id name Toy\nid author git crucible\n"
			     "option name UCI_Chess960 type check default false\nuciok");
		else if (command_is(line, "isready"))
			puts("readyok");
		else if (command_is(line, "setoption name UCI_Chess960 "))
			chess960 = strstr(line, "true");
		else if (command_is(line, "position"))
			command_position(line, chess960, &game);
		else if (command_is(line, "go"))
			go(&game, line);
	} while (command_read(line));
	return 0;
}

#include "chess/referee.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "chess/notation.h"

/* An engine that is out of time, and does not answer `stop` within this, has stalled. */
#define STOP_SECONDS 1.0

static const char *const colour_names[] = { "White", "Black" };

typedef struct {
	const Conditions *conditions;
	Seat *const *seats;
	Game *game;
	Outcome *outcome;
	GString *command; /* "position …", kept up to date move by move */
	bool lists_moves;
	char *fixed_limits; /* the part of `go` that never changes */
	double clocks[2];
	int moves_made[2];
	int winning, level; /* plies for which the scores have said so; negative when Black wins */
} Referee;

static long long milliseconds(double seconds)
{
	return seconds > 0 ? MAX(llround(seconds * 1000), 1) : 0;
}

static char *fixed_limits(const Conditions *conditions)
{
	GString *go = g_string_new("\ngo");
	if (conditions->nodes)
		g_string_append_printf(go, " nodes %d", conditions->nodes);
	if (conditions->depth)
		g_string_append_printf(go, " depth %d", conditions->depth);
	if (conditions->movetime)
		g_string_append_printf(go, " movetime %lld", milliseconds(conditions->movetime));
	return g_string_free(go, FALSE);
}

static void append_go(const Referee *referee)
{
	const Conditions *conditions = referee->conditions;
	GString *command = referee->command;
	g_string_append(command, referee->fixed_limits);
	if (conditions->time) {
		/* Many engines take a time of 0 for no limit. */
		g_string_append_printf(command, " wtime %lld btime %lld",
				       MAX(milliseconds(referee->clocks[WHITE]), 1),
				       MAX(milliseconds(referee->clocks[BLACK]), 1));
		long long increment = milliseconds(conditions->increment);
		if (increment)
			g_string_append_printf(command, " winc %lld binc %lld", increment,
					       increment);
		int made = referee->moves_made[referee->game->now.turn];
		if (conditions->moves)
			g_string_append_printf(command, " movestogo %d",
					       conditions->moves - made % conditions->moves);
	}
	g_string_append_c(command, '\n');
}

static void list_from(Referee *referee, const Position *position)
{
	char fen[FEN_BYTES];
	g_string_printf(referee->command, "position fen %s", fen_write(position, fen));
	referee->lists_moves = false;
}

/* Adds a move to the command, and makes it in `position`. */
static void list_move(Referee *referee, Position *position, Move move)
{
	char text[MOVE_BYTES];
	g_string_append(referee->command, referee->lists_moves ? " " : " moves ");
	g_string_append(referee->command, move_write(position, move, text));
	referee->lists_moves = true;
	position_play(position, move);
	if (referee->conditions->trim && !position->halfmoves)
		list_from(referee, position);
}

static void list_opening(Referee *referee)
{
	const Game *game = referee->game;
	Position position = game->start;
	if (game_has_usual_start(game))
		g_string_assign(referee->command, "position startpos");
	else
		list_from(referee, &position);
	for (int i = 0; i < game->length; i++)
		list_move(referee, &position, game->moves[i]);
}

/* Seconds for this move, or infinity if only nodes or depth are limited. */
static double time_allowed(const Referee *referee)
{
	const Conditions *conditions = referee->conditions;
	double clock = conditions->time ? referee->clocks[referee->game->now.turn] : INFINITY;
	return fmin(clock, conditions->movetime ? conditions->movetime : INFINITY) +
	       conditions->margin;
}

static void press_clock(Referee *referee, double spent)
{
	const Conditions *conditions = referee->conditions;
	int turn = referee->game->now.turn, made = ++referee->moves_made[turn];
	referee->clocks[turn] = fmax(referee->clocks[turn] - spent, 0) + conditions->increment;
	if (conditions->moves && made % conditions->moves == 0)
		referee->clocks[turn] += conditions->time;
}

/* Ends the game against the side to move. `deed` is what it did, and is freed. */
static void forfeit(Referee *referee, Fault fault, char *deed)
{
	static const char *const terminations[FAULTS] = { [FAULT_CRASH] = "abandoned",
							  [FAULT_STALL] = "abandoned",
							  [FAULT_FLAG] = "time forfeit",
							  [FAULT_ILLEGAL] = "rules infraction" };
	const Position *now = &referee->game->now;
	Side *side = referee->seats[now->turn]->side;
	bool drawn = fault == FAULT_FLAG && !position_can_mate(now, !now->turn);
	side->faults[fault] += !drawn;
	*referee->outcome = (Outcome){
		.half_points = drawn ? 1 : 2 * now->turn,
		.termination = terminations[fault],
		.reason = g_strdup_printf("%s %s%s", colour_names[now->turn], deed,
					  drawn ? ", but cannot be mated" : ""),
		.faulted = true,
	};
	char fen[FEN_BYTES];
	g_string_append_printf(side->log, "%s, in %s\n", deed, fen_write(now, fen));
	g_free(deed);
}

static void forfeit_silence(Referee *referee, WireStatus status, double waited)
{
	if (status == WIRE_CLOSED) {
		const Engine *engine = referee->seats[referee->game->now.turn]->engine;
		g_autofree char *end = wire_describe_end(engine->wire);
		forfeit(referee, FAULT_CRASH, g_strdup_printf("crashed: it %s", end));
	} else {
		g_autofree char *time = unit_format(waited, "s");
		forfeit(referee, FAULT_STALL, g_strdup_printf("stalled: no move in %s", time));
	}
}

/* Gets a reply in time, or else forfeits the game. Neither, if the game is cancelled. */
static bool ask(Referee *referee, Reply *reply)
{
	Engine *engine = referee->seats[referee->game->now.turn]->engine;
	double allowed = time_allowed(referee), patience = referee->conditions->patience;
	size_t listed = referee->command->len;
	append_go(referee);
	double began = clock_seconds();
	WireStatus status = engine_search(engine, referee->command->str,
					  began + (isinf(allowed) ? patience : allowed), reply);
	double spent = clock_seconds() - began;
	g_string_truncate(referee->command, listed);
	if (status == WIRE_OK && spent <= allowed) {
		press_clock(referee, spent);
		return true;
	}
	/* This also brings out a crash behind a wrapper, whose pipeline only ends once it is fed.
	 */
	if (status == WIRE_LATE)
		status = engine_search(engine, "stop\n",
				       clock_seconds() + fmin(patience, STOP_SECONDS), reply);
	if (status == WIRE_OK && !isinf(allowed))
		forfeit(referee, FAULT_FLAG, g_strdup("ran out of time"));
	else if (status != WIRE_CANCELLED)
		forfeit_silence(referee, status, spent);
	return false;
}

static void note_reply(Referee *referee, const Reply *reply, int mover)
{
	Side *side = referee->seats[mover]->side;
	if (reply->nodes >= 0) {
		side->nodes += reply->nodes;
		side->searches++;
	}
	int score = mover == WHITE ? reply->score : -reply->score;
	if (!reply->scored || abs(score) < RESIGN_SCORE)
		referee->winning = 0;
	else if (score > 0)
		referee->winning = MAX(referee->winning, 0) + 1;
	else
		referee->winning = MIN(referee->winning, 0) - 1;
	bool level = reply->scored && abs(score) <= DRAW_SCORE && referee->game->now.halfmoves;
	referee->level = level ? referee->level + 1 : 0;
}

static bool take_turn(Referee *referee)
{
	Reply reply;
	if (!ask(referee, &reply))
		return false;
	Position position = referee->game->now;
	Move move = move_read(&position, reply.move);
	if (!move) {
		g_autofree char *text = text_printable(reply.move, false);
		forfeit(referee, FAULT_ILLEGAL,
			g_strdup_printf("made the illegal move '%s'", text));
		return false;
	}
	game_play(referee->game, move);
	note_reply(referee, &reply, position.turn);
	list_move(referee, &position, move);
	return true;
}

static bool decide(Referee *referee, int half_points, bool adjudicated, const char *reason)
{
	*referee->outcome =
		(Outcome){ half_points, adjudicated ? "adjudication" : "normal", g_strdup(reason) };
	return true;
}

static bool is_decided(Referee *referee)
{
	static const char *const draws[] = {
		[ENDING_STALEMATE] = "Draw by stalemate",
		[ENDING_MATERIAL] = "Draw by insufficient material",
		[ENDING_FIFTY_MOVES] = "Draw by the fifty-move rule",
		[ENDING_REPETITION] = "Draw by threefold repetition",
		[ENDING_LENGTH] = "Draw by the length of the game",
	};
	const Position *now = &referee->game->now;
	Ending ending = game_ending(referee->game);
	if (ending == ENDING_MATE)
		return decide(referee, 2 * now->turn, false,
			      now->turn == BLACK ? "White mates" : "Black mates");
	if (ending)
		return decide(referee, 1, ending == ENDING_LENGTH, draws[ending]);
	if (!referee->conditions->adjudicate)
		return false;
	if (referee->winning >= 2 * RESIGN_MOVES)
		return decide(referee, 2, true, "White wins by adjudication");
	if (referee->winning <= -2 * RESIGN_MOVES)
		return decide(referee, 0, true, "Black wins by adjudication");
	return referee->level >= 2 * DRAW_MOVES && now->number > DRAW_AFTER_MOVE &&
	       decide(referee, 1, true, "Draw by adjudication");
}

/* Changes this thread's scheduling policy, if it is `from`. */
static bool change_policy(int from, int to)
{
	return sched_getscheduler(0) == from &&
	       !sched_setscheduler(0, to, &(struct sched_param){ 0 });
}

bool referee_play(const Conditions *conditions, Seat *const seats[2], Game *game, Outcome *outcome)
{
	g_autoptr(GString) command = g_string_new(NULL);
	g_autofree char *limits = fixed_limits(conditions);
	Referee referee = { .conditions = conditions,
			    .seats = seats,
			    .game = game,
			    .outcome = outcome,
			    .command = command,
			    .fixed_limits = limits,
			    .clocks = { conditions->time, conditions->time } };
	*outcome = (Outcome){ .faulted = true };
	list_opening(&referee);
	/*
	 * Where time does not count, we let the engine finish before we read: taking its core for
	 * every `info` line would nearly triple our own cost.
	 */
	bool yielding = isinf(time_allowed(&referee)) && change_policy(SCHED_OTHER, SCHED_BATCH);
	while (!is_decided(&referee) && take_turn(&referee))
		continue;
	if (yielding)
		change_policy(SCHED_BATCH, SCHED_OTHER);
	return outcome->reason;
}

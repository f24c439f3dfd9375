#include "chess/arena.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "chess/pgn.h"
#include "chess/stable.h"

#define ENGINES_PER_BOARD 4 /* two play, and two may wait for their next turn */
#define FILES_PER_ENGINE 3
#define FILES_OTHERWISE 256

/* A pair on its way through the arena. One without an opening tells a board to stop. */
typedef struct {
	Pair *pair;
	Opening *opening;
	Vigil vigil;
} Fixture;

struct Arena {
	Conditions conditions;
	Stable *stable;
	GPtrArray *boards; /* of GThread */
	GAsyncQueue *queued, *played;
	int bell;   /* an eventfd that rings for each pair played */
	int cancel; /* an eventfd that is readable while games are being abandoned */
	int pending;
};

void pair_free(Pair *pair)
{
	if (!pair)
		return;
	for (int i = 0; i < 2; i++)
		g_string_free(pair->sides[i].log, TRUE);
	g_string_free(pair->pgn, TRUE);
	g_free(pair);
}

static void fixture_free(Fixture *fixture)
{
	pair_free(fixture->pair);
	opening_free(fixture->opening);
	g_free(fixture);
}

/* Plays one of a pair's games, in which side `white` has White. False if it has no result. */
static bool play_game(Arena *arena, Pair *pair, int white, Game *game)
{
	Seat players[] = { { .side = &pair->sides[0] }, { .side = &pair->sides[1] } };
	Seat *const seats[] = { &players[white], &players[!white] };
	for (Seat *seat = players; seat < players + 2; seat++) {
		seat->engine = stable_take(arena->stable, seat->side->player, seat->side->log);
		seat->side->absent = !seat->engine;
	}
	Outcome outcome = { 0 };
	bool finished = players[0].engine && players[1].engine &&
			referee_play(&arena->conditions, seats, game, &outcome);
	for (int colour = WHITE; colour <= BLACK; colour++) {
		Engine *engine = seats[colour]->engine;
		if (!engine)
			continue;
		wire_take_stderr(engine->wire, seats[colour]->side->log);
		stable_give_back(arena->stable, engine,
				 !outcome.faulted || colour != game->now.turn);
	}
	if (!finished)
		return false;
	pair->half_points += white ? 2 - outcome.half_points : outcome.half_points;
	pair->identical &= !outcome.faulted;
	pgn_append(pair->pgn, &arena->conditions, seats, game, &outcome);
	g_free(outcome.reason);
	return true;
}

static void play_pair(Arena *arena, Fixture *fixture)
{
	Pair *pair = fixture->pair;
	const Game *opening = opening_game(fixture->opening);
	Game games[] = { *opening, *opening };
	double began = clock_seconds();
	fixture->vigil = vigil_begin();
	pair->identical = true;
	pair->counts = play_game(arena, pair, 0, &games[0]) && !vigil_is_broken(&fixture->vigil) &&
		       play_game(arena, pair, 1, &games[1]);
	pair->identical &= games[0].length == games[1].length &&
			   !memcmp(games[0].moves, games[1].moves, games[0].length * sizeof(Move));
	pair->plies = games[0].length + games[1].length - 2 * opening->length;
	pair->seconds = clock_seconds() - began;
}

static void *board_serve(void *data)
{
	Arena *arena = data;
	Fixture *fixture;
	while ((fixture = g_async_queue_pop(arena->queued))->opening) {
		play_pair(arena, fixture);
		g_async_queue_push(arena->played, fixture);
		eventfd_write(arena->bell, 1);
	}
	g_free(fixture);
	return NULL;
}

/* The usual limit of 1024 open files would allow only some 80 boards. */
static void allow_files(rlim_t count)
{
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur >= count)
		return;
	limit.rlim_cur = MIN(count, limit.rlim_max);
	setrlimit(RLIMIT_NOFILE, &limit);
}

Arena *arena_new(const Conditions *conditions, int boards)
{
	Arena *arena = g_new(Arena, 1);
	*arena = (Arena){ .conditions = *conditions,
			  .boards = g_ptr_array_new(),
			  .queued = g_async_queue_new(),
			  .played = g_async_queue_new(),
			  .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
			  .cancel = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) };
	if (!conditions->patience)
		arena->conditions.patience = ARENA_PATIENCE;
	arena->stable = stable_new(&arena->conditions, boards * ENGINES_PER_BOARD, arena->cancel);
	allow_files((rlim_t)boards * ENGINES_PER_BOARD * FILES_PER_ENGINE + FILES_OTHERWISE);
	interrupt_wake_fd();

	/* Signals are for the caller's thread, and writing to a dead engine must not raise one. */
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	while (boards--)
		g_ptr_array_add(arena->boards, g_thread_new("board", board_serve, arena));
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return arena;
}

void arena_free(Arena *arena)
{
	if (!arena)
		return;
	arena_abandon(arena);
	for (guint i = 0; i < arena->boards->len; i++)
		g_async_queue_push(arena->queued, g_new0(Fixture, 1));
	ptr_array_each (GThread, board, arena->boards)
		g_thread_join(board);
	stable_free(arena->stable);
	g_ptr_array_unref(arena->boards);
	g_async_queue_unref(arena->queued);
	g_async_queue_unref(arena->played);
	close(arena->bell);
	close(arena->cancel);
	g_free(arena);
}

void arena_queue(Arena *arena, const Player *first, const Player *second, Opening *opening)
{
	Pair *pair = g_new(Pair, 1);
	*pair = (Pair){ .sides = { { .player = first, .log = g_string_new(NULL) },
				   { .player = second, .log = g_string_new(NULL) } },
			.opening = opening_key(opening),
			.pgn = g_string_new(NULL) };
	Fixture *fixture = g_new(Fixture, 1);
	*fixture = (Fixture){ pair, opening };
	arena->pending++;
	g_async_queue_push(arena->queued, fixture);
}

int arena_pending(const Arena *arena)
{
	return arena->pending;
}

/* Only here is the vigil sure: a board can run on before this thread has taken SIGCONT. */
static Pair *hand_over(Fixture *fixture)
{
	Pair *pair = g_steal_pointer(&fixture->pair);
	if (vigil_is_broken(&fixture->vigil))
		pair->counts = pair->sides[0].absent = pair->sides[1].absent = false;
	if (!pair->counts) {
		pair->half_points = 0;
		pair->identical = false;
		g_string_truncate(pair->pgn, 0);
		for (int i = 0; i < 2; i++)
			memset(pair->sides[i].faults, 0, sizeof pair->sides[i].faults);
	}
	fixture_free(fixture);
	return pair;
}

Pair *arena_wait(Arena *arena, GError **error)
{
	g_assert(arena->pending > 0);
	while (interrupt_check(error)) {
		Fixture *fixture = g_async_queue_try_pop(arena->played);
		if (fixture) {
			arena->pending--;
			return hand_over(fixture);
		}
		struct pollfd fds[] = { { arena->bell, POLLIN, 0 },
					{ interrupt_wake_fd(), POLLIN, 0 } };
		poll(fds, G_N_ELEMENTS(fds), -1);
		if (fds[0].revents)
			eventfd_read(arena->bell, &(eventfd_t){ 0 });
		if (fds[1].revents)
			interrupt_wake_clear();
	}
	return NULL;
}

void arena_abandon(Arena *arena)
{
	for (Fixture *fixture; (fixture = g_async_queue_try_pop(arena->queued)); arena->pending--)
		fixture_free(fixture);
	eventfd_write(arena->cancel, 1);
	for (; arena->pending; arena->pending--)
		fixture_free(g_async_queue_pop(arena->played));
	eventfd_read(arena->cancel, &(eventfd_t){ 0 });
}

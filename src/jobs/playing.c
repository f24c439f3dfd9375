#include "jobs/playing.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "jobs/games.h"
#include "measure/cores.h"
#include "measure/machine.h"

/* A batch is recorded after this share of the time so far, within these bounds in seconds. */
#define BATCH_SHARE 0.05
#define SHORTEST_BATCH 5
#define LONGEST_BATCH 300

/* Until so many pairs have been played, a game is taken to have so many moves. */
#define PAIRS_TO_TIME 4
#define USUAL_MOVES 60

static bool is_timed(const Conditions *conditions)
{
	return conditions->time > 0 || conditions->movetime > 0;
}

static int count_boards(const Runner *runner, const Summary *summary, GError **error)
{
	const char *setting = runner->jobs
				      ? runner->jobs
				      : repo_config(runner->session->repo, "crucible.jobs", NULL);
	int most = MAX(cores_available(is_timed(&summary->conditions)) / summary->threads, 1);
	gint64 asked = most;
	if (setting && !g_ascii_string_to_signed(setting, 10, 1, LIMIT_BOARDS, &asked, NULL))
		return error_fail(
			error, ERROR_INPUT,
			"'%s' is no number of games at once; give --jobs, or crucible.jobs, "
			"a whole number from 1 to %d",
			setting, LIMIT_BOARDS);
	if (asked > most)
		session_say(runner->session, SAY_NOTICE,
			    "playing %d game%s at once, not %s: the cores cannot give more a fair "
			    "share",
			    most, text_plural((size_t)most), setting);
	return (int)MIN(asked, most);
}

static void batch_clear(void *batch)
{
	g_array_unref(((Batch *)batch)->played);
}

Playing *playing_new(Runner *runner, Subject *subject, GError **error)
{
	int boards = count_boards(runner, subject->summary, error);
	Matches *matches =
		boards ? matches_load(runner->session->store, &subject->series, error) : NULL;
	if (!matches)
		return NULL;
	Playing *playing = g_new(Playing, 1);
	*playing = (Playing){ .matches = matches,
			      .boards = boards,
			      .held = ptr_array_owning(pair_free),
			      .batches = array_new(Batch),
			      .games_fd = games_open(runner->session->repo, subject->series.name),
			      .began = clock_seconds(),
			      .recorded_at = clock_seconds() };
	g_array_set_clear_func(playing->batches, batch_clear);
	roster_init(&playing->roster, runner, subject);
	array_each (guint32, key, matches->openings)
		openings_exclude(subject->openings, *key);
	return playing;
}

void playing_stop(Playing *playing)
{
	g_clear_pointer(&playing->arena, arena_free);
	g_clear_pointer(&playing->turn, lock_release);
}

void playing_free(Playing *playing)
{
	if (!playing)
		return;
	playing_stop(playing);
	g_ptr_array_unref(playing->held);
	g_array_unref(playing->batches);
	roster_release(&playing->roster);
	matches_free(playing->matches);
	if (playing->games_fd >= 0)
		close(playing->games_fd);
	g_free(playing->promise);
	g_free(playing);
}

static const Entrant *entrant_of(const Pair *pair, int side)
{
	return (const Entrant *)pair->sides[side].player;
}

static Batch *batch_for(Playing *playing, const char *const *players)
{
	array_each (Batch, batch, playing->batches)
		if (!memcmp(batch->match.players, players, sizeof batch->match.players))
			return batch;
	g_array_append_val(playing->batches,
			   ((Batch){ { { players[0], players[1] } }, array_new(Played) }));
	return &array_data(Batch, playing->batches)[playing->batches->len - 1];
}

static void count(Playing *playing, const Pair *pair)
{
	Match match = { .score.identical = pair->identical, .seconds = pair->seconds };
	match.score.pairs[pair->half_points] = 1;
	for (int i = 0; i < 2; i++) {
		const Side *side = &pair->sides[i];
		match.players[i] = entrant_of(pair, i)->id;
		match.efforts[i] = (Effort){ side->nodes, side->searches };
		memcpy(match.efforts[i].faults, side->faults, sizeof side->faults);
	}
	matches_count(playing->matches, &match);
	Batch *batch = batch_for(playing, match.players);
	match_add(&batch->match, &match);
	g_array_append_val(batch->played, ((Played){ pair->opening, pair->half_points }));
}

/* Counts the held pairs whose players have both been seen to work since, and drops a failed one's.
 */
static void release_held(Playing *playing, const char *failed)
{
	for (guint i = 0; i < playing->held->len;) {
		const Pair *pair = playing->held->pdata[i];
		const Entrant *first = entrant_of(pair, 0), *second = entrant_of(pair, 1);
		bool spoilt = first->id == failed || second->id == failed;
		bool cleared =
			first->proven && second->proven && !first->strikes && !second->strikes;
		if (cleared && !spoilt)
			count(playing, pair);
		if (cleared || spoilt)
			g_ptr_array_remove_index(playing->held, i);
		else
			i++;
	}
}

static void keep_promise(Playing *playing)
{
	if (!playing->promise || isnan(playing_pair_seconds(playing)))
		return;
	g_autofree char *what = g_steal_pointer(&playing->promise);
	g_autofree char *cost = playing_describe_cost(playing, playing->promised);
	session_say(playing->roster.runner->session, SAY_NOTICE, "%s takes %s", what, cost);
}

static bool take_result(Playing *playing, GError **error)
{
	g_autoptr(Pair) pair = arena_wait(playing->arena, error);
	if (!pair)
		return false;
	roster_review(&playing->roster, pair);
	/* The notes have the results, so a full disk need not stop the match. */
	ssize_t written G_GNUC_UNUSED = write(playing->games_fd, pair->pgn->str, pair->pgn->len);
	for (int side = 0; side < 2; side++) {
		if (roster_check(&playing->roster, &pair->sides[side], error))
			continue;
		playing_stop(playing);
		playing->failed = entrant_of(pair, side)->id;
		release_held(playing, playing->failed);
		return false;
	}
	if (!pair->counts)
		return true;
	playing->roster.runner->games += 2;
	playing->pairs++;
	playing->seconds += pair->seconds;
	g_ptr_array_add(playing->held, g_steal_pointer(&pair));
	release_held(playing, NULL);
	keep_promise(playing);
	return true;
}

int playing_pending(const Playing *playing)
{
	return playing->arena ? arena_pending(playing->arena) : 0;
}

static bool wait_until(Playing *playing, int pending, GError **error)
{
	while (playing_pending(playing) > pending)
		if (!take_result(playing, error))
			return false;
	return true;
}

bool playing_settle(Playing *playing, GError **error)
{
	return wait_until(playing, 0, error);
}

static bool open_arena(Playing *playing, GError **error)
{
	const Conditions *conditions = &playing->roster.subject->summary->conditions;
	if (playing->arena)
		return true;
	if (!builds_take_turn(&playing->roster.runner->builds, is_timed(conditions), &playing->turn,
			      error))
		return false;
	playing->arena = arena_new(conditions, playing->boards);
	return true;
}

bool playing_start(Playing *playing, const char *first, const char *second, GError **error)
{
	Roster *roster = &playing->roster;
	const char *ids[] = { g_intern_string(first), g_intern_string(second) };
	bool ready[] = { roster_is_ready(roster, ids[0]), roster_is_ready(roster, ids[1]) };
	/* A build would take time from the games, and perhaps an engine's directory. */
	if (!wait_until(playing, ready[0] && ready[1] ? playing->boards : 0, error))
		return false;
	if (!ready[0] || !ready[1])
		playing_stop(playing);
	/* The one that is ready goes first, so that the other's build does not push it out. */
	Entrant *entrants[2];
	for (int turn = 0; turn < 2; turn++) {
		int side = turn ^ ready[1];
		playing->failed = ids[side];
		entrants[side] = roster_get(roster, ids[side], error);
		if (!entrants[side])
			return false;
	}
	if (!open_arena(playing, error))
		return false;
	arena_queue(playing->arena, &entrants[0]->player, &entrants[1]->player,
		    openings_next(roster->subject->openings));
	return true;
}

void playing_record(Playing *playing)
{
	const Runner *runner = playing->roster.runner;
	g_autofree char *conditions = summary_describe_games(playing->roster.subject->summary);
	array_each (Batch, batch, playing->batches)
		if (batch->match.players[0] != runner->unrecorded)
			matches_record(playing->matches, runner->session->store, batch, conditions,
				       machine_cpu());
	g_array_set_size(playing->batches, 0);
	playing->recorded_at = clock_seconds();
}

bool playing_commit(Playing *playing, GError **error)
{
	playing_record(playing);
	return runner_record(playing->roster.runner, "Record games", error);
}

bool playing_is_due(const Playing *playing)
{
	double longest = BATCH_SHARE * (playing->recorded_at - playing->began);
	return playing->batches->len && clock_seconds() - playing->recorded_at >=
						CLAMP(longest, SHORTEST_BATCH, LONGEST_BATCH);
}

double playing_pair_seconds(const Playing *playing)
{
	const Conditions *conditions = &playing->roster.subject->summary->conditions;
	if (playing->pairs >= PAIRS_TO_TIME)
		return playing->seconds / playing->pairs / playing->boards;
	if (conditions->nodes || conditions->depth)
		return NAN;
	double controls = conditions->moves ? (double)USUAL_MOVES / conditions->moves : 1;
	double side = conditions->movetime > 0
			      ? USUAL_MOVES * conditions->movetime
			      : controls * conditions->time + USUAL_MOVES * conditions->increment;
	return 4 * side / playing->boards;
}

static double two_digits(double value)
{
	double step = pow(10, fmax(floor(log10(value)) - 1, 0));
	return fmax(round(value / step) * step, 1);
}

char *playing_describe_time(const Playing *playing, double games)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = { { "days", 86400 }, { "h", 3600 }, { "min", 60 }, { "s", 1 } };
	double seconds = games / 2 * playing_pair_seconds(playing);
	size_t i = 0;
	while (i < G_N_ELEMENTS(units) - 1 && seconds < 2 * units[i].seconds)
		i++;
	return g_strdup_printf("%.0f %s", two_digits(seconds / units[i].seconds), units[i].name);
}

char *playing_describe_cost(const Playing *playing, double games)
{
	g_autofree char *time = playing_describe_time(playing, games);
	return g_strdup_printf("about %.0f games, or %s with %d at once", two_digits(games), time,
			       playing->boards);
}

void playing_announce(Playing *playing, const char *what, double games)
{
	g_free(playing->promise);
	playing->promise = g_strdup(what);
	playing->promised = fmax(games, 2);
	keep_promise(playing);
}

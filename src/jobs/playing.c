#include "jobs/playing.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/games.h"

/* A batch is recorded after this share of the time so far, within these bounds in seconds. */
#define BATCH_SHARE 0.05
#define SHORTEST_BATCH 5
#define LONGEST_BATCH 300

/* Until so many pairs have been played, a game is taken to have so many moves. */
#define PAIRS_TO_TIME 4
#define USUAL_MOVES 60

static void batch_clear(void *batch)
{
	g_array_unref(((Batch *)batch)->played);
}

Playing *playing_new(Runner *runner, Subject *subject, GError **error)
{
	Venue *venue = venue_new(runner, subject, error);
	Matches *matches =
		venue ? matches_load(runner->session->store, &subject->series, error) : NULL;
	if (!matches) {
		venue_free(venue);
		return NULL;
	}
	Playing *playing = g_new(Playing, 1);
	*playing = (Playing){ runner,
			      subject,
			      venue,
			      matches,
			      .held = ptr_array_owning(pair_free),
			      .batches = array_new(Batch),
			      .games_fd = games_open(runner->session->repo, subject->series.name),
			      .began = clock_seconds(),
			      .recorded_at = clock_seconds() };
	g_array_set_clear_func(playing->batches, batch_clear);
	array_each (guint32, key, matches->openings)
		openings_exclude(subject->openings, *key);
	return playing;
}

void playing_free(Playing *playing)
{
	if (!playing)
		return;
	venue_free(playing->venue);
	g_ptr_array_unref(playing->held);
	g_array_unref(playing->batches);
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
		match.players[i] = entrant_of(pair, i)->id;
		match.efforts[i] = side_effort(&pair->sides[i]);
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
	session_say(playing->runner->session, SAY_NOTICE, "%s takes %s", what, cost);
}

static bool take_result(Playing *playing, GError **error)
{
	g_autoptr(Pair) pair = venue_wait(playing->venue, error);
	if (!pair)
		return false;
	roster_review(&playing->venue->roster, pair);
	/* The notes have the results, so a full disk need not stop the match. */
	ssize_t written G_GNUC_UNUSED = write(playing->games_fd, pair->pgn->str, pair->pgn->len);
	for (int side = 0; side < 2; side++) {
		if (roster_check(&playing->venue->roster, &pair->sides[side], error))
			continue;
		venue_stop(playing->venue);
		playing->venue->failed = entrant_of(pair, side)->id;
		release_held(playing, playing->venue->failed);
		return false;
	}
	if (!pair->counts)
		return true;
	playing->runner->games += 2;
	playing->pairs++;
	playing->seconds += pair->seconds;
	g_ptr_array_add(playing->held, g_steal_pointer(&pair));
	release_held(playing, NULL);
	keep_promise(playing);
	return true;
}

static bool wait_until(Playing *playing, int pending, GError **error)
{
	while (venue_pending(playing->venue) > pending)
		if (!take_result(playing, error))
			return false;
	return true;
}

bool playing_settle(Playing *playing, GError **error)
{
	return wait_until(playing, 0, error);
}

bool playing_start(Playing *playing, const char *first, const char *second, GError **error)
{
	const char *players[] = { text_intern_string(first), text_intern_string(second) };
	return wait_until(playing, venue_room(playing->venue, players), error) &&
	       venue_queue(playing->venue, players, openings_next(playing->subject->openings),
			   error);
}

void playing_record(Playing *playing)
{
	const Runner *runner = playing->runner;
	g_autofree char *conditions = summary_describe_games(playing->subject->summary);
	array_each (Batch, batch, playing->batches)
		if (batch->match.players[0] != runner->unrecorded)
			matches_record(playing->matches, runner->session->store, batch, conditions,
				       runner_cpu(runner));
	g_array_set_size(playing->batches, 0);
	playing->recorded_at = clock_seconds();
}

bool playing_commit(Playing *playing, GError **error)
{
	playing_record(playing);
	return runner_record(playing->runner, "Record games", error);
}

bool playing_is_due(const Playing *playing)
{
	double longest = BATCH_SHARE * (playing->recorded_at - playing->began);
	return playing->batches->len && clock_seconds() - playing->recorded_at >=
						CLAMP(longest, SHORTEST_BATCH, LONGEST_BATCH);
}

double playing_pair_seconds(const Playing *playing)
{
	const Conditions *conditions = &playing->subject->summary->conditions;
	if (playing->pairs >= PAIRS_TO_TIME)
		return playing->seconds / playing->pairs / venue_boards(playing->venue);
	if (conditions->nodes || conditions->depth)
		return NAN;
	double controls = conditions->moves ? (double)USUAL_MOVES / conditions->moves : 1;
	double side = conditions->movetime > 0
			      ? USUAL_MOVES * conditions->movetime
			      : controls * conditions->time + USUAL_MOVES * conditions->increment;
	return 4 * side / venue_boards(playing->venue);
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
			       venue_boards(playing->venue));
}

void playing_announce(Playing *playing, const char *what, double games)
{
	g_free(playing->promise);
	playing->promise = g_strdup(what);
	playing->promised = fmax(games, 2);
	keep_promise(playing);
}

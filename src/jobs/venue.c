#include "jobs/venue.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/delegating.h"
#include "jobs/worker.h"
#include "measure/cores.h"
#include "notes/match.h"

/* A worker's boards stand idle while the last of a batch ends, and a lost worker loses it all. */
#define PAIRS_PER_CORE 4

static const Summary *summary_of(const Venue *venue)
{
	return venue->roster.subject->summary;
}

static bool is_timed(const Conditions *conditions)
{
	return conditions->time > 0 || conditions->movetime > 0;
}

Venue *venue_new(Runner *runner, Subject *subject, GError **error)
{
	const Summary *summary = subject->summary;
	int most = MAX(cores_available(is_timed(&summary->conditions)) / summary->threads, 1);
	int asked = worker_slots(runner->session->repo, runner->jobs, most, error);
	if (!asked)
		return NULL;
	if (asked > most && !runner->launcher)
		session_say(runner->session, SAY_NOTICE,
			    "playing %d game%s at once, not %d: the cores cannot give more a fair "
			    "share",
			    most, text_plural((size_t)most), asked);
	Venue *venue = g_new(Venue, 1);
	*venue = (Venue){ .boards = MIN(asked, most),
			  .crew = runner->launcher ? delegating_crew(runner, NULL) : NULL };
	roster_init(&venue->roster, runner, subject);
	return venue;
}

void venue_stop(Venue *venue)
{
	g_clear_pointer(&venue->arena, arena_free);
	g_clear_pointer(&venue->turn, lock_release);
	g_clear_pointer(&venue->batch, cJSON_Delete);
	g_queue_clear_full(&venue->returned, (GDestroyNotify)pair_free);
	if (venue->crew)
		crew_abandon(venue->crew);
	venue->pending = 0;
}

void venue_free(Venue *venue)
{
	if (!venue)
		return;
	venue_stop(venue);
	roster_release(&venue->roster);
	g_free(venue);
}

const char *venue_invite(Venue *venue, const char *program, GError **error)
{
	venue->crew = NULL;
	return roster_invite(&venue->roster, program, error);
}

static int worker_boards(const Venue *venue)
{
	return MAX(crew_cores(venue->crew) / summary_of(venue)->threads, 1);
}

int venue_boards(const Venue *venue)
{
	return venue->crew ? crew_size(venue->crew) * worker_boards(venue) : venue->boards;
}

int venue_pending(const Venue *venue)
{
	return venue->pending;
}

int venue_room(const Venue *venue, const char *const players[2])
{
	if (venue->crew)
		return PAIRS_PER_CORE * (venue_boards(venue) + worker_boards(venue)) - 1;
	/* A build would take time from the games, and perhaps an engine's directory. */
	bool ready = roster_is_ready(&venue->roster, players[0]) &&
		     roster_is_ready(&venue->roster, players[1]);
	return ready ? venue->boards : 0;
}

static bool queue_here(Venue *venue, const char *const players[2], Opening *opening, GError **error)
{
	Roster *roster = &venue->roster;
	const Conditions *conditions = &summary_of(venue)->conditions;
	if (!venue_room(venue, players))
		venue_stop(venue);
	/* The one that is ready goes first, so that the other's build does not push it out. */
	int first = roster_is_ready(roster, players[1]);
	Entrant *entrants[2] = { 0 };
	for (int turn = 0; turn < 2; turn++) {
		venue->failed = players[turn ^ first];
		if (!(entrants[turn ^ first] = roster_get(roster, venue->failed, error)))
			return false;
	}
	if (!venue->turn &&
	    !builds_take_turn(&roster->runner->builds, is_timed(conditions), &venue->turn, error))
		return false;
	if (!venue->arena)
		venue->arena = arena_new(conditions, venue->boards);
	arena_queue(venue->arena, &entrants[0]->player, &entrants[1]->player, opening);
	return true;
}

static void send_batch(Venue *venue)
{
	if (venue->batch)
		crew_submit(venue->crew, venue->roster.subject, g_steal_pointer(&venue->batch),
			    false);
}

static void queue_away(Venue *venue, const char *const players[2], const Opening *opening)
{
	g_autoptr(cJSON) commits = cJSON_CreateStringArray(players, 2);
	if (!cJSON_Compare(commits, json_get(venue->batch, "commits"), true)) {
		send_batch(venue);
		venue->batch = cJSON_CreateObject();
		json_put(venue->batch, "commits", g_steal_pointer(&commits));
		json_put(venue->batch, "openings", cJSON_CreateArray());
	}
	cJSON *openings = cJSON_GetObjectItemCaseSensitive(venue->batch, "openings");
	g_autofree char *text = opening_write(opening);
	cJSON_AddItemToArray(openings, json_string(text));
	if (cJSON_GetArraySize(openings) >= PAIRS_PER_CORE * worker_boards(venue))
		send_batch(venue);
}

bool venue_queue(Venue *venue, const char *const players[2], Opening *opening, GError **error)
{
	if (venue->crew)
		queue_away(venue, players, opening);
	bool queued = venue->crew || queue_here(venue, players, opening, error);
	if (venue->crew || !queued)
		opening_free(opening);
	venue->pending += queued;
	return queued;
}

static void put_pair(cJSON *object, const Pair *pair)
{
	json_put_number(object, "opening", pair->opening);
	json_put_bool(object, "counts", pair->counts);
	json_put_number(object, "half_points", pair->half_points);
	json_put_bool(object, "identical", pair->identical);
	json_put_number(object, "seconds", pair->seconds);
	json_put_string(object, "pgn", pair->pgn->str);
	cJSON *sides = json_put(object, "sides", cJSON_CreateArray());
	for (const Side *side = pair->sides; side < pair->sides + 2; side++) {
		cJSON *member = json_append_object(sides);
		Effort effort = side_effort(side);
		effort_put(member, &effort);
		json_put_bool(member, "absent", side->absent);
		json_put_string(member, "log", side->log->str);
	}
}

static Pair *get_pair(Venue *venue, const cJSON *object, const GPtrArray *players)
{
	Pair *pair = g_new(Pair, 1);
	*pair = (Pair){ .opening = (guint32)CLAMP(json_get_number(object, "opening", 0), 0,
						  G_MAXUINT32),
			.counts = json_get_bool(object, "counts"),
			.half_points = MIN(json_get_count(object, "half_points"), OUTCOMES - 1),
			.identical = json_get_bool(object, "identical"),
			.seconds = json_get_number(object, "seconds", 0),
			.pgn = g_string_new(json_get_string(object, "pgn", "")) };
	for (int i = 0; i < 2; i++) {
		const cJSON *member = cJSON_GetArrayItem(json_get(object, "sides"), i);
		Effort effort = effort_get(member);
		pair->sides[i] = (Side){ &roster_get_away(&venue->roster,
							  text_intern_string(players->pdata[i]))
						  ->player,
					 .nodes = effort.nodes, .searches = (int)effort.searches,
					 .absent = json_get_bool(member, "absent"),
					 .log = g_string_new(json_get_string(member, "log", "")) };
		memcpy(pair->sides[i].faults, effort.faults, sizeof effort.faults);
	}
	return pair;
}

static bool take_batch(Venue *venue, GError **error)
{
	send_batch(venue);
	g_autoptr(cJSON) reply = crew_wait(venue->crew, error);
	venue->failed = text_intern_string(json_get_string(reply, "failed", ""));
	if (!reply || !delegating_take_reply(venue->roster.runner, reply, error)) {
		venue_stop(venue);
		return false;
	}
	const cJSON *task = json_get(reply, "task");
	g_autoptr(GPtrArray) players = json_get_strings(task, "commits");
	for (int i = 0; i < cJSON_GetArraySize(json_get(task, "openings")); i++)
		g_queue_push_tail(
			&venue->returned,
			get_pair(venue, cJSON_GetArrayItem(json_get(reply, "pairs"), i), players));
	return true;
}

Pair *venue_wait(Venue *venue, GError **error)
{
	if (venue->crew && !venue->returned.length && !take_batch(venue, error))
		return NULL;
	Pair *pair =
		venue->crew ? g_queue_pop_head(&venue->returned) : arena_wait(venue->arena, error);
	venue->pending -= pair != NULL;
	return pair;
}

bool venue_serve(Venue *venue, const cJSON *task, cJSON *reply, GError **error)
{
	g_autoptr(GPtrArray) commits = json_get_strings(task, "commits");
	g_autoptr(GPtrArray) openings = json_get_strings(task, "openings");
	if (commits->len != 2)
		return error_fail(error, ERROR_SYSTEM, "the worker was not sent two players");
	const char *players[] = { text_intern_string(commits->pdata[0]),
				  text_intern_string(commits->pdata[1]) };
	bool sound = true;
	ptr_array_each (const char, text, openings) {
		Opening *opening =
			sound ? opening_read(text, summary_of(venue)->chess960, error) : NULL;
		sound = opening && venue_queue(venue, players, opening, error);
	}
	json_put_string(reply, "failed", venue->failed);
	cJSON *pairs = json_put(reply, "pairs", cJSON_CreateArray());
	while (sound && venue->pending) {
		g_autoptr(Pair) pair = venue_wait(venue, error);
		if ((sound = pair != NULL))
			put_pair(json_append_object(pairs), pair);
	}
	/* The engines stay, but another worker on this machine gets its turn. */
	g_clear_pointer(&venue->turn, lock_release);
	return sound;
}

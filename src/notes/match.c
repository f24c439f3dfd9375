#include "notes/match.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "git/objects.h"
#include "notes/digest.h"

/* A played opening is written as its key in hexadecimal, then the half points. */
#define KEY_DIGITS 8
#define PLAYED_DIGITS (KEY_DIGITS + 1)

const char *const fault_names[] = { "crash", "stall", "flag", "illegal", NULL };

Effort side_effort(const Side *side)
{
	Effort effort = { side->nodes, side->searches };
	memcpy(effort.faults, side->faults, sizeof effort.faults);
	return effort;
}

void effort_put(cJSON *object, const Effort *effort)
{
	json_put_number(object, "nodes", effort->nodes);
	json_put_number(object, "searches", effort->searches);
	for (int fault = 0; fault < FAULTS; fault++)
		if (effort->faults[fault])
			json_put_number(object, fault_names[fault], effort->faults[fault]);
}

Effort effort_get(const cJSON *object)
{
	Effort effort = { json_get_number(object, "nodes", 0), json_get_count(object, "searches") };
	for (int fault = 0; fault < FAULTS; fault++)
		effort.faults[fault] = MIN(json_get_count(object, fault_names[fault]), LIMIT_GAMES);
	return effort;
}

double effort_nodes(const Effort *effort)
{
	return effort->searches > 0 ? effort->nodes / effort->searches : NAN;
}

void match_add(Match *match, const Match *more)
{
	int swap = match->players[0] != more->players[0];
	Score score = swap ? score_reversed(&more->score) : more->score;
	score_add(&match->score, &score);
	match->seconds += more->seconds;
	for (int side = 0; side < 2; side++) {
		Effort *effort = &match->efforts[side ^ swap];
		effort->nodes += more->efforts[side].nodes;
		effort->searches += more->efforts[side].searches;
		for (int fault = 0; fault < FAULTS; fault++)
			effort->faults[fault] += more->efforts[side].faults[fault];
	}
}

static void put_counts(cJSON *object, const Match *match)
{
	cJSON *pairs = json_put(object, "pairs", cJSON_CreateArray());
	for (int i = 0; i < OUTCOMES; i++)
		cJSON_AddItemToArray(pairs, json_number(match->score.pairs[i]));
	json_put_number(object, "identical", match->score.identical);
	cJSON *sides = json_put(object, "sides", cJSON_CreateArray());
	for (int i = 0; i < 2; i++)
		effort_put(json_append_object(sides), &match->efforts[i]);
	json_put_number(object, "seconds", round(match->seconds * 1000) / 1000);
}

Elo match_put(cJSON *object, const Match *match)
{
	Elo elo = score_elo(&match->score);
	json_put_string(object, "player", match->players[0]);
	json_put_string(object, "opponent", match->players[1]);
	json_put_number(object, "games", 2 * score_pairs(&match->score));
	put_counts(object, match);
	json_put_number(object, "margin", elo.margin);
	json_put_number(object, "los", elo.superiority);
	return elo;
}

static bool match_get(const cJSON *record, Match *match)
{
	g_autoptr(GArray) pairs = json_get_numbers(record, "pairs");
	const char *opponent = json_get_string(record, "opponent", "");
	if (!pairs || pairs->len != OUTCOMES || !*opponent || strlen(opponent) > LIMIT_NAME_BYTES)
		return false;
	*match = (Match){ { text_intern_string(json_get_string(record, "commit", "")),
			    text_intern_string(opponent) },
			  .score.identical = json_get_count(record, "identical"),
			  .seconds = fmax(json_get_number(record, "seconds", 0), 0) };
	for (int i = 0; i < OUTCOMES; i++) {
		double count = match->score.pairs[i] = array_data(double, pairs)[i];
		if (count < 0 || count > LIMIT_GAMES || count != floor(count))
			return false;
	}
	for (int i = 0; i < 2; i++)
		match->efforts[i] = effort_get(cJSON_GetArrayItem(json_get(record, "sides"), i));
	return score_pairs(&match->score) > 0 && match->players[0] != match->players[1];
}

static guint hash_players(const void *players)
{
	const char *const *two = players;
	return g_direct_hash(two[0]) + g_direct_hash(two[1]);
}

static gboolean same_players(const void *a, const void *b)
{
	const char *const *x = a, *const *y = b;
	return (x[0] == y[0] && x[1] == y[1]) || (x[0] == y[1] && x[1] == y[0]);
}

Match matches_between(const Matches *matches, const char *first, const char *second)
{
	Match match = { { first, second } };
	const Match *known = g_hash_table_lookup(matches->pairings, match.players);
	if (known)
		match_add(&match, known);
	return match;
}

void matches_count(Matches *matches, const Match *more)
{
	Match *known = g_hash_table_lookup(matches->pairings, more->players);
	if (known) {
		match_add(known, more);
		return;
	}
	known = g_memdup2(more, sizeof *more);
	g_ptr_array_add(matches->all, known);
	g_hash_table_insert(matches->pairings, known->players, known);
}

static void note_record(Matches *matches, const char *player, const cJSON *record)
{
	GPtrArray *ids = g_hash_table_lookup(matches->records, player);
	if (!ids)
		g_hash_table_insert(matches->records, (char *)player,
				    ids = ptr_array_owning(g_free));
	g_ptr_array_add(ids, g_strdup(json_get_string(record, "id", "")));
}

void matches_record(Matches *matches, Store *store, const Batch *batch, const char *conditions,
		    const char *cpu)
{
	const char *const *players = batch->match.players;
	/* A reader that comes to the opponent's note must learn that it has a rating. */
	if (id_is_valid(players[1]) && !g_hash_table_contains(matches->records, players[1]))
		series_put(store_add(store, NOTES_MEASUREMENTS, players[1], "opponent", NULL),
			   &matches->series);
	cJSON *record = store_add(store, NOTES_MEASUREMENTS, players[0], "match", NULL);
	series_put(record, &matches->series);
	json_put_string(record, "opponent", players[1]);
	json_put_string(record, "conditions", conditions);
	json_put_string(record, "cpu", cpu);
	put_counts(record, &batch->match);
	g_autoptr(GString) openings = g_string_new("");
	array_each (Played, played, batch->played)
		g_string_append_printf(openings, "%0*x%d", KEY_DIGITS, played->opening,
				       played->half_points);
	json_put_string(record, "openings", openings->str);
	note_record(matches, players[0], record);
	note_record(matches, players[1], record);
}

typedef struct {
	Matches *matches;
	GPtrArray *records;   /* cJSON */
	GHashTable *left_out; /* ids */
	GHashTable *played;   /* both players and an opening */
} Loader;

static bool take_record(cJSON **record, void *data)
{
	Loader *loader = data;
	const char *kind = json_get_string(*record, "kind", "");
	g_autoptr(GPtrArray) retracted = json_get_strings(*record, "retracts");
	if (!strcmp(kind, "retraction"))
		ptr_array_each (const char, id, retracted)
			g_hash_table_add(loader->left_out, g_strdup(id));
	if (strcmp(kind, "match") != 0)
		return true;
	Series series;
	if (!series_get(*record, &series) || !match_get(*record, &(Match){ 0 }))
		return false;
	if (series_comparable(&series, &loader->matches->series))
		g_ptr_array_add(loader->records, g_steal_pointer(record));
	return true;
}

static void drop_replays(Loader *loader, Match *match, const char *openings)
{
	int lower = strcmp(match->players[0], match->players[1]) > 0;
	for (size_t left = text_is_hex(openings, 0) ? strlen(openings) : 0; left >= PLAYED_DIGITS;
	     left -= PLAYED_DIGITS, openings += PLAYED_DIGITS) {
		g_autofree char *key = g_strndup(openings, KEY_DIGITS);
		int outcome = g_ascii_xdigit_value(openings[KEY_DIGITS]);
		if (g_hash_table_add(
			    loader->played,
			    g_strconcat(match->players[lower], match->players[!lower], key, NULL)))
			g_array_append_val(loader->matches->openings,
					   (guint32){ (guint32)g_ascii_strtoull(key, NULL, 16) });
		else if (outcome < OUTCOMES && match->score.pairs[outcome] > 0)
			match->score.pairs[outcome]--;
	}
	match->score.identical = fmin(match->score.identical, match->score.pairs[OUTCOMES / 2]);
}

/* A digest knows the few notes that hold more than measurements. */
static bool read_records(Store *store, const char *name, Loader *loader, GError **error)
{
	const char *const words[] = { name, NULL };
	g_autoptr(Digest) digest = digest_exists(store) ? digest_open(store) : NULL;
	if (!digest)
		return store_read(store, NOTES_MEASUREMENTS, NULL, words, take_record, loader,
				  error);
	g_autoptr(GPtrArray) commits = digest_unknown(digest);
	g_ptr_array_sort(commits, text_compare);
	store_expect(store, NOTES_MEASUREMENTS, commits);
	ptr_array_each (const char, commit, commits)
		if (!store_read(store, NOTES_MEASUREMENTS, commit, words, take_record, loader,
				error))
			return false;
	return true;
}

Matches *matches_load(Store *store, const Series *series, GError **error)
{
	g_autoptr(Matches) matches = g_new(Matches, 1);
	*matches = (Matches){ *series, ptr_array_owning(g_free),
			      g_hash_table_new_full(NULL, NULL, NULL,
						    (GDestroyNotify)g_ptr_array_unref),
			      array_new(guint32), g_hash_table_new(hash_players, same_players) };
	g_autoptr(GPtrArray) records = ptr_array_owning(cJSON_Delete);
	g_autoptr(GHashTable) left_out = string_table_owning(NULL);
	g_autoptr(GHashTable) played = string_table_owning(NULL);
	Loader loader = { matches, records, left_out, played };
	if (!read_records(store, series->name, &loader, error))
		return NULL;
	g_ptr_array_sort(records, record_compare);
	ptr_array_each (const cJSON, record, records) {
		Match match;
		const char *id = json_get_string(record, "id", "");
		/* A commit that has taken over another's games has them under the same ids. */
		if (!match_get(record, &match) || g_hash_table_contains(left_out, id) ||
		    !g_hash_table_add(left_out, g_strconcat(match.players[0], id, NULL)))
			continue;
		drop_replays(&loader, &match, json_get_string(record, "openings", ""));
		matches_count(matches, &match);
		note_record(matches, match.players[0], record);
		note_record(matches, match.players[1], record);
	}
	return g_steal_pointer(&matches);
}

void matches_free(Matches *matches)
{
	if (!matches)
		return;
	g_hash_table_unref(matches->pairings);
	g_ptr_array_unref(matches->all);
	g_hash_table_unref(matches->records);
	g_array_unref(matches->openings);
	g_free(matches);
}

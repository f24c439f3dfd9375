#include "base/limits.h"
#include "web/views.h"

#include <string.h>

#include "base/containers.h"
#include "jobs/games.h"
#include "jobs/roster.h"
#include "notes/match.h"

void matches_put(cJSON *object, Store *store, const Series *series)
{
	g_autoptr(Matches) matches = matches_load(store, series, NULL);
	cJSON *list = json_put(object, "matches", cJSON_CreateArray());
	for (guint i = 0; matches && i < MIN(matches->all->len, MATCHES_LISTED); i++) {
		const Match *match = matches->all->pdata[matches->all->len - 1 - i];
		cJSON *entry = json_append_object(list);
		json_put_number(entry, "change", match_put(entry, match).value);
	}
}

/* Gathers lines of PGN into games, and hands on those between the two players, if any are named. */
typedef struct Sieve Sieve;
struct Sieve {
	void (*take)(const Sieve *sieve);
	void *data;
	guint wanted;     /* the number of one game, or 0 */
	char *players[2]; /* as the games name them */
	GString *game;
	guint number; /* among all games of the series, from 1 */
};

/* "" if the game lacks the tag. The caller frees it. */
static char *tag_of(const GString *game, const char *name)
{
	g_autofree char *opening = g_strdup_printf("[%s \"", name);
	const char *start = strstr(game->str, opening);
	start = start ? start + strlen(opening) : "";
	const char *end = strstr(start, "\"]");
	return g_strndup(start, end ? (size_t)(end - start) : 0);
}

/* A game names a commit after its engine. */
static bool is_seated(const GString *game, const char *colour, const char *player)
{
	g_autofree char *name = tag_of(game, colour);
	const char *last = strrchr(name, ' ');
	return !strcmp(name, player) || (last && !strcmp(last + 1, player));
}

static bool is_between(const GString *game, char *const players[2])
{
	return (is_seated(game, "White", players[0]) && is_seated(game, "Black", players[1])) ||
	       (is_seated(game, "White", players[1]) && is_seated(game, "Black", players[0]));
}

static void end_game(Sieve *sieve)
{
	if (sieve->number && (!sieve->wanted || sieve->wanted == sieve->number) &&
	    (!sieve->players[0] || is_between(sieve->game, sieve->players)))
		sieve->take(sieve);
	g_string_truncate(sieve->game, 0);
	sieve->number++;
}

static void take_line(void *data, const char *line)
{
	Sieve *sieve = data;
	if (g_str_has_prefix(line, "[Event "))
		end_game(sieve);
	g_string_append(sieve->game, line);
}

static bool sift(const Dashboard *dashboard, GHashTable *params, void (*take)(const Sieve *),
		 void *data, GError **error)
{
	const char *player = param(params, "player", NULL);
	g_autofree char *first = player ? player_describe(player) : NULL;
	g_autofree char *second = player_describe(param(params, "opponent", ""));
	g_autoptr(GString) game = g_string_new("");
	Sieve sieve = { take, data, param_count(params, "number", 0), { first, second }, game };
	size_t count = 0;
	if (!games_export(dashboard->session->repo,
			  (const char *[]){ param(params, "name", ""), NULL }, take_line, &sieve,
			  &count, error))
		return false;
	end_game(&sieve);
	return true;
}

typedef struct {
	cJSON *games;
	guint count;
} Listing;

static void list_game(const Sieve *sieve)
{
	static const char *const tags[] = { "White", "Black", "Result", "Termination", "Date" };
	Listing *listing = sieve->data;
	cJSON *entry = json_append_object(listing->games);
	json_put_number(entry, "number", sieve->number);
	for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
		g_autofree char *value = tag_of(sieve->game, tags[i]);
		json_put_string(entry, tags[i], value);
	}
	if (++listing->count > GAMES_LISTED)
		cJSON_DeleteItemFromArray(listing->games, 0);
}

cJSON *view_games(Dashboard *dashboard, GHashTable *params, GError **error)
{
	g_autoptr(cJSON) object = cJSON_CreateObject();
	Listing listing = { json_put(object, "games", cJSON_CreateArray()) };
	if (!sift(dashboard, params, list_game, &listing, error))
		return NULL;
	json_put_number(object, "count", listing.count);
	return g_steal_pointer(&object);
}

static void copy_game(const Sieve *sieve)
{
	g_string_append(sieve->data, sieve->game->str);
}

char *games_download(const Dashboard *dashboard, GHashTable *params, GError **error)
{
	GString *text = g_string_new("");
	return g_string_free(text, !sift(dashboard, params, copy_game, text, error));
}

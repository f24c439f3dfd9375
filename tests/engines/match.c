/* Plays a match in the arena and prints what it cost, for tests/bench/matches. */
#include <stdio.h>

#include "base/process.h"
#include "chess/arena.h"

typedef struct {
	Conditions conditions;
	int pairs, boards, seed;
	gboolean adjudicate, chess960, trim;
	char *book, *pgn, **options;
} Settings;

typedef struct {
	int counts[5], pairs, plies, faults;
} Tally;

static bool read_settings(Settings *settings, int *argc, char ***argv, GError **error)
{
	Conditions *conditions = &settings->conditions;
	const GOptionEntry entries[] = {
		{ "pairs", 0, 0, G_OPTION_ARG_INT, &settings->pairs },
		{ "boards", 0, 0, G_OPTION_ARG_INT, &settings->boards },
		{ "seed", 0, 0, G_OPTION_ARG_INT, &settings->seed },
		{ "nodes", 0, 0, G_OPTION_ARG_INT, &conditions->nodes },
		{ "depth", 0, 0, G_OPTION_ARG_INT, &conditions->depth },
		{ "time", 0, 0, G_OPTION_ARG_DOUBLE, &conditions->time },
		{ "increment", 0, 0, G_OPTION_ARG_DOUBLE, &conditions->increment },
		{ "adjudicate", 0, 0, G_OPTION_ARG_NONE, &settings->adjudicate },
		{ "chess960", 0, 0, G_OPTION_ARG_NONE, &settings->chess960 },
		{ "trim", 0, 0, G_OPTION_ARG_NONE, &settings->trim },
		{ "book", 0, 0, G_OPTION_ARG_FILENAME, &settings->book },
		{ "pgn", 0, 0, G_OPTION_ARG_FILENAME, &settings->pgn },
		{ "option", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->options },
		{ NULL },
	};
	g_autoptr(GOptionContext) context = g_option_context_new("ENGINE ENGINE");
	g_option_context_add_main_entries(context, entries, NULL);
	if (!g_option_context_parse(context, argc, argv, error))
		return false;
	conditions->adjudicate = settings->adjudicate;
	conditions->chess960 = settings->chess960;
	conditions->trim = settings->trim;
	return *argc == 3 || error_fail(error, ERROR_INPUT, "name two engines; see --help");
}

static bool tally_pair(Tally *tally, const Pair *pair, GError **error)
{
	for (const Side *side = pair->sides; side < pair->sides + 2; side++) {
		fputs(side->log->str, stderr);
		for (int fault = 0; fault < FAULTS; fault++)
			tally->faults += side->faults[fault];
	}
	tally->counts[pair->half_points]++;
	tally->pairs++;
	tally->plies += pair->plies;
	return pair->counts || error_fail(error, ERROR_RUN, "a pair did not count");
}

static bool play(const Settings *settings, char **programs, Tally *tally, GError **error)
{
	g_autoptr(Openings) openings =
		openings_new(settings->book, settings->chess960, (guint64)settings->seed, error);
	if (!openings)
		return false;
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	for (char **option = settings->options; option && *option; option++)
		g_ptr_array_add(options, *option);
	Player first = { "first", programs[0], .options = options };
	Player second = { "second", programs[1], .options = options };
	g_autoptr(GString) pgn = g_string_new(NULL);
	g_autoptr(Arena) arena = arena_new(&settings->conditions, settings->boards);
	while (tally->pairs < settings->pairs) {
		while (arena_pending(arena) <
		       MIN(2 * settings->boards, settings->pairs - tally->pairs))
			arena_queue(arena, &first, &second, openings_next(openings));
		g_autoptr(Pair) pair = arena_wait(arena, error);
		if (!pair || !tally_pair(tally, pair, error))
			return false;
		g_string_append(pgn, settings->pgn ? pair->pgn->str : "");
	}
	return !settings->pgn || g_file_set_contents(settings->pgn, pgn->str, -1, error);
}

int main(int argc, char **argv)
{
	static Settings settings = { .conditions.margin = 0.1, .pairs = 50, .boards = 1 };
	g_autoptr(GError) error = NULL;
	Tally tally = { 0 };
	double began = clock_seconds();
	if (!read_settings(&settings, &argc, &argv, &error) ||
	    !play(&settings, argv + 1, &tally, &error)) {
		fprintf(stderr, "match: %s\n", error->message);
		return 1;
	}
	const int *n = tally.counts;
	printf("pairs %d,%d,%d,%d,%d faults %d plies %d seconds %.3f\n", n[0], n[1], n[2], n[3],
	       n[4], tally.faults, tally.plies, clock_seconds() - began);
	return 0;
}

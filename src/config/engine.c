#include "config/engine.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "stats/elo.h"

#define DEFAULT_CLOCK "10+0.1"
#define DEFAULT_ELO_THRESHOLD "10"

/* MOVES/MINUTES:TIME+INCREMENT, of which only TIME is needed. */
#define CLOCK "^(?:(\\d{1,4})/)?(?:(\\d{1,4}):)?([^+]+)(?:\\+([^+]+))?$"

static bool parse_seconds(const char *text, double *seconds)
{
	return !text || !*text ||
	       (quantity_parse_in(text, "s", seconds, NULL) && *seconds >= 0 &&
		*seconds <= LIMIT_CLOCK_SECONDS);
}

static bool parse_clock(const char *text, Conditions *conditions, GError **error)
{
	enum { MOVES = 1, MINUTES, TIME, INCREMENT };
	g_auto(GStrv) parts = g_regex_split_simple(CLOCK, text, G_REGEX_RAW, 0);
	guint count = g_strv_length(parts);
	bool read = count > TIME && parse_seconds(parts[TIME], &conditions->time) &&
		    parse_seconds(parts[INCREMENT], &conditions->increment);
	if (read) {
		conditions->moves = (int)g_ascii_strtoll(parts[MOVES], NULL, 10);
		conditions->time += 60 * g_ascii_strtod(parts[MINUTES], NULL);
	}
	return (read && conditions->time >= 0.001 && conditions->time <= LIMIT_CLOCK_SECONDS) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no time control; write seconds and an increment, as in 10+0.1, "
			  "or moves and seconds, as in 40/60, of up to %d h",
			  text, LIMIT_CLOCK_SECONDS / 3600);
}

/* UCI counts it in milliseconds, and match runners in seconds. */
static bool parse_movetime(const char *text, double *seconds, GError **error)
{
	Quantity given;
	return (quantity_parse(text, &given, NULL) && *given.unit && parse_seconds(text, seconds) &&
		*seconds >= 0.001) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no time for a move; give it with a unit, as in 100ms, of up to "
			  "%d h",
			  text, LIMIT_CLOCK_SECONDS / 3600);
}

static bool check_options(Summary *summary, GError **error)
{
	summary->threads = 1;
	ptr_array_each (const char, option, summary->option) {
		g_auto(GStrv) parts = g_strsplit(option, "=", 2);
		if (!parts[1] || !*g_strstrip(parts[0]) || !text_is_plain(option, LIMIT_NAME_BYTES))
			return error_fail(error, ERROR_INPUT,
					  "'%.80s' is no option; write NAME=VALUE, as in Hash=16, "
					  "in at most %d bytes",
					  option, LIMIT_NAME_BYTES);
		if (!g_ascii_strcasecmp(parts[0], "Threads"))
			summary->threads =
				(int)CLAMP(g_ascii_strtod(parts[1], NULL), 1, LIMIT_BOARDS);
	}
	return true;
}

static bool settle_threshold(Summary *summary, GError **error)
{
	Quantity given;
	const char *text = summary->threshold ? summary->threshold : DEFAULT_ELO_THRESHOLD;
	if (!quantity_parse(text, &given, NULL) || given.value <= 0 ||
	    (*given.unit && g_ascii_strcasecmp(given.unit, ELO_UNIT) != 0))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is no threshold for an engine; give it in Elo, as in 10",
				  text);
	g_free(summary->threshold);
	summary->threshold = g_strdup_printf("%g", given.value);
	return true;
}

bool engine_finish(Summary *summary, GError **error)
{
	if (!summary->binary)
		return error_fail(
			error, ERROR_INPUT,
			"'binary' is missing; add 'binary = PATH' for the engine that the "
			"build makes");
	if (summary->experiment && summary->experiment->incremental)
		return error_fail(
			error, ERROR_INPUT,
			"games are too dear to risk on a stale build; remove 'incremental'");
	if (!summary->tc && !summary->movetime && !summary->nodes && !summary->depth)
		summary->tc = g_strdup(DEFAULT_CLOCK);
	summary->better = BETTER_HIGHER;
	Conditions *conditions = &summary->conditions;
	*conditions = (Conditions){ .nodes = summary->nodes,
				    .depth = summary->depth,
				    .chess960 = summary->chess960,
				    .adjudicate = summary->adjudicate,
				    .trim = summary->trim,
				    .margin = summary->margin,
				    .patience = summary->patience };
	return (summary->patience > 0 ||
		error_fail(error, ERROR_INPUT, "'patience' must be more than 0, as in 60s")) &&
	       (!summary->tc || parse_clock(summary->tc, conditions, error)) &&
	       (!summary->movetime ||
		parse_movetime(summary->movetime, &conditions->movetime, error)) &&
	       check_options(summary, error) && settle_threshold(summary, error);
}

char *summary_describe_games(const Summary *summary)
{
	const Conditions *conditions = &summary->conditions;
	GString *text = g_string_new("");
	if (conditions->moves)
		g_string_append_printf(text, ", tc %d/", conditions->moves);
	if (conditions->time > 0)
		g_string_append_printf(text, "%s%g+%g", conditions->moves ? "" : ", tc ",
				       conditions->time, conditions->increment);
	if (conditions->movetime > 0)
		g_string_append_printf(text, ", movetime %gms", 1000 * conditions->movetime);
	if (conditions->nodes)
		g_string_append_printf(text, ", nodes %d", conditions->nodes);
	if (conditions->depth)
		g_string_append_printf(text, ", depth %d", conditions->depth);
	g_string_append_printf(text, "%s%s%s", conditions->chess960 ? ", chess960" : "",
			       conditions->adjudicate ? "" : ", no adjudication",
			       conditions->trim ? ", trimmed" : "");
	return g_string_free(g_string_erase(text, 0, strlen(", ")), FALSE);
}

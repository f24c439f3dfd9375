#include "chess/pgn.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "chess/notation.h"

#define COLUMNS 79

static const char *const results[] = { "0-1", "1/2-1/2", "1-0" };

static void append_tag(GString *pgn, const char *name, const char *value)
{
	g_autofree char *printable = text_printable(value, false);
	g_string_append_printf(pgn, "[%s \"", name);
	for (const char *c = printable; *c; c++) {
		if (*c == '"' || *c == '\\')
			g_string_append_c(pgn, '\\');
		g_string_append_c(pgn, *c);
	}
	g_string_append(pgn, "\"]\n");
}

static char *time_control(const Conditions *conditions)
{
	char number[G_ASCII_DTOSTR_BUF_SIZE];
	double time = conditions->time ? conditions->time : conditions->movetime;
	int moves = conditions->time ? conditions->moves : 1;
	if (!time)
		return g_strdup("-");
	GString *text = g_string_new(NULL);
	if (moves)
		g_string_printf(text, "%d/", moves);
	g_string_append(text, g_ascii_formatd(number, sizeof number, "%g", time));
	if (conditions->time && conditions->increment)
		g_string_append_printf(
			text, "+%s",
			g_ascii_formatd(number, sizeof number, "%g", conditions->increment));
	return g_string_free(text, FALSE);
}

static void append_tags(GString *pgn, const Conditions *conditions, Seat *const seats[2],
			const Game *game, const Outcome *outcome)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *date = g_date_time_format(now, "%Y.%m.%d");
	g_autofree char *control = time_control(conditions);
	char fen[FEN_BYTES];
	append_tag(pgn, "Event", "git crucible");
	append_tag(pgn, "Site", "?");
	append_tag(pgn, "Date", date);
	append_tag(pgn, "Round", "-");
	append_tag(pgn, "White", seats[WHITE]->side->player->name);
	append_tag(pgn, "Black", seats[BLACK]->side->player->name);
	append_tag(pgn, "Result", results[outcome->half_points]);
	if (game->start.chess960)
		append_tag(pgn, "Variant", "Chess960");
	if (!game_has_usual_start(game)) {
		append_tag(pgn, "SetUp", "1");
		append_tag(pgn, "FEN", fen_write(&game->start, fen));
	}
	append_tag(pgn, "TimeControl", control);
	append_tag(pgn, "Termination", outcome->termination);
	g_string_append_c(pgn, '\n');
}

static void append_word(GString *pgn, size_t *column, const char *word)
{
	size_t length = strlen(word);
	if (*column) {
		bool fits = *column + 1 + length <= COLUMNS;
		g_string_append_c(pgn, fits ? ' ' : '\n');
		*column = fits ? *column + 1 : 0;
	}
	g_string_append_len(pgn, word, (gssize)length);
	*column += length;
}

void pgn_append(GString *pgn, const Conditions *conditions, Seat *const seats[2], const Game *game,
		const Outcome *outcome)
{
	append_tags(pgn, conditions, seats, game, outcome);
	Position position = game->start;
	size_t column = 0;
	for (int i = 0; i < game->length; i++) {
		char word[16];
		if (position.turn == WHITE || !i) {
			snprintf(word, sizeof word, position.turn == WHITE ? "%d." : "%d...",
				 position.number);
			append_word(pgn, &column, word);
		}
		append_word(pgn, &column, san_write(&position, game->moves[i], word));
		position_play(&position, game->moves[i]);
	}
	/* The reason may quote an engine. */
	g_autofree char *reason = g_strdelimit(g_strdup(outcome->reason), "{}", '?');
	g_autofree char *comment = g_strdup_printf("{%s}", reason);
	append_word(pgn, &column, comment);
	append_word(pgn, &column, results[outcome->half_points]);
	g_string_append(pgn, "\n\n");
}

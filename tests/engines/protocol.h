/* What the toy and the mock engine share of UCI. */
#ifndef CRUCIBLE_TESTS_ENGINES_PROTOCOL_H
#define CRUCIBLE_TESTS_ENGINES_PROTOCOL_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chess/game.h"
#include "chess/notation.h"

#define COMMAND_BYTES 8192

/* False at the end of input, or on `quit`. */
static inline bool command_read(char line[COMMAND_BYTES])
{
	fflush(stdout);
	if (!fgets(line, COMMAND_BYTES, stdin))
		return false;
	line[strcspn(line, "\r\n")] = '\0';
	return strcmp(line, "quit") != 0;
}

static inline bool command_is(const char *line, const char *start)
{
	return !strncmp(line, start, strlen(start));
}

/* The number after `name`, or 0. */
static inline long command_number(const char *line, const char *name)
{
	const char *at = strstr(line, name);
	return at ? strtol(at + strlen(name), NULL, 10) : 0;
}

/* Obeys `position`, or exits. */
static inline void command_position(char *line, bool chess960, Game *game)
{
	char *fen = strstr(line, " fen "), *moves = strstr(line, " moves ");
	Position start;
	if (moves)
		*moves = '\0';
	if (fen_read(&start, fen ? fen + 5 : FEN_START, chess960))
		exit(2);
	game_begin(game, &start);
	for (char *word = moves ? strtok(moves + 7, " ") : NULL; word; word = strtok(NULL, " ")) {
		Move move = move_read(&game->now, word);
		if (!move || game->length == GAME_PLIES)
			exit(2);
		game_play(game, move);
	}
}

#endif

/*
 * A UCI engine that misbehaves to order. Its settings are UCI options, or arguments NAME=VALUE.
 *
 *   Moves   the line to follow, in UCI moves from the game's first position. Off that line, it
 *           plays a legal move that depends only on the position, its move number and Seed
 *   Info    what follows "info" before each move; '|' begins another line. Empty for none
 *   Delay   milliseconds before each move
 *   Fault   crash, exit, close (its stdout), stall, deaf (no longer reads), late (answers only
 *           `stop`), chatter (prints for ever), or say (answers with Say)
 *   At      when: the number of a search in its game (1 by default), "uci", "isready", or
 *           "rematch" (its second ucinewgame)
 *   Once    a file: there is no fault if it exists, and a fault creates it
 *   Style   crlf, cr, spaces, junk, long (5 MB lines) or stderr (1.2 MB before its first move)
 *   Record  a file to which it appends "start PID", and then each command
 */
#include <signal.h>
#include <unistd.h>

#include "protocol.h"

enum { MOVES, SEED, INFO, DELAY, FAULT, SAY, AT, ONCE, STYLE, RECORD, CHESS960, SPACED, SETTINGS };

static const char *const names[SETTINGS] = { "Moves", "Seed",   "Info",         "Delay",
					     "Fault", "Say",    "At",           "Once",
					     "Style", "Record", "UCI_Chess960", "Two Words" };

typedef struct {
	char settings[SETTINGS][COMMAND_BYTES];
	Game game;
	int games, searches;
	bool owes_move;
} Mock;

static bool has(const Mock *mock, int setting, const char *value)
{
	return !strcmp(mock->settings[setting], value);
}

static long number(const Mock *mock, int setting)
{
	return strtol(mock->settings[setting], NULL, 10);
}

static void record(const Mock *mock, const char *line)
{
	FILE *file = has(mock, RECORD, "") ? NULL : fopen(mock->settings[RECORD], "a");
	if (file) {
		fprintf(file, "%s\n", line);
		fclose(file);
	}
}

static void set(Mock *mock, char *text, const char *separator)
{
	char *value = strstr(text, separator), start[32];
	if (value)
		*value = '\0';
	for (int i = 0; i < SETTINGS; i++)
		if (!strcmp(names[i], text))
			snprintf(mock->settings[i], COMMAND_BYTES, "%s",
				 value ? value + strlen(separator) : "");
	snprintf(start, sizeof start, "start %d", (int)getpid());
	if (!strcmp(text, names[RECORD]))
		record(mock, start);
}

static void say(const Mock *mock, const char *command, const char *rest)
{
	const char *end = has(mock, STYLE, "crlf") ? "\r\n" : has(mock, STYLE, "cr") ? "\r" : "\n";
	if (has(mock, STYLE, "junk"))
		printf("\n\xff\xfe the bestmove is near\ninfo string bestmove a1a1 nodes 1\nso ");
	printf(has(mock, STYLE, "spaces") ? " \t%s \t %s\t %s" : "%s %s%s", command, rest, end);
}

static bool is_due(const Mock *mock, const char *moment)
{
	if (has(mock, FAULT, "") || !has(mock, AT, moment) || !access(mock->settings[ONCE], F_OK))
		return false;
	FILE *once = fopen(mock->settings[ONCE], "w");
	if (once)
		fclose(once);
	return true;
}

/* True if the usual answer is not to be given. */
static bool misbehave(Mock *mock, const char *moment)
{
	if (!is_due(mock, moment))
		return false;
	fprintf(stderr, "mock: %s\033[0m\a\n", mock->settings[FAULT]);
	if (has(mock, FAULT, "crash"))
		raise(SIGKILL);
	if (has(mock, FAULT, "exit"))
		exit(3);
	if (has(mock, FAULT, "close"))
		close(STDOUT_FILENO);
	if (has(mock, FAULT, "say"))
		say(mock, "bestmove", mock->settings[SAY]);
	while (has(mock, FAULT, "chatter"))
		say(mock, "info", "depth 1");
	while (has(mock, FAULT, "deaf"))
		pause();
	mock->owes_move = has(mock, FAULT, "late");
	return true;
}

static Move choose(const Mock *mock)
{
	const Position *now = &mock->game.now;
	const char *line = mock->settings[MOVES];
	char word[MOVE_BYTES] = "";
	for (int i = 0, length = 0; i <= mock->game.length; i++, line += length)
		if (sscanf(line, "%7s%n", word, &length) != 1)
			word[0] = (char)(length = 0);
	Move moves[MOVES_MAX], scripted = move_read(now, word);
	int count = position_moves(now, ALL_SQUARES, ALL_SQUARES, moves);
	if (!count)
		exit(4);
	uint64_t lot =
		hash_mix(position_hash(now), (uint64_t)(number(mock, SEED) * 10000 + now->number));
	return scripted ? scripted : moves[lot % (unsigned)count];
}

static void answer(Mock *mock)
{
	char text[COMMAND_BYTES];
	if (mock->searches == 1 && has(mock, STYLE, "long"))
		printf("info string %*s\n%*s\n", 5000000, "bestmove a1a1", 5000000,
		       "bestmove a1a1");
	if (mock->searches == 1 && has(mock, STYLE, "stderr"))
		fprintf(stderr, "%*s\n", 1200000, "last words");
	if (number(mock, DELAY))
		usleep((useconds_t)number(mock, DELAY) * 1000);
	memcpy(text, mock->settings[INFO], sizeof text);
	for (char *info = strtok(text, "|"); info; info = strtok(NULL, "|"))
		say(mock, "info", info);
	say(mock, "bestmove", move_write(&mock->game.now, choose(mock), text));
	mock->owes_move = false;
}

static void obey(Mock *mock, char *line)
{
	char text[64];
	if (!strcmp(line, "uci") && !misbehave(mock, line)) {
		for (int i = 0; i < SETTINGS; i++) {
			snprintf(text, sizeof text, "name %s type string default", names[i]);
			say(mock, "option", text);
		}
		say(mock, "option", "name Clear Hash type button");
		say(mock, "uciok", "");
	} else if (!strcmp(line, "isready") && !misbehave(mock, line)) {
		say(mock, "readyok", "");
	} else if (!strcmp(line, "ucinewgame")) {
		mock->searches = 0;
		if (++mock->games == 2)
			misbehave(mock, "rematch");
	} else if (command_is(line, "setoption name ")) {
		set(mock, line + strlen("setoption name "), " value ");
	} else if (command_is(line, "position")) {
		command_position(line, has(mock, CHESS960, "true"), &mock->game);
	} else if (command_is(line, "go")) {
		snprintf(text, sizeof text, "%d", ++mock->searches);
		if (!misbehave(mock, text))
			answer(mock);
	} else if (!strcmp(line, "stop") && mock->owes_move) {
		answer(mock);
	}
}

int main(int argc, char **argv)
{
	static Mock mock = { .settings = { [AT] = "1", [INFO] = "depth 1 nodes 10" } };
	char line[COMMAND_BYTES];
	for (int i = 1; i < argc; i++)
		set(&mock, argv[i], "=");
	while (command_read(line)) {
		record(&mock, line);
		obey(&mock, line);
	}
	return 0;
}

#include "chess/uci.h"

#include <stdlib.h>
#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "base/units.h"

/* Time to exit by itself, so that a wrapper script reaps what it started. */
#define QUIT_SECONDS 0.1

/* Cuts the next word out of a line. It is empty at the end. */
static char *next_word(char **line)
{
	char *at = *line;
	while (*at && (guchar)*at <= ' ')
		at++;
	char *word = at;
	while ((guchar)*at > ' ')
		at++;
	*line = at + (*at != '\0');
	*at = '\0';
	return word;
}

/* Cuts a line up to its command. UCI has us skip unknown words before it. */
static const char *next_command(char **line)
{
	static const char *const commands[] = { "info",         "bestmove",       "readyok",
						"option",       "uciok",          "id",
						"registration", "copyprotection", NULL };
	const char *word;
	while (*(word = next_word(line)) && !g_strv_contains(commands, word))
		continue;
	return word;
}

/* The words up to `last`, or to the end, with single spaces between them. */
static char *join_words(char **line, const char *last)
{
	GString *words = g_string_new(NULL);
	for (const char *word; *(word = next_word(line)) && g_strcmp0(word, last);)
		g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
	return g_string_free(words, FALSE);
}

/* One option that the player sets. */
typedef struct {
	char *name; /* in the engine's spelling, once it is listed */
	char *value;
	bool listed;
} Setting;

static void setting_free(Setting *setting)
{
	g_free(setting->name);
	g_free(setting->value);
	g_free(setting);
}

static Setting *setting_new(const char *option)
{
	g_auto(GStrv) parts = g_strsplit(*option ? option : "=", "=", 2);
	Setting *setting = g_new0(Setting, 1);
	setting->name = join_words(&(char *){ parts[0] }, NULL);
	setting->value =
		parts[1] ? g_strdup(g_strstrip(g_strdelimit(parts[1], "\r\n", ' '))) : NULL;
	return setting;
}

static void read_option(char *line, GPtrArray *settings)
{
	g_free(join_words(&line, "name"));
	g_autofree char *name = join_words(&line, "type");
	bool button = !strcmp(next_word(&line), "button");
	ptr_array_each (Setting, setting, settings) {
		if (g_ascii_strcasecmp(setting->name, name))
			continue;
		g_strlcpy(setting->name, name, strlen(name) + 1);
		setting->listed = true;
		if (button)
			g_clear_pointer(&setting->value, g_free);
	}
}

/* An engine may wait for an answer to the first refusal, and repeats it after that answer. */
static WireStatus put_off_registering(Engine *engine, double deadline, GString *log)
{
	static const char later[] = "register later\n";
	if (engine->unregistered)
		return WIRE_OK;
	engine->unregistered = true;
	g_string_append(log, "is not registered, and may not play at full strength\n");
	return wire_write(engine->wire, later, strlen(later), deadline);
}

/* Sends `request` and waits for `answer`. Options on the way are matched with any `settings`. */
static bool exchange(Engine *engine, const char *request, const char *answer, double patience,
		     GPtrArray *settings, GString *log)
{
	double deadline = clock_seconds() + patience;
	WireStatus status = wire_write(engine->wire, request, strlen(request), deadline);
	char *line;
	while (status == WIRE_OK &&
	       (status = wire_read(engine->wire, deadline, &line)) == WIRE_OK) {
		const char *command = next_command(&line);
		if (!strcmp(command, answer))
			return true;
		if (settings && !strcmp(command, "option")) {
			read_option(line, settings);
		} else if (!strcmp(command, "registration") && !strcmp(next_word(&line), "error")) {
			status = put_off_registering(engine, deadline, log);
		} else if (!strcmp(command, "copyprotection") &&
			   !strcmp(next_word(&line), "error")) {
			g_string_append(log, "says that its copy protection has failed\n");
			break;
		}
	}
	if (status == WIRE_CLOSED) {
		g_autofree char *end = wire_describe_end(engine->wire);
		g_string_append_printf(log, "%s before it said '%s'\n", end, answer);
	} else if (status == WIRE_LATE) {
		g_autofree char *time = unit_format(patience, "s");
		g_string_append_printf(log, "did not say '%s' within %s\n", answer, time);
	}
	wire_take_stderr(engine->wire, log);
	return false;
}

static bool shake_hands(Engine *engine, const Conditions *conditions, GString *log)
{
	g_autoptr(GPtrArray) settings = ptr_array_owning(setting_free);
	if (conditions->chess960)
		g_ptr_array_add(settings, setting_new("UCI_Chess960=true"));
	if (engine->player->options)
		ptr_array_each (const char, option, engine->player->options)
			g_ptr_array_add(settings, setting_new(option));
	if (!exchange(engine, "uci\n", "uciok", conditions->patience, settings, log))
		return false;
	g_autoptr(GString) request = g_string_new(NULL);
	ptr_array_each (Setting, setting, settings) {
		g_autofree char *name = text_printable(setting->name, false);
		if (!setting->listed)
			g_string_append_printf(log, "has no option '%s', so it is not set\n", name);
		else if (setting->value)
			g_string_append_printf(request, "setoption name %s value %s\n",
					       setting->name, setting->value);
		else
			g_string_append_printf(request, "setoption name %s\n", setting->name);
	}
	g_string_append(request, "isready\n");
	return exchange(engine, request->str, "readyok", conditions->patience, NULL, log);
}

Engine *engine_start(const Player *player, const Conditions *conditions, int cancel, GString *log)
{
	g_autoptr(GError) error = NULL;
	Process process = { .argv = (const char *[]){ player->program, NULL },
			    .env = player->env,
			    .dir = player->dir };
	Wire *wire = wire_open(&process, cancel, &error);
	if (!wire) {
		g_autofree char *message = text_printable(error->message, false);
		g_string_append_printf(log, "%s\n", message);
		return NULL;
	}
	Engine *engine = g_new(Engine, 1);
	*engine = (Engine){ player, wire };
	if (shake_hands(engine, conditions, log) &&
	    engine_new_game(engine, conditions->patience, log))
		return engine;
	engines_end(&engine, 1);
	return NULL;
}

bool engine_new_game(Engine *engine, double patience, GString *log)
{
	return exchange(engine, "ucinewgame\nisready\n", "readyok", patience, NULL, log);
}

static bool next_number(char **line, long long *number)
{
	char *word = next_word(line), *end;
	*number = strtoll(word, &end, 10);
	return end > word;
}

/* The score that counts is the main line's last, and a bound only for want of an exact one. */
static void read_info(char *line, Reply *reply)
{
	bool scored = false, exact = true, main_line = true;
	long long number, score = 0;
	for (const char *word; *(word = next_word(&line)) && strcmp(word, "string") != 0;) {
		if (g_ascii_isdigit(word[0]) || g_ascii_isdigit(word[1]))
			continue;
		if (!strcmp(word, "nodes") && next_number(&line, &number))
			reply->nodes = (double)number;
		else if (!strcmp(word, "cp"))
			scored = next_number(&line, &score);
		else if (!strcmp(word, "mate") && (scored = next_number(&line, &number)))
			score = number > 0 ? SCORE_MATE : -SCORE_MATE;
		else if (!strcmp(word, "multipv") && next_number(&line, &number))
			main_line = number <= 1;
		else if (!strcmp(word, "lowerbound") || !strcmp(word, "upperbound"))
			exact = false;
	}
	if (scored && main_line && (exact || !reply->exact)) {
		reply->scored = true;
		reply->exact = exact;
		reply->score = (int)CLAMP(score, -SCORE_MATE, SCORE_MATE);
	}
}

WireStatus engine_search(Engine *engine, const char *command, double deadline, Reply *reply)
{
	*reply = (Reply){ .nodes = -1 };
	WireStatus status = wire_write(engine->wire, command, strlen(command), deadline);
	char *line;
	while (status == WIRE_OK &&
	       (status = wire_read(engine->wire, deadline, &line)) == WIRE_OK) {
		const char *first = line + strspn(line, " \t"), *word = next_command(&line);
		if (!strcmp(word, "info")) {
			read_info(line, reply);
		} else if (!strcmp(word, "bestmove")) {
			g_strlcpy(reply->move, next_word(&line), sizeof reply->move);
			/* Chatter that merely mentions the word is no answer. */
			if (word == first || (reply->move[0] && g_ascii_isdigit(reply->move[1])))
				break;
		}
	}
	return status;
}

void engines_end(Engine *const *engines, size_t count)
{
	static const char farewell[] = "stop\nquit\n";
	for (size_t i = 0; i < count; i++) {
		wire_write(engines[i]->wire, farewell, strlen(farewell), 0);
		wire_hang_up(engines[i]->wire);
	}
	double deadline = clock_seconds() + QUIT_SECONDS;
	for (size_t i = 0; i < count; i++) {
		wire_close(engines[i]->wire, deadline);
		g_free(engines[i]);
	}
}

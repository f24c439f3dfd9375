#include "chess/reader.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/interrupt.h"
#include "base/text.h"
#include "chess/notation.h"

#define QUOTED_BYTES 100
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\v\f\x1a"

typedef struct {
	const char *path;
	FILE *file;
	GameVisitor visit;
	void *data;
	GError **error;
	size_t bytes;
	int line, openings;
	Position usual;
	Game game;
	enum { FORMAT_UNKNOWN, FORMAT_EPD, FORMAT_PGN } format;
	/* The rest is for PGN. */
	enum { BETWEEN_GAMES, IN_TAGS, IN_MOVES } stage;
	bool has_fen;
	int comment_line, variation_line; /* where the open one began, or 0 */
	int variations;
} Reader;

static G_GNUC_PRINTF(2, 3) bool refuse(const Reader *reader, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *problem = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *printable = text_printable(problem, false);
	return error_fail(reader->error, ERROR_INPUT, "%s:%d: %s", reader->path, reader->line,
			  printable);
}

static bool finish_game(Reader *reader)
{
	if (++reader->openings > LIMIT_BOOK_OPENINGS)
		return refuse(reader, "a book may have at most %d openings; use a part of it",
			      LIMIT_BOOK_OPENINGS);
	reader->visit(reader->data, &reader->game);
	reader->stage = BETWEEN_GAMES;
	reader->has_fen = false;
	return true;
}

static bool read_position(Reader *reader, const char *text)
{
	Position start;
	const char *problem = fen_read(&start, text, reader->usual.chess960);
	if (problem)
		return refuse(reader, "cannot use the position '%.*s': %s", QUOTED_BYTES, text,
			      problem);
	game_begin(&reader->game, &start);
	return true;
}

static void enter_stage(Reader *reader, int stage)
{
	if (reader->stage == BETWEEN_GAMES)
		game_begin(&reader->game, &reader->usual);
	reader->stage = stage;
}

static bool check_variations_closed(Reader *reader)
{
	if (!reader->variations)
		return true;
	reader->line = reader->variation_line;
	return refuse(reader, "a variation is never closed with ')'");
}

/* The first that a bracket follows, since many programs do not escape those inside. */
static char *closing_quote(char *at)
{
	for (; *at; at += *at == '\\' && at[1] ? 2 : 1)
		if (*at == '"' && at[1 + strspn(at + 1, BLANKS)] == ']')
			return at;
	return NULL;
}

static bool read_tag(Reader *reader, char **at)
{
	char *name = *at + 1 + strspn(*at + 1, BLANKS), *value = strchr(name, '"');
	char *end = value ? closing_quote(value + 1) : NULL;
	if (!end)
		return refuse(reader, "'%.*s' is not a tag like [Name \"value\"]", QUOTED_BYTES,
			      *at);
	*at = strchr(end, ']') + 1;
	*end = '\0';
	bool is_fen = strcspn(name, BLANKS "\"") == 3 && !g_ascii_strncasecmp(name, "FEN", 3);
	bool next_game = reader->stage == IN_MOVES || (is_fen && reader->has_fen);
	if (!check_variations_closed(reader) || (next_game && !finish_game(reader)))
		return false;
	enter_stage(reader, IN_TAGS);
	reader->has_fen |= is_fen;
	return !is_fen || read_position(reader, value + 1);
}

static bool read_word(Reader *reader, const char *word)
{
	static const char *const results[] = { "*", "1-0", "0-1", "1/2-1/2", "1/2", "½-½", NULL };
	/* Lists of openings often have no results between them. */
	bool afresh = reader->stage == IN_MOVES && reader->game.length >= 2 &&
		      g_str_has_prefix(word, "1.");
	if (afresh && !finish_game(reader))
		return false;
	enter_stage(reader, IN_MOVES);
	if (!g_ascii_isalpha(*word) && g_strv_contains(results, word))
		return finish_game(reader);
	/* Move numbers and annotations, which may touch the move. */
	const char *rest = word + (*word == '$');
	rest += strspn(rest, G_CSET_DIGITS);
	if (!*rest || *rest == '.')
		word = rest + strspn(rest, ".");
	if (!word[strspn(word, "!?+-=/")] && strcmp(word, "--") != 0)
		return true;
	if (reader->game.length == GAME_PLIES)
		return refuse(reader, "an opening may have at most %d half-moves; shorten it",
			      GAME_PLIES);
	Move move = san_read(&reader->game.now, word);
	if (move)
		game_play(&reader->game, move);
	else if (!reader->openings && !reader->game.length)
		return refuse(reader,
			      "'%.*s' is not a position or a legal move; a book is EPD, FEN or PGN",
			      QUOTED_BYTES, word);
	else if (strcmp(word, "e.p.") != 0)
		return refuse(reader, "the move '%.*s' is illegal or ambiguous", QUOTED_BYTES,
			      word);
	return true;
}

/* Takes one token, or one character between tokens. */
static bool read_token(Reader *reader, char **at)
{
	char first = **at;
	if (reader->comment_line) {
		*at += strcspn(*at, "}");
		if (**at) {
			reader->comment_line = 0;
			++*at;
		}
		return true;
	}
	if (first == '[')
		return read_tag(reader, at);
	size_t length = first == '*' ? 1 : strcspn(*at + (first == '$'), BLANKS "{}();[$*");
	length += first == '$';
	if (length) {
		char *word = *at, next = *(*at += length);
		**at = '\0';
		bool ok = reader->variations || read_word(reader, word);
		**at = next;
		return ok;
	}
	*at += first == ';' ? strlen(*at) : 1;
	if (first == '{')
		reader->comment_line = reader->line;
	else if (first == '(' && !reader->variations++)
		reader->variation_line = reader->line;
	else if (first == '}' || (first == ')' && !reader->variations--))
		return refuse(reader, "'%c' closes nothing", first);
	return true;
}

static bool read_line(Reader *reader, char *line)
{
	/* Not only on the first line, since books get joined with cat. */
	if (g_str_has_prefix(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	line += strspn(line, BLANKS);
	if (!*line || (!reader->comment_line && strchr("#;%", *line)))
		return true;
	if (!reader->format)
		reader->format = line[strcspn(line, BLANKS "/[{")] == '/' ? FORMAT_EPD : FORMAT_PGN;
	if (reader->format == FORMAT_EPD)
		return read_position(reader, line) && finish_game(reader);
	while (*line)
		if (!read_token(reader, &line))
			return false;
	return true;
}

static bool refuse_size(const Reader *reader)
{
	return error_fail(reader->error, ERROR_INPUT,
			  "the book '%s' is larger than %zu MiB; use a part of it", reader->path,
			  LIMIT_BOOK_BYTES / MIB);
}

/* Reads up to LF, CRLF or CR. */
static bool fetch_line(Reader *reader, char line[LIMIT_BOOK_LINE_BYTES + 1])
{
	FILE *file = reader->file;
	size_t length = 0;
	int c;
	reader->line++;
	while ((c = getc_unlocked(file)) != EOF && c != '\n' && c != '\r') {
		if (!c)
			return refuse(reader, "this is binary or UTF-16; a book is EPD, FEN or PGN "
					      "text, unpacked and saved as UTF-8");
		if (length == LIMIT_BOOK_LINE_BYTES)
			return refuse(reader,
				      "the line is longer than %zu MiB; give each position or game "
				      "lines of its own",
				      LIMIT_BOOK_LINE_BYTES / MIB);
		line[length++] = (char)c;
	}
	line[length] = '\0';
	if (c == '\r' && (c = getc_unlocked(file)) != '\n')
		ungetc(c, file);
	return (reader->bytes += length + 1) <= LIMIT_BOOK_BYTES + 1 || refuse_size(reader);
}

static bool refuse_file(const Reader *reader)
{
	return error_fail(reader->error, ERROR_INPUT, "cannot read the book '%s': %s", reader->path,
			  g_strerror(errno));
}

static bool read_file(Reader *reader)
{
	struct stat status;
	if (!fstat(fileno(reader->file), &status) && (size_t)status.st_size > LIMIT_BOOK_BYTES)
		return refuse_size(reader);
	g_autofree char *line = g_malloc(LIMIT_BOOK_LINE_BYTES + 1);
	while (!feof_unlocked(reader->file)) {
		if (!fetch_line(reader, line) || !interrupt_check(reader->error))
			return false;
		if (ferror_unlocked(reader->file))
			return refuse_file(reader);
		if (!read_line(reader, line))
			return false;
	}
	if (reader->comment_line) {
		reader->line = reader->comment_line;
		return refuse(reader, "a comment is never closed with '}'");
	}
	return check_variations_closed(reader) &&
	       (reader->stage == BETWEEN_GAMES || finish_game(reader));
}

bool reader_read(const char *path, bool chess960, GameVisitor visit, void *data, GError **error)
{
	Reader reader = { path, fopen(path, "re"), visit, data, error };
	if (!reader.file)
		return refuse_file(&reader);
	fen_read(&reader.usual, FEN_START, chess960);
	bool ok = read_file(&reader);
	fclose(reader.file);
	return ok;
}

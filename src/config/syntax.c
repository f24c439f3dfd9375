#include "config/syntax.h"

#include <string.h>

#include "base/limits.h"
#include "config/recipe.h"

#define ALTERED ";#\"\\"

/* A header, a key with its value, both or neither, then perhaps a comment. */
#define LINE                                                                                       \
	"^\\s*+(?:\\[([\\w.-]++)(?:\\s++\"((?:[^\"\\\\]|\\\\.)*+)\")?\\])?"                        \
	"\\s*+(?:([A-Za-z][\\w-]*+)\\s*+(?:=\\s*+(.*))?)?(?:[;#].*)?$"

/* \b is left out: git would read it as a backspace, where a pattern means a word boundary. */
#define PROPERLY_QUOTED "^\"(?:[^\"\\\\]|\\\\[\"\\\\nt])*+\"\\s*+(?:[;#].*)?$"

enum { KIND = 1, NAME, KEY, VALUE };

char *syntax_quote(const char *value)
{
	size_t length = strlen(value);
	if (!strpbrk(value, ALTERED "\n\t") && length && *value != ' ' && value[length - 1] != ' ')
		return g_strdup(value);
	GString *quoted = g_string_new(value);
	g_string_replace(quoted, "\\", "\\\\", 0);
	g_string_replace(quoted, "\"", "\\\"", 0);
	g_string_replace(quoted, "\n", "\\n", 0);
	g_string_replace(quoted, "\t", "\\t", 0);
	return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '"'), '"'), FALSE);
}

static bool holds_command(const char *name)
{
	for (const Key *key = keys; key->name; key++)
		if (key->type == KEY_COMMAND && !g_ascii_strcasecmp(key->name, name))
			return true;
	return false;
}

static bool check_value(const char *key, char *value, GError **error)
{
	g_strchomp(value);
	bool at_risk = holds_command(key) ? strpbrk(value, ALTERED) != NULL
					  : strcspn(value, "\\") < strcspn(value, ";#");
	if (!at_risk || g_regex_match_simple(PROPERLY_QUOTED, value, G_REGEX_RAW, 0))
		return true;
	size_t length = strlen(value);
	if (value[length - 1] == '\\')
		return error_fail(error, ERROR_INPUT,
				  "'%s' ends in a backslash; write its value on one line", key);
	/* Quotes around the whole were meant for git; the fault is a backslash inside them. */
	if (length > 2 && *value == '"' && strchr(value + 1, '"') == value + length - 1) {
		value[length - 1] = '\0';
		value++;
	}
	g_autofree char *quoted = syntax_quote(value);
	g_autofree char *wrapped = g_strconcat("\"", value, "\"", NULL);
	g_autofree char *advice = NULL;
	if (strstr(value, " #") || strstr(value, " ;"))
		advice = g_strdup("\nand put any comment on a line of its own");
	else if (strchr(value, '\\') &&
		 g_regex_match_simple(PROPERLY_QUOTED, wrapped, G_REGEX_RAW, 0))
		advice = g_strdup_printf(
			"\nor, if its backslashes are those of 'git config', as\n\t%s = %s", key,
			wrapped);
	return error_fail(error, ERROR_INPUT,
			  "git's syntax would alter the value of '%s'; write it as\n\t%s = %s%s",
			  key, key, quoted, advice ? advice : "");
}

/* Takes the comment, the quotes and the escapes out of a value. */
static bool unquote(const char *key, char *value, GError **error)
{
	static const char escapes[] = "ntb\"\\", meanings[] = "\n\t\b\"\\";
	char *to = value, *end = value;
	bool quoted = false;
	for (const char *at = value; *at && (quoted || !strchr(";#", *at)); at++) {
		const char *escape = *at == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;
		if (*at == '\\' && !escape)
			return error_fail(error, ERROR_INPUT,
					  "'%s' has a stray backslash; write it twice", key);
		bool counts = quoted || !g_ascii_isspace(*at);
		if (*at == '"')
			quoted = !quoted;
		else if (counts || to > value)
			*to++ = escape ? meanings[escape - escapes] : *at;
		at += escape != NULL;
		end = counts ? to : end;
	}
	*end = '\0';
	return !quoted || error_fail(error, ERROR_INPUT,
				     "'%s' has a quote that is never closed; close it", key);
}

typedef struct {
	GRegex *form;
	char *kind, *name;
	EntryVisitor visit;
	void *data;
} Parser;

static void parser_release(Parser *parser)
{
	g_regex_unref(parser->form);
	g_free(parser->kind);
	g_free(parser->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_release)

/* NULL if the line has no such part. */
static char *fetch(const GMatchInfo *match, int part)
{
	int start = -1;
	g_match_info_fetch_pos(match, part, &start, NULL);
	return start < 0 ? NULL : g_match_info_fetch(match, part);
}

static bool read_header(Parser *parser, const GMatchInfo *match, GError **error)
{
	g_autofree char *kind = fetch(match, KIND);
	if (!kind)
		return true;
	g_free(parser->kind);
	g_free(parser->name);
	parser->kind = g_ascii_strdown(kind, -1);
	parser->name = fetch(match, NAME);
	if (parser->name && !*parser->name)
		g_clear_pointer(&parser->name, g_free);
	if (parser->name && strchr(parser->name, '\\'))
		return error_fail(error, ERROR_INPUT,
				  "the name '%.80s' has a backslash; choose one without",
				  parser->name);
	return parser->visit(&(ConfigEntry){ parser->kind, parser->name }, parser->data, error);
}

static bool read_key(const Parser *parser, const GMatchInfo *match, GError **error)
{
	g_autofree char *key = fetch(match, KEY);
	g_autofree char *value = fetch(match, VALUE);
	g_autofree char *lower = key ? g_ascii_strdown(key, -1) : NULL;
	return !key ||
	       ((!value || (check_value(key, value, error) && unquote(key, value, error))) &&
		parser->visit(&(ConfigEntry){ parser->kind, parser->name, lower, value },
			      parser->data, error));
}

static bool read_line(Parser *parser, const char *line, GError **error)
{
	g_autoptr(GMatchInfo) match = NULL;
	if (strlen(line) > LIMIT_CONFIG_LINE_BYTES)
		return error_fail(
			error, ERROR_INPUT,
			"the line is longer than %d bytes; put a long command in a script",
			LIMIT_CONFIG_LINE_BYTES);
	if (!g_regex_match(parser->form, line, 0, &match))
		return error_fail(
			error, ERROR_INPUT,
			"cannot read '%.80s'; a line is '[summary \"app/size\"]', 'key = value' "
			"or '# a comment'",
			line);
	return read_header(parser, match, error) && read_key(parser, match, error);
}

bool syntax_read(const char *text, EntryVisitor visit, void *data, GError **error)
{
	g_auto(Parser) parser = { g_regex_new(LINE, G_REGEX_RAW, 0, NULL), .visit = visit,
				  .data = data };
	g_auto(GStrv) lines =
		g_strsplit(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text, "\n", -1);
	for (int i = 0; lines[i]; i++) {
		if (!read_line(&parser, g_strchomp(lines[i]), error)) {
			g_prefix_error(error, "%d: ", i + 1);
			return false;
		}
	}
	return true;
}

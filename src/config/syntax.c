#include "config/syntax.h"

#include <string.h>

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
	return error_fail(error, ERROR_INPUT,
			  "git's syntax would alter the value of '%s'; write it as\n\t%s = %s%s",
			  key, key, quoted,
			  strstr(value, " #") || strstr(value, " ;")
				  ? "\nand put any comment on a line of its own"
				  : "");
}

static bool check_line(const GRegex *form, const char *line, SectionVisitor visit, void *data,
		       GError **error)
{
	g_autoptr(GMatchInfo) match = NULL;
	if (!g_regex_match(form, line, 0, &match))
		return error_fail(
			error, ERROR_INPUT,
			"cannot read '%.80s'; a line is '[summary \"app/size\"]', 'key = value' "
			"or '# a comment'",
			line);
	g_autofree char *kind = g_match_info_fetch(match, KIND);
	g_autofree char *name = g_match_info_fetch(match, NAME);
	g_autofree char *key = g_match_info_fetch(match, KEY);
	g_autofree char *value = g_match_info_fetch(match, VALUE);
	if (name && strchr(name, '\\'))
		return error_fail(error, ERROR_INPUT,
				  "the name '%.80s' has a backslash; choose one without", name);
	return (!kind || !*kind || visit(kind, name && *name ? name : NULL, data, error)) &&
	       (!value || check_value(key, value, error));
}

bool syntax_check(const char *text, SectionVisitor visit, void *data, GError **error)
{
	g_autoptr(GRegex) form = g_regex_new(LINE, G_REGEX_RAW, 0, NULL);
	g_auto(GStrv) lines =
		g_strsplit(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text, "\n", -1);
	for (int i = 0; lines[i]; i++) {
		if (!check_line(form, g_strchomp(lines[i]), visit, data, error)) {
			g_prefix_error(error, "%d: ", i + 1);
			return false;
		}
	}
	return true;
}

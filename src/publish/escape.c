#include "publish/escape.h"

#include <string.h>

#include "base/text.h"

#define ELLIPSIS "…"

/* g_string_replace() moves the rest of the text at each match, which is quadratic. */
char *escape_replace(const char *text, const char *const *pairs)
{
	char *result = g_strdup(text);
	for (; *pairs; pairs += 2) {
		g_auto(GStrv) pieces = g_strsplit(result, pairs[0], -1);
		g_free(result);
		result = g_strjoinv(pairs[1], pieces);
	}
	return result;
}

char *escape_line(const char *text, size_t bytes)
{
	char *line = text_printable(text, false);
	if (strlen(line) > bytes) {
		char *cut = g_utf8_prev_char(line + bytes - strlen(ELLIPSIS) + 1);
		memcpy(cut, ELLIPSIS, sizeof ELLIPSIS);
	}
	return line;
}

char *escape_code(const char *text, size_t bytes, bool in_table)
{
	g_autofree char *line = escape_line(text, bytes);
	/* Renderers disagree on whether a cell ends at a bar after two backslashes. */
	g_autofree char *inner =
		in_table ? escape_replace(line, ESCAPE_PAIRS("\\|", "\\¦", "|", "\\|"))
			 : g_strdup(line);
	size_t longest = 0;
	for (const char *run = inner; (run = strchr(run, '`')); run += strspn(run, "`"))
		longest = MAX(longest, strspn(run, "`"));
	g_autofree char *fence = g_strnfill(longest + 1, '`');
	const char *pad = longest || !*inner ? " " : "";
	return g_strconcat(fence, pad, inner, pad, fence, NULL);
}

char *escape_log(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *inert = escape_replace(valid, ESCAPE_PAIRS("##[", "##\\x5b"));
	GString *out = g_string_sized_new(strlen(inert));
	for (const char *line = inert, *end; *line; line = end) {
		const char *word = line;
		while (*word != '\n' && (g_unichar_isspace(g_utf8_get_char(word)) || *word == '\v'))
			word = g_utf8_next_char(word);
		end = word + strcspn(word, "\n");
		end += *end == '\n';
		g_string_append_len(out, line, word - line);
		if (g_str_has_prefix(word, "::")) {
			g_string_append(out, "\\x3a");
			word++;
		}
		g_string_append_len(out, word, end - word);
	}
	return g_string_free(out, FALSE);
}

char *escape_log_json(const char *json)
{
	g_autofree char *printable = text_inert_json(json);
	return escape_replace(printable, ESCAPE_PAIRS("##[", "##\\u005b"));
}

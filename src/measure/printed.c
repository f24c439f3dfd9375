#include "measure/printed.h"

#include <string.h>

#include "base/text.h"

/*
 * Digits inside a word, as in "x86", are no number. Everything that belongs to one is taken, such
 * as commas, colons and NaN, so that an odd one is refused and not read in part.
 */
#define NUMBER                                                                                     \
	"(?i)(?<![\\w.])([-+\\x{2212}]?(?:0x[0-9a-f]++|(?:nan|inf|infinity)\\b|"                   \
	"\\.?\\d++(?:(?:[.,:_'hm\\x{a0}\\x{202f}]| (?=0\\d\\d\\b))\\d++)*+(?:e[-+]?\\d++)?))"

#define UNIT "^[ \\t]?([A-Za-zµμ]++(?:/[A-Za-z]++)?)"

/* Not a unit that converts, but to drop it would make 900K more than 1.2M. */
#define SCALED "^(?:[kKMGT](?:i|.*ps|.*/s|Hz)?|thousand|[mb]illion)$"

/* Where the first group of the last match lies. */
static bool find_last(const GRegex *regex, const char *text, int *start, int *end)
{
	g_autoptr(GMatchInfo) match = NULL;
	*start = -1;
	for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		int from, to;
		if (g_match_info_fetch_pos(match, 1, &from, &to) && from >= 0) {
			*start = from;
			*end = to;
		}
	}
	return *start >= 0;
}

/* The last number, searching line by line from the end: the output may be huge. */
static bool find_last_number(char **text, int *start, int *end)
{
	g_autoptr(GRegex) regex = g_regex_new(NUMBER, 0, 0, NULL);
	for (char *line = *text + strlen(*text);; *line = '\0') {
		while (line > *text && *line != '\n')
			line--;
		if (find_last(regex, line, start, end)) {
			*text = line;
			return true;
		}
		if (line == *text)
			return false;
	}
}

static const char *unit_after(const char *rest)
{
	g_autoptr(GRegex) regex = g_regex_new(UNIT, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *word =
		g_regex_match(regex, rest, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
	return g_intern_string(
		word && (unit_is_known(word) || g_regex_match_simple(SCALED, word, 0, 0)) ? word
											  : "");
}

static bool read_at(const char *text, int start, int end, Quantity *number, GError **error)
{
	g_autoptr(GString) spelled = g_string_new_len(text + start, end - start);
	g_string_replace(spelled, "\u2212", "-", 1);
	const char *token = spelled->str;
	g_autoptr(GError) failure = NULL;
	if (quantity_parse(token, number, &failure) && strpbrk(number->unit, G_CSET_DIGITS))
		error_set(&failure, ERROR_RUN, "'%.80s' is more than one number", token);
	if (failure)
		return error_fail(error, ERROR_RUN,
				  "cannot read what the run printed: %s\nchange what it prints, or "
				  "pick the number with 'pattern'",
				  failure->message);
	if (!*number->unit)
		number->unit = unit_after(text + end);
	return true;
}

bool printed_number(const GString *out, const GString *err, const char *pattern, Quantity *number,
		    GError **error)
{
	g_autofree char *from_out = text_without_escapes(out->str, out->len);
	char *text = from_out;
	int start, end;
	if (!pattern)
		return find_last_number(&text, &start, &end)
			       ? read_at(text, start, end, number, error)
			       : error_fail(error, ERROR_RUN,
					    "the run printed no number on standard output%s",
					    err->len ? "; if it is on standard error, add '2>&1'"
						     : "; make it print one");
	/* Raw: on UTF-8, each further match would check the whole text again. */
	g_autoptr(GRegex) regex = g_regex_new(
		pattern, G_REGEX_MULTILINE | (g_str_is_ascii(pattern) ? G_REGEX_RAW : 0), 0, NULL);
	if (find_last(regex, text, &start, &end))
		return read_at(text, start, end, number, error);
	g_autofree char *from_err = text_without_escapes(err->str, err->len);
	if (find_last(regex, from_err, &start, &end))
		return read_at(from_err, start, end, number, error);
	return error_fail(
		error, ERROR_RUN,
		"nothing that the run printed matches '%s'; compare the pattern with the log",
		pattern);
}

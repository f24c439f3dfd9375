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

/* The output may be huge, so it is searched from its end, in whole lines of about this much. */
#define BLOCK_BYTES 4096

typedef struct {
	GRegex *regex;
	const char *text; /* NULL until something matches */
	int start, end;   /* in `text`, of the first group of the last match */
	GError *failure;
} Search;

/* Unless it is compiled, each further match would check all the rest for UTF-8 again. */
static Search search_begin(const char *pattern, GRegexCompileFlags flags)
{
	return (Search){ g_regex_new(pattern, G_REGEX_OPTIMIZE | flags, 0, NULL) };
}

static void search_release(Search *search)
{
	g_regex_unref(search->regex);
	g_clear_error(&search->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_release)

/* Whether the search is over. */
static bool search_in(Search *search, const char *text, gssize length)
{
	g_autoptr(GMatchInfo) match = NULL;
	for (g_regex_match_full(search->regex, text, length, 0, 0, &match, &search->failure);
	     g_match_info_matches(match); g_match_info_next(match, &search->failure)) {
		int start, end;
		if (g_match_info_fetch_pos(match, 1, &start, &end) && start >= 0)
			*search = (Search){ search->regex, text, start, end };
	}
	return search->text || search->failure;
}

static bool search_backwards(Search *search, const char *text)
{
	for (const char *end = text + strlen(text), *start; end > text; end = start) {
		start = end - MIN(end - text, BLOCK_BYTES);
		while (start > text && *start != '\n')
			start--;
		if (search_in(search, start, end - start))
			return true;
	}
	return false;
}

static const char *unit_after(const char *rest)
{
	g_autoptr(GRegex) regex = g_regex_new(UNIT, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *word =
		g_regex_match(regex, rest, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
	return text_intern_string(
		word && (unit_is_known(word) || g_regex_match_simple(SCALED, word, 0, 0)) ? word
											  : "");
}

static bool read_found(const Search *search, Quantity *number, GError **error)
{
	/* What matched before the failure may not be the last. */
	if (search->failure)
		return error_fail(error, ERROR_RUN,
				  "cannot search what the run printed: %s\nhave it print less, or "
				  "give a simpler 'pattern'",
				  search->failure->message);
	g_autoptr(GString) spelled =
		g_string_new_len(search->text + search->start, search->end - search->start);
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
		number->unit = unit_after(search->text + search->end);
	return true;
}

bool printed_number(const GString *out, const GString *err, const char *pattern, Quantity *number,
		    GError **error)
{
	g_autofree char *from_out = text_without_escapes(out->str, out->len);
	bool raw = pattern && g_str_is_ascii(pattern) && !strstr(pattern, "\\x{");
	g_auto(Search) search = search_begin(pattern ? pattern : NUMBER,
					     G_REGEX_MULTILINE | (raw ? G_REGEX_RAW : 0));
	if (pattern ? search_in(&search, from_out, -1) : search_backwards(&search, from_out))
		return read_found(&search, number, error);
	if (!pattern)
		return error_fail(error, ERROR_RUN,
				  "the run printed no number on standard output%s",
				  err->len ? "; if it is on standard error, add '2>&1'"
					   : "; make it print one");
	g_autofree char *from_err = text_without_escapes(err->str, err->len);
	if (search_in(&search, from_err, -1))
		return read_found(&search, number, error);
	return error_fail(
		error, ERROR_RUN,
		"nothing that the run printed matches '%s'; compare the pattern with the log",
		pattern);
}

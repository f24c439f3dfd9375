#include "base/text.h"

#include <math.h>
#include <string.h>

static bool acts_on_terminal(gunichar c)
{
	bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
	return g_unichar_iscntrl(c) || reorders;
}

/* `narrow` is the format for a character below 0x100. */
static char *spell_out(const char *text, bool keep_lines, const char *narrow)
{
	const char *end = text;
	while (*end >= ' ' && *end <= '~')
		end++;
	if (!*end)
		return g_memdup2(text, (size_t)(end - text) + 1);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *out = g_string_sized_new(strlen(valid));
	for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
		if (g_ascii_isprint(*p)) {
			g_string_append_c(out, *p);
			continue;
		}
		gunichar c = g_utf8_get_char(p);
		if (!acts_on_terminal(c) || (keep_lines && (c == '\n' || c == '\t')))
			g_string_append_unichar(out, c);
		else
			g_string_append_printf(out, c < 0x100 ? narrow : "\\u%04x", c);
	}
	return g_string_free(out, FALSE);
}

char *text_printable(const char *text, bool keep_lines)
{
	return spell_out(text, keep_lines, "\\x%02x");
}

char *text_inert_json(const char *json)
{
	return spell_out(json, false, "\\u%04x");
}

bool text_is_plain(const char *text, size_t limit)
{
	if (strlen(text) > limit || !g_utf8_validate(text, -1, NULL))
		return false;
	for (const char *p = text; *p; p = g_utf8_next_char(p))
		if (!g_ascii_isprint(*p) && acts_on_terminal(g_utf8_get_char(p)))
			return false;
	return true;
}

char *text_without_escapes(const char *bytes, size_t length)
{
	g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
	if (!strpbrk(valid, "\033\r"))
		return g_steal_pointer(&valid);
	g_autoptr(GRegex) escape =
		g_regex_new("\\e(\\[[0-?]*+[ -/]*+[@-~]|\\(B)|\\r(?=\\n)", G_REGEX_RAW, 0, NULL);
	return g_regex_replace_literal(escape, valid, -1, 0, "", 0, NULL);
}

int text_width(const char *text)
{
	int width = 0;
	for (const char *p = text; *p; p = g_utf8_next_char(p)) {
		gunichar c = g_utf8_get_char(p);
		if (c < 0x80)
			width++;
		else if (!g_unichar_iszerowidth(c))
			width += g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

int text_index(const char *const *list, const char *word)
{
	for (int i = 0; word && list[i]; i++)
		if (!g_ascii_strcasecmp(list[i], word))
			return i;
	return -1;
}

int text_compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	g_autofree size_t *row = g_new(size_t, length + 1);
	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= length; j++) {
			size_t changed =
				diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
			size_t moved = MIN(row[j], row[j - 1]) + 1;
			diagonal = row[j];
			row[j] = MIN(changed, moved);
		}
	}
	return row[length];
}

const char *text_nearest(const char *const *list, const char *word)
{
	const char *nearest = NULL;
	size_t least = G_MAXSIZE;
	for (; *list; list++) {
		size_t distance = edit_distance(word, *list);
		if (distance < least) {
			least = distance;
			nearest = *list;
		}
	}
	return nearest;
}

bool text_is_hex(const char *text, size_t least)
{
	size_t length = strspn(text, "0123456789abcdef");
	return length >= least && !text[length];
}

char *text_digest(int digits, const char *const *parts)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	for (; *parts; parts++)
		g_checksum_update(sum, (const guchar *)*parts, (gssize)strlen(*parts) + 1);
	return g_strndup(g_checksum_get_string(sum), (gsize)digits);
}

char *text_random_id(const char *prefix, int digits)
{
	GString *id = g_string_new(prefix);
	while (digits--)
		g_string_append_c(id, "0123456789abcdef"[g_random_int_range(0, 16)]);
	return g_string_free(id, FALSE);
}

static char *format_time(GDateTime *utc)
{
	return utc ? g_date_time_format(utc, "%Y-%m-%dT%H:%M:%S.%fZ") : NULL;
}

char *text_now(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	return format_time(now);
}

char *text_time_at(double seconds)
{
	if (!(seconds > 0 && seconds < 1e11))
		return NULL;
	g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
	g_autoptr(GDateTime) then = g_date_time_add(epoch, llround(seconds * G_USEC_PER_SEC));
	return format_time(then);
}

char *text_time_parse(const char *iso8601)
{
	g_autoptr(GDateTime) then = g_date_time_new_from_iso8601(iso8601, NULL);
	g_autoptr(GDateTime) utc = then ? g_date_time_to_utc(then) : NULL;
	return format_time(utc);
}

int text_truth(const char *text)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "", NULL };
	gint64 number;
	if (g_ascii_string_to_signed(text, 10, G_MININT, G_MAXINT, &number, NULL))
		return number != 0;
	return text_index(words, text) % 2;
}

char *text_shell_word(const char *text)
{
	const char *safe = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
	return *text && !text[strspn(text, safe)] ? g_strdup(text) : g_shell_quote(text);
}

/* GLib's own never frees a table that it outgrows, so its memory grows with the count squared. */
const char *text_intern_string(const char *text)
{
	static GMutex turn;
	static GStringChunk *texts;
	g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&turn);
	if (!texts)
		texts = g_string_chunk_new(4096);
	return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

const char *text_intern(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	return text_intern_string(text);
}

const char *text_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

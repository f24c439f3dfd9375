/* Small things done to strings. Results that are not const belong to the caller. */
#ifndef CRUCIBLE_BASE_TEXT_H
#define CRUCIBLE_BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* `text` with everything that a terminal would act on spelled out as an escape. */
char *text_printable(const char *text, bool keep_lines);

/* The same for compact JSON, whose meaning stays as it is. */
char *text_inert_json(const char *json);

/* Whether `text` is UTF-8 that text_printable() would leave alone, and at most `limit` bytes. */
bool text_is_plain(const char *text, size_t limit);

/* Valid UTF-8 without the colour and cursor sequences that programs print. */
char *text_without_escapes(const char *bytes, size_t length);

/* Terminal columns that valid UTF-8 takes up. */
int text_width(const char *text);

/* The index of `word` in a NULL-terminated list, ignoring case, or -1. */
int text_index(const char *const *list, const char *word);

/* For qsort() and g_ptr_array_sort() over strings. */
int text_compare(const void *a, const void *b);

/* The member of a non-empty, NULL-terminated list that takes the fewest edits to reach. */
const char *text_nearest(const char *const *list, const char *word);

/* Whether `text` is at least `least` lower-case hexadecimal digits and nothing else. */
bool text_is_hex(const char *text, size_t least);

/* The first `digits` of the SHA-256 of a NULL-terminated list of strings. */
char *text_digest(int digits, const char *const *parts);

/* `prefix` followed by random hexadecimal digits. */
char *text_random_id(const char *prefix, int digits);

/* The present time in ISO 8601, UTC, to the microsecond. Such times sort as strings. */
char *text_now(void);

/* The same form, for seconds since 1970 and for ISO 8601 with a zone. NULL if it is no time. */
char *text_time_at(double seconds);
char *text_time_parse(const char *iso8601);

/* 1 or 0 for a word or a whole number that git takes for true or false; otherwise -1. */
int text_truth(const char *text);

/* `text` as one word of a shell command, quoted only if it needs to be. */
char *text_shell_word(const char *text);

/* The one lasting copy of `text`, so that equal means the same pointer. NULL gives NULL. */
const char *text_intern_string(const char *text);

/* As g_strdup_printf(), but interned. */
const char *text_intern(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "s" unless `count` is 1. */
const char *text_plural(size_t count);

#endif

/*
 * Other people's text, made to stay text wherever it is shown. Results belong to the caller, and
 * are valid UTF-8.
 */
#ifndef CRUCIBLE_PUBLISH_ESCAPE_H
#define CRUCIBLE_PUBLISH_ESCAPE_H

#include <glib.h>
#include <stdbool.h>

/* One printable line of at most `bytes`, ending in an ellipsis if it was cut. */
char *escape_line(const char *text, size_t bytes);

/* That line as a Markdown code span, in which nothing is a mention, a link or markup. */
char *escape_code(const char *text, size_t bytes, bool in_table);

/* Lines that a CI runner will not obey, as it does a leading "::", and "##[" anywhere. */
char *escape_log(const char *text);

/* The same for compact JSON, whose meaning stays as it is. It is printable too. */
char *escape_log_json(const char *json);

/* Replaces each of `pairs` in turn: a string, then what it becomes. They end with NULL. */
char *escape_replace(const char *text, const char *const *pairs);

#define ESCAPE_PAIRS(...) ((const char *const[]){ __VA_ARGS__, NULL })

#endif

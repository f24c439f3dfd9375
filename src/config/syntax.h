/*
 * git's config syntax, less what it would do silently: cut a command at ';' or '#', drop its
 * quotes, read its backslashes, follow includes and ignore empty sections.
 */
#ifndef CRUCIBLE_CONFIG_SYNTAX_H
#define CRUCIBLE_CONFIG_SYNTAX_H

#include "base/error.h"

/* `kind` and `key` are in lower case. */
typedef struct {
	const char *kind;  /* of the section; NULL before the first */
	const char *name;  /* NULL in a section that has none */
	const char *key;   /* NULL for the section's header */
	const char *value; /* NULL for a key without "=" */
} ConfigEntry;

typedef bool (*EntryVisitor)(const ConfigEntry *entry, void *data, GError **error);

/*
 * Visits every header and key. A line whose command or pattern git would alter is refused, and
 * printed as it should be written. Errors begin with the number of the line.
 */
bool syntax_read(const char *text, EntryVisitor visit, void *data, GError **error);

/* `value` as it must be written to be read back unchanged. The caller frees it. */
char *syntax_quote(const char *value);

#endif

/*
 * What git's config syntax would do silently: it cuts a value at ';' or '#', drops its quotes,
 * reads its backslashes, follows includes and ignores empty sections.
 */
#ifndef CRUCIBLE_CONFIG_SYNTAX_H
#define CRUCIBLE_CONFIG_SYNTAX_H

#include "base/error.h"

/* `name` is NULL in a section that has none. */
typedef bool (*SectionVisitor)(const char *kind, const char *name, void *data, GError **error);

/*
 * Visits every section header, and refuses a line whose command or pattern would be altered,
 * printing it as it should be written. Errors begin with the number of the line.
 */
bool syntax_check(const char *text, SectionVisitor visit, void *data, GError **error);

/* `value` as it must be written to be read back unchanged. The caller frees it. */
char *syntax_quote(const char *value);

#endif

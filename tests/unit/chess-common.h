/* What the chess tests share: a scratch directory, and openings read from text. */
#ifndef CRUCIBLE_TESTS_UNIT_CHESS_COMMON_H
#define CRUCIBLE_TESTS_UNIT_CHESS_COMMON_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/files.h"
#include "chess/notation.h"
#include "chess/opening.h"

#define assert_contains(text, part)                                                                \
	do {                                                                                       \
		if (!strstr(text, part))                                                           \
			fail_msg("no '%s' in:\n%s", part, text);                                   \
	} while (0)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opening, opening_free)

/* Setup and teardown, between which the working directory is a new one. */
static inline int scratch_enter(void **state)
{
	*state = g_dir_make_tmp("crucible-chess-XXXXXX", NULL);
	return !*state || chdir(*state);
}

static inline int scratch_leave(void **state)
{
	g_autofree char *path = *state;
	return chdir("/") || !files_remove(path, NULL);
}

static inline Openings *openings_from(const char *text, bool chess960, guint64 seed, GError **error)
{
	assert_true(files_write("book", text, NULL));
	return openings_new("book", chess960, seed, error);
}

#endif

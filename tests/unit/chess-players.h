/* Players for the tests of the arena: the programs of tests/engines, behind shell scripts. */
#ifndef CRUCIBLE_TESTS_UNIT_CHESS_PLAYERS_H
#define CRUCIBLE_TESTS_UNIT_CHESS_PLAYERS_H

#include "base/containers.h"
#include "base/process.h"
#include "base/text.h"
#include "chess-common.h"
#include "chess/arena.h"

#define FOOLS_MATE "Moves='f2f3 e7e5 g2g4 d8h4'"
#define BY_NODES ((Conditions){ .nodes = 1 })

#define arena_test(function) cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)

/* Puts the engines, which are built beside the unit tests, into PATH. */
static inline int engines_find(void **state G_GNUC_UNUSED)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *engines = g_canonicalize_filename("../../engines", self);
	g_autofree char *path = g_strdup_printf("%s:%s:/usr/games", engines, g_getenv("PATH"));
	return !g_setenv("PATH", path, TRUE);
}

/* A player whose program is the script ./NAME. It may run `mock` and `toy`. */
static inline Player scripted(const char *name, const char *script)
{
	g_autofree char *text = g_strdup_printf("#!/bin/sh\n%s\n", script);
	g_autofree char *program = g_strconcat("./", name, NULL);
	assert_true(files_write(name, text, NULL));
	assert_int_equal(chmod(name, 0755), 0);
	return (Player){ name, text_intern_string(program) };
}

/* A mock engine that records what it is told in NAME.log. */
static inline Player mocked(const char *name, const char *arguments)
{
	g_autofree char *log = g_strconcat(name, ".log", NULL);
	g_autofree char *script = g_strdup_printf("exec mock Record=%s %s", log, arguments);
	unlink(log);
	return scripted(name, script);
}

static inline void queue(Arena *arena, const Player *first, const Player *second, const char *book,
			 bool chess960)
{
	g_autoptr(Openings) openings = openings_from(book, chess960, 1, NULL);
	assert_non_null(openings);
	arena_queue(arena, first, second, openings_next(openings));
}

/* One pair in an arena of its own, from the only opening of `book`. */
static inline Pair *play(Conditions conditions, Player first, Player second, const char *book)
{
	g_autoptr(Arena) arena = arena_new(&conditions, 1);
	queue(arena, &first, &second, book, conditions.chess960);
	return arena_wait(arena, NULL);
}

/* "" if there is no such file. The text is never freed. */
static inline const char *contents(const char *path)
{
	g_autofree char *text = NULL;
	return g_file_get_contents(path, &text, NULL, NULL) ? text_intern_string(text) : "";
}

static inline int occurrences(const char *text, const char *part)
{
	int count = 0;
	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

#endif

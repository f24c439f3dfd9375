/* The words of a command line, told apart by the command's option table. */
#ifndef CRUCIBLE_CLI_WORDS_H
#define CRUCIBLE_CLI_WORDS_H

#include <glib.h>
#include <stdbool.h>

/* Whether the word, if it comes before "--" and is no option's value, is an argument. */
bool word_is_argument(const char *word);

/* Adds the words, with `-j4`, which git and make take, as the `-j 4` that GOption knows. */
void words_add_parted(GStrvBuilder *builder, char **words, const GOptionEntry *options);

/* The rest take words that have been parsed without fault, the command first, and give a copy. */

/* `option` is a long one, with its dashes. If it is absent, it is added. */
char **words_set_option(char **words, const GOptionEntry *options, const char *option,
			const char *value);

/* If there is no argument with that index, the value is added. */
char **words_set_argument(char **words, const GOptionEntry *options, int index, const char *value);

char **words_drop_flags(char **words, const GOptionEntry *options, const char *const *flags);

#endif

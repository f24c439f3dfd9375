#include "cli/words.h"

#include <string.h>

bool word_is_argument(const char *word)
{
	char *end;
	g_ascii_strtod(word, &end);
	return *word != '-' || !word[1] || end != word;
}

static bool takes_value(const GOptionEntry *options, const char *word)
{
	for (; *word == '-' && options->long_name; options++)
		if (word[1] == '-' ? !strcmp(word + 2, options->long_name)
				   : word[1] && word[1] == options->short_name && !word[2])
			return options->arg != G_OPTION_ARG_NONE &&
			       !(options->flags & G_OPTION_FLAG_NO_ARG);
	return false;
}

static bool options_go_on(char **words)
{
	return *words && strcmp(*words, "--") != 0;
}

/* Adds a word, and its value if it takes one. Returns the words that follow. */
static char **add_next(GStrvBuilder *builder, char **words, const GOptionEntry *options)
{
	if (takes_value(options, *words) && words[1])
		g_strv_builder_add(builder, *words++);
	g_strv_builder_add(builder, *words);
	return words + 1;
}

static char **end_with(GStrvBuilder *builder, char **words)
{
	g_strv_builder_addv(builder, (const char **)words);
	return g_strv_builder_end(builder);
}

void words_add_parted(GStrvBuilder *builder, char **words, const GOptionEntry *options)
{
	while (options_go_on(words)) {
		g_autofree char *start = g_strndup(*words, 2);
		if (takes_value(options, start) && g_ascii_isdigit((*words)[2]))
			g_strv_builder_add_many(builder, start, *words++ + 2, NULL);
		else
			words = add_next(builder, words, options);
	}
	g_strv_builder_addv(builder, (const char **)words);
}

char **words_set_option(char **words, const GOptionEntry *options, const char *option,
			const char *value)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *joined = g_strconcat(option, "=", value, NULL);
	bool found = false;
	while (options_go_on(words)) {
		if (!strcmp(*words, option)) {
			g_strv_builder_add_many(builder, option, value, NULL);
			words += 2;
			found = true;
		} else if (!strncmp(*words, joined, strlen(option) + 1)) {
			g_strv_builder_add(builder, joined);
			words++;
			found = true;
		} else {
			words = add_next(builder, words, options);
		}
	}
	if (!found)
		g_strv_builder_add_many(builder, option, value, NULL);
	return end_with(builder, words);
}

char **words_set_argument(char **words, const GOptionEntry *options, int index, const char *value)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, *words++);
	while (options_go_on(words) && (!word_is_argument(*words) || index--))
		words = add_next(builder, words, options);
	/* All that follows "--" is an argument. */
	if (*words && !options_go_on(words))
		for (index++; *words && index; index--)
			g_strv_builder_add(builder, *words++);
	g_strv_builder_add(builder, value);
	return end_with(builder, *words ? words + 1 : words);
}

char **words_drop_flags(char **words, const GOptionEntry *options, const char *const *flags)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	while (options_go_on(words))
		words = g_strv_contains(flags, *words) ? words + 1
						       : add_next(builder, words, options);
	return end_with(builder, words);
}

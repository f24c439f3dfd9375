#include "cli/flags.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "hunt/hunt.h"
#include "notes/measurement.h"
#include "notes/redact.h"

#define NAME_DIGITS 4

/* In the order of Executor. */
static const struct {
	const char *flag, *key, *argument, *help;
} executors[] = {
	{ "size", "file", "FILE", "measure the size of this file or glob; repeatable" },
	{ "output", "run", "CMD", "measure the last number that this prints" },
	{ "time", "run", "CMD", "measure how long this takes" },
	{ "instructions", "run", "CMD", "count the instructions that this executes" },
	{ "uci", "binary", "FILE", "measure the playing strength of this chess engine" },
	{ "report", "run", "CMD", "measure each benchmark that this harness reports" },
};

static void setting_clear(void *data)
{
	g_free(((Setting *)data)->value);
	g_free(((Setting *)data)->flag);
}

static void add_setting(RecipeFlags *flags, const Key *key, const char *value, const char *flag)
{
	g_array_append_val(flags->settings, ((Setting){ key, g_strdup(value), g_strdup(flag) }));
}

static gboolean take_executor(const char *flag, const char *value, void *data, GError **error)
{
	RecipeFlags *flags = data;
	Executor executor = 0;
	while (strcmp(executors[executor].flag, flag + 2) != 0)
		executor++;
	if (flags->complete && (executor != flags->executor || executor != EXECUTOR_FILESIZE))
		return error_fail(error, ERROR_INPUT,
				  "give only one of --size, --output, --time, --instructions, "
				  "--report and --uci");
	if (!flags->complete) {
		add_setting(flags, key_find(SCOPE_SUMMARY, "executor", NULL),
			    executor_names[executor], NULL);
		flags->target = text_intern_string(value);
	}
	add_setting(flags, key_find(SCOPE_SUMMARY, executors[executor].key, NULL), value, flag);
	flags->complete = true;
	flags->executor = executor;
	return true;
}

static gboolean take_key(const char *flag, const char *value, void *data,
			 GError **error G_GNUC_UNUSED)
{
	for (const Key *key = keys; key->name; key++)
		if (!g_strcmp0(key->flag, flag + 2))
			add_setting(data, key, value, flag);
	return true;
}

static void add_option(RecipeFlags *flags, const char *flag, GOptionArgFunc take,
		       const char *argument, const char *help)
{
	GOptionEntry option = { flag,
				0,
				argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
				G_OPTION_ARG_CALLBACK,
				(void *)take,
				help,
				argument };
	g_array_append_val(flags->options, option);
}

void recipe_flags_init(RecipeFlags *flags)
{
	*flags = (RecipeFlags){ g_array_new(TRUE, TRUE, sizeof(GOptionEntry)), array_new(Setting) };
	g_array_set_clear_func(flags->settings, setting_clear);
	for (size_t i = 0; i < G_N_ELEMENTS(executors); i++)
		add_option(flags, executors[i].flag, take_executor, executors[i].argument,
			   executors[i].help);
	for (const Key *key = keys; key->name; key++)
		if (key->flag)
			add_option(flags, key->flag, take_key, key->argument, key->help);
}

void recipe_flags_release(RecipeFlags *flags)
{
	g_array_unref(flags->options);
	g_array_unref(flags->settings);
}

const GOptionEntry *recipe_flags_options(const RecipeFlags *flags)
{
	return array_data(GOptionEntry, flags->options);
}

bool recipe_flags_apply(const RecipeFlags *flags, Summary *summary, GError **error)
{
	array_each (Setting, setting, flags->settings)
		key_reset(setting->key, key_owner(setting->key, summary));
	array_each (Setting, setting, flags->settings) {
		if (!key_set(setting->key, key_owner(setting->key, summary), setting->value,
			     error)) {
			g_prefix_error(error, "%s: ", setting->flag);
			return false;
		}
	}
	return summary_finish(summary, error);
}

static bool defines_number(const Key *key)
{
	static const char *const others[] = { "threshold", "limit",       "better", "timeout",
					      "path",      "incremental", "margin", "patience",
					      "filter",    NULL };
	return text_index(others, key->name) < 0;
}

/* Such as "size/libfoo.a-3fa9": two recipes must not share a series, and so a regression. */
static char *derive_name(const RecipeFlags *flags)
{
	g_autoptr(GString) all = g_string_new("");
	for (const Key *key = keys; key->name; key++)
		array_each (Setting, setting, flags->settings)
			if (setting->key == key && defines_number(key))
				g_string_append_printf(all, "%s=%s\n", key->name, setting->value);
	g_autofree char *digest = text_digest(NAME_DIGITS, (const char *[]){ all->str, NULL });
	g_autofree char *word = g_strndup(flags->target, MIN(strcspn(flags->target, " \t\n"), 200));
	g_autofree char *base = g_path_get_basename(word);
	g_strcanon(base, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-", '_');
	if (flags->executor == EXECUTOR_UCI)
		return g_strdup_printf("%s-%s" ENGINE_SUMMARY, base, digest);
	return g_strdup_printf("%s/%s-%s", executors[flags->executor].flag, base, digest);
}

Config *recipe_flags_config(const RecipeFlags *flags, const char *name, GError **error)
{
	g_autofree char *series = name ? g_strdup(name) : derive_name(flags);
	g_autoptr(Config) config = config_of_one(series, error);
	return config && recipe_flags_apply(flags, config->summaries->pdata[0], error)
		       ? g_steal_pointer(&config)
		       : NULL;
}

char *recipe_flags_describe(const RecipeFlags *flags, const Repo *repo)
{
	GString *text = g_string_new("");
	array_each (Setting, setting, flags->settings) {
		g_autofree char *value =
			setting->value ? redact_private(setting->value, repo) : NULL;
		g_autofree char *word = value ? text_shell_word(value) : NULL;
		if (setting->flag)
			g_string_append_printf(text, "%s%s%s%s", text->len ? " " : "",
					       setting->flag, word ? " " : "", word ? word : "");
	}
	return g_string_free(text, !text->len);
}

const char *engine_series(const char *name)
{
	g_autofree char *series =
		name ? g_strconcat(name, strchr(name, '/') ? "" : ENGINE_SUMMARY, NULL) : NULL;
	return text_intern_string(series);
}

bool confidence_parse(const char *text, double *confidence, GError **error)
{
	Quantity given = { DEFAULT_CONFIDENCE, "" };
	bool readable = !text || (quantity_parse(text, &given, NULL) &&
				  (!*given.unit || !strcmp(given.unit, "%")));
	*confidence = *given.unit || given.value > 1 ? given.value / 100 : given.value;
	return (readable && *confidence >= 0.5 && *confidence <= 0.999 + DBL_EPSILON) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no confidence; give one from 50%% to 99.9%%, such as 99%%",
			  text);
}

#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/files.h"
#include "cli/flags.h"
#include "config/syntax.h"

static const char header[] =
	"# What git crucible measures. The syntax is git's; 'git crucible --help' lists every "
	"key.\n"
	"# Put a command in double quotes if it holds any of ; # \" \\\n"
	"\n"
	"[crucible]\n"
	"\t# A wrong-way move of this much is a regression, unless its summary has a threshold.\n"
	"\tthreshold = " DEFAULT_THRESHOLD "\n"
	"\n";

static const char examples[] =
	"# An experiment says how to build a commit. Its steps run in order, in a clean checkout.\n"
	"#[experiment \"app\"]\n"
	"#\tbuild = make\n"
	"#\tfingerprint = cc --version\n"
	"\n"
	"# Each summary is one number, named after its experiment.\n"
	"#[summary \"app/size\"]\n"
	"#\texecutor = filesize\n"
	"#\tfile = app\n"
	"#\tthreshold = 4KiB\n"
	"\n"
	"#[summary \"app/startup\"]\n"
	"#\texecutor = time\n"
	"#\trun = ./app --version\n"
	"\n"
	"# The last number that the command prints.\n"
	"#[summary \"app/speed\"]\n"
	"#\texecutor = output\n"
	"#\trun = ./app bench\n"
	"#\tbetter = higher\n"
	"\n"
	"# A chess engine's strength, from games between its commits.\n"
	"#[engine \"my-engine\"]\n"
	"#\tbuild = make\n"
	"#\tbinary = my-engine\n"
	"#\ttc = 10+0.1\n";

/* `scope` is NULL for an engine's section, which has the keys of both. */
static void append_section(GString *text, const RecipeFlags *flags, const Scope *scope,
			   const char *name)
{
	g_string_append_printf(text, "[%s \"%s\"]\n",
			       !scope                    ? "engine"
			       : *scope == SCOPE_SUMMARY ? "summary"
							 : "experiment",
			       name);
	array_each (Setting, setting, flags->settings) {
		g_autofree char *value = syntax_quote(setting->value ? setting->value : "true");
		if (scope ? setting->key->scope == *scope : setting->flag != NULL)
			g_string_append_printf(text, "\t%s = %s\n", setting->key->name, value);
	}
}

static bool append_recipe(GString *text, const RecipeFlags *flags, const char *name, GError **error)
{
	static const char *const default_names[] = {
		"app/size", "app/output", "app/time", "app/instructions", "engine", "app/bench"
	};
	bool engine = flags->executor == EXECUTOR_UCI;
	if (name && strpbrk(name, "\"\\"))
		return error_fail(error, ERROR_INPUT,
				  "'%s' cannot be written as a section's name; choose one without "
				  "quotes or backslashes",
				  name);
	name = name ? name : default_names[flags->executor];
	g_autoptr(Config) config =
		recipe_flags_config(flags, engine ? engine_series(name) : name, error);
	if (!config)
		return false;
	const Summary *summary = config->summaries->pdata[0];
	g_string_append(text,
			"# How to build a commit. The steps run in order, in a clean checkout.\n");
	if (engine && g_str_has_suffix(summary->name, ENGINE_SUMMARY)) {
		append_section(text, flags, NULL, summary->experiment->name);
		return true;
	}
	append_section(text, flags, &(Scope){ SCOPE_EXPERIMENT }, summary->experiment->name);
	g_string_append(
		text,
		"\n# One number that it yields. Add a section like this for each further one.\n");
	append_section(text, flags, &(Scope){ SCOPE_SUMMARY }, summary->name);
	return true;
}

bool cmd_init(Cli *cli, GError **error)
{
	g_auto(RecipeFlags) flags;
	recipe_flags_init(&flags);
	if (!cli_parse(cli, &(Syntax){ recipe_flags_options(&flags), NULL, &flags, 0, 1 }, error))
		return false;
	const char *root = cli->session.repo->work_tree;
	if (!root)
		return error_fail(error, ERROR_INPUT,
				  "there is no work tree here; run this in a checkout");
	g_autofree char *path = g_build_filename(root, CONFIG_FILE, NULL);
	if (!lstat(path, &(struct stat){ 0 }))
		return error_fail(error, ERROR_INPUT,
				  "'%s' exists already; edit it, or remove it first", path);
	if (!flags.complete && (flags.settings->len || cli->args[0]))
		return error_fail(
			error, ERROR_INPUT,
			"say what to measure too, with --size FILE, --time CMD or --output CMD");
	g_autoptr(GString) text =
		g_string_append(g_string_new(header), flags.complete ? "" : examples);
	if ((flags.complete && !append_recipe(text, &flags, cli->args[0], error)) ||
	    !g_file_set_contents(path, text->str, -1, error))
		return false;
	if (cli->json) {
		cJSON *document = cJSON_CreateObject();
		json_put_string(document, "path", path);
		out_json(&cli->out, document);
	} else {
		out_line(&cli->out,
			 "wrote " CONFIG_FILE
			 "; %scommit it, and measure HEAD with 'git crucible run'",
			 flags.complete ? "" : "fill it in, ");
	}
	return true;
}

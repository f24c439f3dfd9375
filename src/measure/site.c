#include "measure/site.h"

#include <string.h>

#include "base/limits.h"

/* Beside those that git itself lists. */
static const char *const hook_variables[] = {
	"GIT_AUTHOR_DATE",     "GIT_COMMITTER_DATE", "GIT_EDITOR", "GIT_NAMESPACE",
	"GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION",  NULL,
};

static const char *const shared_output_variables[] = {
	"CARGO_BUILD_BUILD_DIR",
	"CARGO_BUILD_TARGET_DIR",
	"CARGO_TARGET_DIR",
	"KBUILD_OUTPUT",
	"MAKEOBJDIR",
	"MAKEOBJDIRPREFIX",
	"UV_PROJECT_ENVIRONMENT",
	"ZIG_LOCAL_CACHE_DIR",
	NULL,
};

/* What an enclosing make passes down: its job server and its command line. */
static const char *const make_variables[] = { "MAKEFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MFLAGS",
					      NULL };

/* Those that `annotate --post` reads. */
static const char *const token_variables[] = { "GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN", NULL };

static char **without(char **env, const char *const *names)
{
	for (; *names; names++)
		env = g_environ_unsetenv(env, *names);
	return env;
}

static char **untied(const Repo *repo, const char *dir)
{
	char **env = without(g_get_environ(), (const char *const *)repo->local_variables);
	env = without(without(env, hook_variables), shared_output_variables);
	if (g_environ_getenv(env, "MAKELEVEL"))
		env = without(env, make_variables);
	return g_environ_setenv(env, "PWD", dir, TRUE);
}

char **site_environment(const Repo *repo, const char *dir, const char *commit)
{
	char **env = without(untied(repo, dir), token_variables);
	g_auto(GStrv) names = g_listenv();
	/* Settings of git count for nothing there, since GIT_CONFIG_COUNT is gone. */
	for (char **name = names; *name; name++)
		if (g_str_has_prefix(*name, WEBHOOK_VARIABLES) ||
		    g_str_has_prefix(*name, "GIT_CONFIG_VALUE_"))
			env = g_environ_unsetenv(env, *name);
	return commit ? g_environ_setenv(env, COMMIT_VARIABLE, commit, TRUE) : env;
}

char **site_git_environment(const Repo *repo, const char *dir)
{
	char **env = untied(repo, dir);
	for (char **name = repo->local_variables; *name; name++)
		if (g_str_has_prefix(*name, "GIT_CONFIG_") && g_getenv(*name))
			env = g_environ_setenv(env, *name, g_getenv(*name), TRUE);
	return env;
}

void site_log(const Site *site, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	site->log.take(site->log.data, text, strlen(text));
}

typedef struct {
	const Sink *log;
	GString *kept;
} Stream;

static bool take(void *data, const char *bytes, size_t length)
{
	const Stream *stream = data;
	if (stream->kept) {
		if (stream->kept->len > 2 * LIMIT_OUTPUT_BYTES)
			g_string_erase(stream->kept, 0, LIMIT_OUTPUT_BYTES);
		g_string_append_len(stream->kept, bytes, (gssize)length);
	}
	return stream->log->take(stream->log->data, bytes, length);
}

bool site_run(const Site *site, const Command *command, ProcessResult *result, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	if (command->wrapper)
		g_strv_builder_addv(builder, (const char **)command->wrapper);
	g_strv_builder_add_many(builder, "/bin/sh", "-c", command->text, NULL);
	g_auto(GStrv) argv = g_strv_builder_end(builder);
	Stream out = { &site->log, command->out }, err = { &site->log, command->err };
	Process process = { .argv = (const char *const *)argv,
			    .env = site->env,
			    .dir = site->dir,
			    .out = { take, &out },
			    .err = { take, &err },
			    .timeout = command->timeout,
			    .kind = PROCESS_CONTAINED };
	site_log(site, "$ %s\n", command->text);
	if (!process_run(&process, result, error))
		return false;
	if (result->exit_code == 0)
		return true;
	g_autofree char *ending = process_describe(result);
	return error_fail(error, result->timed_out ? command->on_timeout : command->on_failure,
			  "'%s' %s", command->text, ending);
}

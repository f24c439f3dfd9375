#include "git/run.h"

#include <string.h>

#include "base/containers.h"

static const char *subcommand(const char *const *args)
{
	while (args[1] && (**args == '-' || strchr(*args, '=')))
		args++;
	return *args;
}

char **git_unflushed_environment(void)
{
	return g_environ_setenv(g_get_environ(), "GIT_FLUSH", "0", TRUE);
}

char **git_local_environment(void)
{
	return g_environ_setenv(g_get_environ(), "GIT_NO_LAZY_FETCH", "1", TRUE);
}

const char *git_reason(char *said, const char *fallback)
{
	const char *reason = g_strstrip(said);
	if (g_str_has_prefix(reason, "fatal: "))
		reason += strlen("fatal: ");
	return *reason ? reason : fallback;
}

bool git_run(const Process *process, GError **error)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new();
	g_ptr_array_add(argv, "git");
	for (const char *const *arg = process->argv; *arg; arg++)
		g_ptr_array_add(argv, (char *)*arg);
	g_ptr_array_add(argv, NULL);

	g_autoptr(GString) said = g_string_new("");
	Process git = *process;
	git.argv = (const char *const *)argv->pdata;
	git.err = sink_string(said);
	if (!git.out.take)
		git.out = git.err;
	ProcessResult result;
	if (!process_run(&git, &result, error))
		return false;
	if (result.exit_code == 0 || result.stopped)
		return true;
	g_autofree char *ending = process_describe(&result);
	return error_fail(error, ERROR_SYSTEM, "git %s: %s", subcommand(process->argv),
			  git_reason(said->str, ending));
}

char *git_output(const char *const *args, const char *input, GError **error)
{
	g_autoptr(GString) out = g_string_new("");
	if (!git_run(&(Process){ .argv = args, .input = input, .out = sink_string(out) }, error))
		return NULL;
	return g_strchomp(g_string_free(g_steal_pointer(&out), FALSE));
}

GPtrArray *git_split_lines(const char *text)
{
	g_autofree char **split = g_strsplit(text, "\n", -1);
	GPtrArray *lines = ptr_array_owning(g_free);
	for (char **line = split; *line; line++)
		g_ptr_array_add(lines, *line);
	return lines;
}

GPtrArray *git_lines(const char *const *args, const char *input, GError **error)
{
	g_autofree char *text = git_output(args, input, error);
	return text ? git_split_lines(text) : NULL;
}

#include "cli/cli.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/checkup.h"
#include "jobs/committed.h"
#include "jobs/takeover.h"
#include "jobs/triggers.h"

typedef struct {
	gboolean share, no_measure, no_scripts;
} Options;

static void report(Cli *cli, cJSON *list, const char *folder, Hook hook, const char *outcome)
{
	const char *path = out_keep(&cli->out, g_build_filename(folder, hook_names[hook], NULL));
	cJSON *entry = json_append_object(list);
	json_put_string(entry, "hook", hook_names[hook]);
	json_put_string(entry, "path", path);
	json_put_string(entry, "outcome", outcome);
	if (!cli->json)
		out_line(&cli->out, "%s: %s", path, outcome);
}

static bool install_script(Cli *cli, cJSON *list, const char *folder, Hook hook, GError **error)
{
	static const char *const outcomes[] = {
		[SCRIPT_ABSENT] = "installed",
		[SCRIPT_OURS] = "already installed",
		[SCRIPT_STALE] = "updated",
		[SCRIPT_CALLS] = "already calls git crucible",
		[SCRIPT_FOREIGN] = "installed, and runs the hook that was there",
		[SCRIPT_TRACKED] = "tracked, so left alone",
	};
	ScriptState found;
	if (!hook_install(folder, hook, &found, error))
		return false;
	report(cli, list, folder, hook, outcomes[found]);
	if (found == SCRIPT_TRACKED)
		session_say(&cli->session, SAY_WARNING,
			    "add this line to %s/%s yourself:\n\t" HOOKS_LINE, folder,
			    hook_names[hook], hook_names[hook]);
	return true;
}

static bool needs_line(const cJSON *list)
{
	return g_str_has_prefix(json_get_string(list->child, "outcome", ""), "tracked");
}

static bool install(Cli *cli, const Options *options, cJSON *list, const char *folder,
		    GError **error)
{
	Remote remote = { 0 };
	if (options->no_measure && !options->share)
		return error_fail(error, ERROR_INPUT,
				  "--no-measure leaves the hooks nothing to do; add --share");
	if (options->share && !remote_find(cli->session.repo, NULL, &remote, error))
		return false;
	if (options->share && !remote.configured)
		return error_fail(error, ERROR_INPUT,
				  "crucible.remote is an address, and 'git fetch' needs a name; "
				  "give it one with 'git remote add'");
	for (int hook = 0; hook < HOOKS && !options->no_scripts; hook++)
		if ((hook == HOOK_PRE_PUSH ? options->share : !options->no_measure) &&
		    !install_script(cli, list, folder, hook, error))
			return false;
	if (!hooks_turn_on(!options->no_measure, options->share ? &remote : NULL, error))
		return false;
	g_autoptr(GArray) dangers = checkup_refspecs(&cli->session);
	array_each (Finding, danger, dangers)
		session_say(&cli->session, SAY_WARNING, "%s; the fix: %s", danger->text,
			    danger->fix);
	if (!cli->json && !options->no_measure)
		out_line(&cli->out, "each commit is now measured in the background%s",
			 options->no_scripts || needs_line(list)
				 ? ", once the post-commit hook calls git crucible"
				 : "");
	if (!cli->json && options->share)
		out_line(&cli->out, "the notes now go along with each push to and fetch from %s",
			 remote.label);
	return true;
}

static bool uninstall(Cli *cli, const Options *options, cJSON *list, const char *folder,
		      GError **error)
{
	if (options->share || options->no_measure)
		return error_fail(error, ERROR_INPUT,
				  "'uninstall' turns everything off; then install what you want");
	for (int hook = 0; hook < HOOKS && !options->no_scripts; hook++) {
		bool removed;
		if (!hook_uninstall(folder, hook, &removed, error))
			return false;
		if (removed)
			report(cli, list, folder, hook, "removed");
	}
	if (!hooks_turn_off(error))
		return false;
	if (!cli->json)
		out_line(&cli->out, "the hooks are off in this repository; the notes are kept");
	return true;
}

static char *read_input(Hook hook)
{
	GString *input = g_string_new("");
	char bytes[4096];
	for (ssize_t length; hook != HOOK_POST_COMMIT && !isatty(STDIN_FILENO) &&
			     (length = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;)
		g_string_append_len(input, bytes, length);
	return g_string_free(input, FALSE);
}

/* Whatever goes wrong here, the user's commit or push has not. */
static bool fire(Cli *cli, Hook hook)
{
	Session *session = &cli->session;
	g_autofree char *input = read_input(hook);
	g_autoptr(GError) failure = NULL;
	session->repo = repo_open(&failure);
	if (!session->repo || !trigger_fire(session, hook, cli->args + 1, input, &failure))
		session_say(session, SAY_WARNING, "git crucible's %s hook: %s", hook_names[hook],
			    failure->message);
	return true;
}

static bool measure(Cli *cli, GError **error)
{
	if (!session_open(&cli->session, error))
		return false;
	const char *commit = cli_resolve(cli, cli->args[1], error);
	return commit && cli_begin_job(cli, error) &&
	       committed_measure(&cli->session, commit, error);
}

static bool take_over(Cli *cli, GError **error)
{
	if (!session_open(&cli->session, error) || !cli_begin_job(cli, error))
		return false;
	g_autoptr(GPtrArray) earlier = g_ptr_array_new();
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	for (char **pair = cli->args + 1; id_is_valid(pair[0]) && id_is_valid(pair[1]); pair += 2) {
		g_ptr_array_add(earlier, pair[0]);
		g_ptr_array_add(commits, pair[1]);
	}
	takeover_run(&cli->session, commits, earlier);
	return true;
}

static bool share(Cli *cli, GError **error)
{
	if (!session_open(&cli->session, error))
		return false;
	trigger_share(&cli->session);
	return true;
}

static bool manage(Cli *cli, GError **error)
{
	Options options = { 0 };
	const GOptionEntry entries[] = {
		OPTION_FLAG("share", 0, &options.share,
			    "also push and fetch the notes whenever git does"),
		OPTION_FLAG("no-measure", 0, &options.no_measure, "with --share: only share"),
		OPTION_FLAG("no-scripts", 0, &options.no_scripts,
			    "change only the config, where a hook manager calls us"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ entries, .fewest = 1, .most = 1 }, error))
		return false;
	const char *const *actions = GIT_ARGS("install", "uninstall");
	if (!g_strv_contains(actions, cli->args[0]))
		return error_fail(error, ERROR_INPUT, "unknown action '%s'; did you mean '%s'?",
				  cli->args[0], text_nearest(actions, cli->args[0]));
	g_autofree char *folder = hooks_folder(error);
	g_autoptr(cJSON) list = cJSON_CreateArray();
	if (!folder || !(strcmp(cli->args[0], "install") ? uninstall : install)(cli, &options, list,
										folder, error))
		return false;
	if (cli->json)
		out_json(&cli->out, g_steal_pointer(&list));
	return true;
}

bool cmd_hook(Cli *cli, GError **error)
{
	int hook = text_index(hook_names, cli->args[0]);
	if (hook >= 0)
		return fire(cli, hook);
	if (!g_strcmp0(cli->args[0], TRIGGER_MEASURE))
		return measure(cli, error);
	if (!g_strcmp0(cli->args[0], TRIGGER_TAKE_OVER))
		return take_over(cli, error);
	if (!g_strcmp0(cli->args[0], TRIGGER_SHARE))
		return share(cli, error);
	return manage(cli, error);
}

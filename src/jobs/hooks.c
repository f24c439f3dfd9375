#include "jobs/hooks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/embed.h"
#include "jobs/sharing.h"

#define MARK "\n# A git crucible hook, "
#define ASIDE ".before-crucible"
#define IGNORE_FILE ".gitignore"

EMBED(post_commit_script, "hooks/post-commit");
EMBED(post_rewrite_script, "hooks/post-rewrite");
EMBED(pre_push_script, "hooks/pre-push");

static const char *const scripts[] = { post_commit_script, post_rewrite_script, pre_push_script };

const char *const hook_names[] = { "post-commit", "post-rewrite", "pre-push", NULL };

const char *hook_key(Hook hook)
{
	return hook == HOOK_PRE_PUSH ? HOOKS_SHARE_KEY : HOOKS_MEASURE_KEY;
}

char *hooks_folder(GError **error)
{
	g_autofree char *path =
		git_output(GIT_ARGS("rev-parse", "--path-format=absolute", "--git-path", "hooks"),
			   NULL, error);
	char *real = path ? realpath(path, NULL) : NULL;
	return real ? real : g_steal_pointer(&path);
}

static bool exists(const char *path)
{
	return !lstat(path, &(struct stat){ 0 });
}

/* By whichever repository holds it: a shared folder of hooks may be one of its own. */
static bool is_tracked(const char *folder, Hook hook)
{
	g_auto(GStrv) env = g_environ_unsetenv(g_get_environ(), "GIT_DIR");
	/* --modified makes git refuse a folder that is in no work tree, such as .git/hooks. */
	return git_run(&(Process){ .argv = GIT_ARGS("ls-files", "--cached", "--modified",
						    "--error-unmatch", hook_names[hook]),
				   .env = env,
				   .dir = folder },
		       NULL);
}

ScriptState hook_inspect(const char *folder, Hook hook)
{
	g_autofree char *path = g_build_filename(folder, hook_names[hook], NULL);
	g_autofree char *text = files_read(path);
	g_autofree char *call = g_strdup_printf("^[^#\n]*crucible hook %s", hook_names[hook]);
	bool runs = !access(path, X_OK);
	if (!exists(path))
		return SCRIPT_ABSENT;
	if (runs && !strcmp(text, scripts[hook]))
		return SCRIPT_OURS;
	bool tracked = is_tracked(folder, hook);
	if (strstr(text, MARK) && !tracked)
		return SCRIPT_STALE;
	if (runs && g_regex_match_simple(call, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
		return SCRIPT_CALLS;
	return tracked ? SCRIPT_TRACKED : SCRIPT_FOREIGN;
}

static char *aside_path(const char *folder, const char *name)
{
	return g_strconcat(folder, ASIDE "/", name, NULL);
}

char *hook_read_kept(const char *folder, Hook hook)
{
	g_autofree char *path = aside_path(folder, hook_names[hook]);
	return files_read(path);
}

/* A hook that has moved still finds its neighbours, such as a library or a folder of parts. */
static void link_neighbours(const char *folder)
{
	g_autoptr(GPtrArray) names = files_list(folder);
	g_autofree char *base = g_path_get_basename(folder);
	ptr_array_each (const char, name, names) {
		g_autofree char *link = aside_path(folder, name);
		g_autofree char *target = g_build_filename("..", base, name, NULL);
		if (!g_strv_contains(hook_names, name) && !g_str_has_suffix(name, ".sample"))
			(void)!symlink(target, link);
	}
}

/* It keeps its name and its depth, since many hooks go by `basename $0` or by relative paths. */
static bool move_aside(const char *folder, Hook hook, GError **error)
{
	g_autofree char *from = g_build_filename(folder, hook_names[hook], NULL);
	g_autofree char *to = aside_path(folder, hook_names[hook]);
	g_autofree char *aside = g_strconcat(folder, ASIDE, NULL);
	g_autofree char *ignore = aside_path(folder, IGNORE_FILE);
	g_autofree char *text = files_read(from);
	g_autofree char *kept = hook_read_kept(folder, hook);
	/* A tool may have put its own script back over ours. */
	if (exists(to) && strcmp(text, kept) != 0)
		return error_fail(error, ERROR_INPUT,
				  "'%s' has replaced our hook, and an earlier one is kept as '%s'; "
				  "remove the one that you no longer need",
				  from, to);
	if (!files_make_directory(aside, 0777, error) || !files_write(ignore, "*\n", error))
		return false;
	link_neighbours(folder);
	return !rename(from, to) || error_fail_errno(error, "move", from);
}

bool hook_install(const char *folder, Hook hook, ScriptState *found, GError **error)
{
	g_autofree char *path = g_build_filename(folder, hook_names[hook], NULL);
	*found = hook_inspect(folder, hook);
	if (*found == SCRIPT_OURS || *found == SCRIPT_CALLS || *found == SCRIPT_TRACKED)
		return true;
	if (exists(folder) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
		return error_fail(error, ERROR_INPUT,
				  "hooks are turned off, since '%s' is no folder; unset "
				  "core.hooksPath",
				  folder);
	return files_make_directory(folder, 0777, error) &&
	       (*found == SCRIPT_FOREIGN ? move_aside(folder, hook, error)
					 : files_remove(path, error)) &&
	       g_file_set_contents_full(path, scripts[hook], -1, G_FILE_SET_CONTENTS_CONSISTENT,
					0777, error);
}

/* Removes the folder beside, once it holds only what link_neighbours() and we put there. */
static bool tidy_aside(const char *folder, GError **error)
{
	g_autofree char *aside = g_strconcat(folder, ASIDE, NULL);
	g_autoptr(GPtrArray) names = files_list(aside);
	ptr_array_each (const char, name, names) {
		g_autofree char *path = aside_path(folder, name);
		if (g_strv_contains(hook_names, name) ||
		    (strcmp(name, IGNORE_FILE) != 0 && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
			return true;
	}
	return files_remove(aside, error);
}

bool hook_uninstall(const char *folder, Hook hook, bool *removed, GError **error)
{
	g_autofree char *path = g_build_filename(folder, hook_names[hook], NULL);
	g_autofree char *kept = aside_path(folder, hook_names[hook]);
	ScriptState state = hook_inspect(folder, hook);
	*removed = state == SCRIPT_STALE || (state == SCRIPT_OURS && !is_tracked(folder, hook));
	if (!*removed && state != SCRIPT_ABSENT)
		return true;
	if (!exists(kept))
		return files_remove(path, error);
	return (!rename(kept, path) || error_fail_errno(error, "move", kept)) &&
	       tidy_aside(folder, error);
}

#define set_config(error, ...)                                                                     \
	git_run(&(Process){ .argv = GIT_ARGS("config", "--local", __VA_ARGS__) }, error)

bool hooks_fetch_brings_notes(const Remote *remote)
{
	g_autoptr(GPtrArray) refspecs = remote_refspecs(remote);
	ptr_array_each (const char, refspec, refspecs)
		if (strstr(refspec, ":" TRACKING_PREFIX))
			return true;
	return false;
}

static bool add_refspec(const Remote *remote, GError **error)
{
	g_autofree char *key = g_strconcat("remote.", remote->name, ".fetch", NULL);
	g_autofree char *refspec = sharing_refspec(remote);
	return hooks_fetch_brings_notes(remote) || set_config(error, "--add", key, refspec);
}

bool hooks_turn_on(bool measure, const Remote *share, GError **error)
{
	return set_config(error, HOOKS_MEASURE_KEY, measure ? "true" : "false") &&
	       (!share ||
		(set_config(error, HOOKS_SHARE_KEY, "true") && add_refspec(share, error)));
}

bool hooks_turn_off(GError **error)
{
	/* Nothing to list is a failure to git. */
	g_autoptr(GPtrArray) lines = git_lines(GIT_ARGS("config", "--local", "--get-regexp",
							"^(" HOOKS_MEASURE_KEY "|" HOOKS_SHARE_KEY
							"|remote\\..*\\.fetch)$"),
					       NULL, NULL);
	for (guint i = 0; lines && i < lines->len; i++) {
		char *key = lines->pdata[i];
		bool is_refspec = g_str_has_prefix(key, "remote.");
		if (is_refspec && !strstr(key, ":" TRACKING_PREFIX))
			continue;
		if (!set_config(error, "--unset-all", g_strdelimit(key, " ", '\0'),
				is_refspec ? ":" TRACKING_PREFIX : NULL))
			return false;
	}
	return true;
}

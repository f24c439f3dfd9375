#include "jobs/triggers.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "jobs/bulletin.h"
#include "jobs/sharing.h"
#include "jobs/worker.h"
#include "measure/machine.h"
#include "measure/site.h"

/* Long enough for a nearby remote to have the notes when `git push` returns, and no longer. */
#define SHARE_WAIT_MILLISECONDS 250
#define SHARE_TIMEOUT_SECONDS 300

static void leave_terminal(void *unused G_GNUC_UNUSED)
{
	setsid();
}

/* Starts `git crucible hook ACTION` to outlive us, and gives it a moment to finish. */
static bool detach(const Repo *repo, const char *action, int milliseconds, GError **error)
{
	/* Such as GIT_INDEX_FILE, which holds only while the hook runs. */
	g_auto(GStrv) env = site_git_environment(repo, repo->work_tree ? repo->work_tree : "/");
	env = g_environ_setenv(env, "GIT_DIR", repo->git_dir, TRUE);
	env = g_environ_setenv(env, "GIT_TERMINAL_PROMPT", "0", TRUE);
	const char *const *argv = GIT_ARGS(MACHINE_OWN_PROGRAM, "git-crucible", "hook", action);
	struct pollfd end = { -1, POLLIN, 0 };
	if (!g_spawn_async_with_pipes(repo->work_tree, (char **)argv, env,
				      G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_DO_NOT_REAP_CHILD |
					      G_SPAWN_STDERR_TO_DEV_NULL,
				      leave_terminal, NULL, NULL, NULL, &end.fd, NULL, error))
		return false;
	poll(&end, 1, milliseconds);
	close(end.fd);
	return true;
}

static bool is_rebasing(const Repo *repo)
{
	g_autofree char *merge = g_build_filename(repo->git_dir, "rebase-merge", NULL);
	g_autofree char *apply = g_build_filename(repo->git_dir, "rebase-apply", NULL);
	return g_file_test(merge, G_FILE_TEST_EXISTS) || g_file_test(apply, G_FILE_TEST_EXISTS);
}

static bool after_commit(const Session *session, GError **error)
{
	const Repo *repo = session->repo;
	if (is_rebasing(repo))
		return true;
	bulletin_tell(session);
	g_autofree char *line =
		git_output(GIT_ARGS("rev-list", "--parents", "-1", "HEAD", "--"), NULL, error);
	if (!line)
		return false;
	/* A merge that is committed by hand ends a pull that had conflicts: someone else's code. */
	if (strchr(line, ' ') != strrchr(line, ' '))
		return true;
	return worker_queue_commit(repo, g_strdelimit(line, " ", '\0'), error) &&
	       detach(repo, TRIGGER_WORK, 0, error);
}

/* Each line of `input` begins "OLD NEW". */
static bool after_rebase(const Repo *repo, const char *input, GError **error)
{
	g_autoptr(GPtrArray) lines = git_split_lines(input);
	g_autoptr(GPtrArray) earlier = g_ptr_array_new();
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	ptr_array_each (char, line, lines) {
		char *rest = NULL, *old = strtok_r(line, " ", &rest);
		char *new = old ? strtok_r(NULL, " ", &rest) : NULL;
		if (id_is_valid(old) && id_is_valid(new)) {
			g_ptr_array_add(earlier, old);
			g_ptr_array_add(commits, new);
		}
	}
	return !commits->len || (worker_queue_rewrite(repo, commits, earlier, error) &&
				 detach(repo, TRIGGER_WORK, 0, error));
}

/* git takes "--dr" for "--dry-run", and "-fn" for "-f -n". */
static bool is_dry_run_option(const char *arg)
{
	if (g_str_has_prefix(arg, "--"))
		return g_str_has_prefix(arg, "--dr") && g_str_has_prefix("--dry-run", arg);
	return *arg == '-' && memchr(arg, 'n', strcspn(arg, "o"));
}

/* If this push holds the notes, another one beside it would make it fail. */
static bool names_notes(const char *text)
{
	return strstr(text, NOTES_PREFIX) || strstr(text, "refs/notes/*") ||
	       !strcmp(text, "--mirror");
}

/* git does not tell a hook of --dry-run, and not every hook manager passes on the refs. */
static bool command_line_forbids(void)
{
	g_autoptr(GPtrArray) ancestors = machine_ancestors();
	for (guint i = 0; i < ancestors->len; i++) {
		char **argv = ancestors->pdata[i];
		g_autofree char *program = g_path_get_basename(*argv ? *argv : "");
		bool pushing = !strcmp(program, "git-push");
		for (char **arg = argv; *arg && g_str_has_prefix(program, "git"); arg++) {
			if (pushing && (is_dry_run_option(*arg) || names_notes(*arg)))
				return true;
			pushing |= !strcmp(*arg, "push");
		}
	}
	return false;
}

static bool before_push(const Session *session, const char *target, const char *input,
			GError **error)
{
	Repo *repo = session->repo;
	const char *name = remote_default_name(repo);
	bool shared = target && (!strcmp(target, name) ||
				 !g_strcmp0(target, remote_config(repo, name, "url")));
	if (!shared || names_notes(input) || command_line_forbids())
		return true;
	bool started = detach(repo, TRIGGER_SHARE, SHARE_WAIT_MILLISECONDS, error);
	bulletin_tell(session);
	return started;
}

bool trigger_fire(const Session *session, Hook hook, char **args, const char *input, GError **error)
{
	/* A build may well commit in its work directory. */
	if (g_getenv(COMMIT_VARIABLE) || !repo_config_is_true(session->repo, hook_key(hook)))
		return true;
	if (hook == HOOK_POST_COMMIT)
		return after_commit(session, error);
	if (hook == HOOK_PRE_PUSH)
		return before_push(session, *args, input, error);
	/* An amend has had its post-commit. */
	return !g_strcmp0(*args, "amend") || after_rebase(session->repo, input, error);
}

void trigger_share(Session *session)
{
	G_GNUC_UNUSED g_autoptr(Lock) turn = repo_lock(session->repo, "share", LOCK_WAIT, NULL);
	g_auto(Sharing) sharing = sharing_begin(session);
	g_autoptr(GError) failure = NULL;
	Remote remote;
	if (!remote_find(session->repo, NULL, &remote, NULL) ||
	    !store_refresh(session->store, NULL))
		return;
	remote.timeout = SHARE_TIMEOUT_SECONDS;
	if (!sharing_is_pushed(&sharing, &remote) && !sharing_push(&sharing, &remote, &failure))
		bulletin_post(session->repo, TOPIC_SHARING, RANK_FAILURE,
			      "the notes did not go to %s with the push; 'git crucible push' tries "
			      "again, and says why",
			      remote.label);
	g_autofree char *gain = sharing_describe_gain(&sharing);
	if (*gain)
		bulletin_post(session->repo, TOPIC_SHARING, RANK_ROUTINE, "from %s: %s",
			      remote.label, gain);
}

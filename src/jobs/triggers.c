#include "jobs/triggers.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "jobs/bulletin.h"
#include "jobs/queue.h"
#include "jobs/sharing.h"
#include "jobs/worker.h"
#include "measure/machine.h"
#include "measure/site.h"

/* Long enough for a nearby remote to have the notes when `git push` returns, and no longer. */
#define SHARE_WAIT_MILLISECONDS 250

static bool queue(const Repo *repo, const char *const *command, GError **error)
{
	g_autoptr(Job) job =
		queue_add(repo, &(Order){ command, PRIORITY_HEAD, .hurried = true }, error);
	return job && worker_summon(repo, error);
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
	return queue(repo, GIT_ARGS("hook", TRIGGER_MEASURE, g_strdelimit(line, " ", '\0')), error);
}

/* Each line of `input` begins "OLD NEW". */
static bool after_rebase(const Repo *repo, const char *input, GError **error)
{
	g_autoptr(GPtrArray) lines = git_split_lines(input);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "hook", TRIGGER_TAKE_OVER, NULL);
	ptr_array_each (char, line, lines) {
		char *rest = NULL, *old = strtok_r(line, " ", &rest);
		char *new = old ? strtok_r(NULL, " ", &rest) : NULL;
		if (id_is_valid(old) && id_is_valid(new))
			g_strv_builder_add_many(builder, old, new, NULL);
	}
	g_auto(GStrv) command = g_strv_builder_end(builder);
	return !command[2] || queue(repo, (const char *const *)command, error);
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
	bool started = worker_detach(repo, GIT_ARGS("hook", TRIGGER_SHARE), SHARE_WAIT_MILLISECONDS,
				     error);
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
	remote.timeout = EXCHANGE_SECONDS;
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

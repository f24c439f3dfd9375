#include "git/repo.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/interrupt.h"
#include "base/text.h"
#include "git/id.h"

/* The files that we write would not otherwise follow core.sharedRepository. */
static void share_as_configured(Repo *repo)
{
	const char *value = repo_config(repo, "core.sharedrepository", "umask");
	mode_t exact = (mode_t)strtoul(value, NULL, 8);
	if (text_index(GIT_ARGS("group", "true", "yes", "on", "1"), value) >= 0)
		files_share(~070U, 0);
	else if (text_index(GIT_ARGS("all", "world", "everybody", "2"), value) >= 0)
		files_share(~075U, 0);
	else if ((exact & 0600) == 0600)
		files_share(0, ~(exact | (exact & 0444) >> 2) & 0777);
}

static void read_config(void *repo)
{
	repo_config(repo, "", NULL);
}

Repo *repo_open(GError **error)
{
	enum { FORMAT, SHALLOW, INSIDE, OWN, COMMON, OBJECTS, REST };
	g_autoptr(Repo) repo = g_new0(Repo, 1);
	g_autoptr(GError) failure = NULL;
	g_autoptr(GString) answer = g_string_new("");
	Process git = { GIT_ARGS("rev-parse", "--show-object-format", "--is-shallow-repository",
				 "--is-inside-work-tree", "--path-format=absolute", "--git-dir",
				 "--git-common-dir", "--git-path", "objects", "--local-env-vars",
				 "--show-cdup", "--revs-only", "HEAD^{commit}"),
			.out = sink_string(answer), .meanwhile = read_config, .data = repo };
	g_auto(GStrv) lines =
		g_strsplit(git_run(&git, &failure) ? g_strchomp(answer->str) : "", "\n", -1);
	if (g_strv_length(lines) <= REST || *lines[OWN] != '/') {
		error_set(error, ERROR_INPUT,
			  "%s\nrun this inside a repository, with git 2.36 or later",
			  failure ? failure->message : "git gave an unexpected answer");
		return NULL;
	}
	repo->shallow = !strcmp(lines[SHALLOW], "true");
	repo->sha256 = !strcmp(lines[FORMAT], "sha256");
	repo->git_dir = g_strdup(lines[OWN]);
	repo->common_dir = g_strdup(lines[COMMON]);
	repo->objects_dir = g_strdup(lines[OBJECTS]);
	repo->state_dir = g_build_filename(repo->common_dir, "crucible", NULL);
	char **last = &lines[g_strv_length(lines) - 1];
	if (id_is_valid(*last))
		repo->head = g_steal_pointer(last);
	char **line = &lines[REST];
	g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
	for (; *line && g_str_has_prefix(*line, "GIT_"); line++)
		g_strv_builder_add(variables, *line);
	repo->local_variables = g_strv_builder_end(variables);
	bool is_below = *line && **line;
	if (is_below || !strcmp(lines[INSIDE], "true"))
		repo->work_tree = realpath(is_below ? *line : ".", NULL);
	share_as_configured(repo);
	return g_steal_pointer(&repo);
}

void repo_free(Repo *repo)
{
	if (!repo)
		return;
	g_free(repo->common_dir);
	g_free(repo->git_dir);
	g_free(repo->objects_dir);
	g_free(repo->work_tree);
	g_free(repo->head);
	g_free(repo->state_dir);
	g_strfreev(repo->local_variables);
	g_clear_pointer(&repo->config, g_hash_table_unref);
	g_free(repo);
}

static char *verify(const char *revision)
{
	char *id = git_output(
		GIT_ARGS("rev-parse", "--verify", "--quiet", "--end-of-options", revision), NULL,
		NULL);
	if (id && *id == '^')
		g_clear_pointer(&id, g_free);
	return id;
}

char *repo_resolve(const Repo *repo, const char *revision, GError **error)
{
	/* A suffix would become part of the pattern in ":/text". */
	g_autofree char *object = *revision == ':' ? verify(revision) : g_strdup(revision);
	g_autofree char *peeled = object ? g_strconcat(object, "^{commit}", NULL) : NULL;
	char *id = peeled ? verify(peeled) : NULL;
	if (id || !interrupt_check(error))
		return id;
	const char *advice = "name a commit, tag or branch that 'git log' knows";
	if (!strcmp(revision, "HEAD"))
		advice = "this branch has no commits yet, so commit something first";
	else if (repo->shallow)
		advice = "this clone is shallow, and 'git fetch --unshallow --tags' gets the rest";
	error_set(error, ERROR_INPUT, "unknown revision '%s'; %s", revision, advice);
	return NULL;
}

bool repo_is_dirty(const Repo *repo)
{
	const char *const *args =
		GIT_ARGS("--no-optional-locks", "status", "--porcelain", "--untracked-files=no",
			 "--", ":/", ":(top,exclude).crucible");
	g_autofree char *changes = repo->work_tree ? git_output(args, NULL, NULL) : NULL;
	return changes && *changes;
}

char *repo_top_file(const Repo *repo, const char *name)
{
	g_autofree char *path =
		g_build_filename(repo->work_tree ? repo->work_tree : repo->state_dir, name, NULL);
	if (repo->work_tree)
		return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
	g_autofree char *blob = g_strconcat("HEAD:", name, NULL);
	g_autoptr(GString) text = g_string_new("");
	Process git = { .argv = GIT_ARGS("cat-file", "blob", blob), .out = sink_string(text) };
	return git_run(&git, NULL) && files_make_directory(repo->state_dir, 0777, NULL) &&
			       g_file_set_contents(path, text->str, (gssize)text->len, NULL)
		       ? g_steal_pointer(&path)
		       : NULL;
}

char *repo_state_folder(const Repo *repo, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(repo->state_dir, name, NULL);
	return files_make_directory(path, 0777, error) ? g_steal_pointer(&path) : NULL;
}

Lock *repo_lock(const Repo *repo, const char *name, LockFlags flags, GError **error)
{
	g_autofree char *folder = repo_state_folder(repo, "locks", error);
	g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
	return path ? lock_take(path, flags, error) : NULL;
}

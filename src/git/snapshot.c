#include "git/snapshot.h"

#include <fcntl.h>

#include "base/files.h"

/* For git working on our copy of the index. */
#define ASIDE "-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null"

/* A copy of the user's index knows which files are unchanged, and which a sparse checkout lacks. */
static bool copy_index(const char *to, GError **error)
{
	g_autofree char *from =
		git_output(GIT_ARGS("rev-parse", "--git-path", "index"), NULL, error);
	g_autofree char *bytes = NULL;
	gsize length;
	struct stat status;
	if (!from || stat(from, &status))
		return from != NULL;
	/* git tells by the index's own time which entries may be stale. */
	return g_file_get_contents(from, &bytes, &length, error) &&
	       g_file_set_contents(to, bytes, (gssize)length, error) &&
	       (!utimensat(AT_FDCWD, to, (struct timespec[]){ status.st_atim, status.st_mtim },
			   0) ||
		error_fail_errno(error, "date", to));
}

static char *write_tree(const char *index, GError **error)
{
	g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "GIT_INDEX_FILE", index, TRUE);
	g_autoptr(GString) tree = g_string_new("");
	if (!copy_index(index, error) ||
	    !git_run(&(Process){ .argv = GIT_ARGS(ASIDE, "add", "--all", "--", ":/"), .env = env },
		     error) ||
	    !git_run(&(Process){ .argv = GIT_ARGS(ASIDE, "write-tree"),
				 .env = env,
				 .out = sink_string(tree) },
		     error))
		return NULL;
	return g_strdup(g_strchomp(tree->str));
}

char *snapshot_work_tree(const Repo *repo, const char *head, GError **error)
{
	if (!repo->work_tree) {
		error_set(error, ERROR_INPUT, "there is no work tree here; name a second commit");
		return NULL;
	}
	g_autofree char *dir = g_dir_make_tmp("git-crucible-XXXXXX", error);
	if (!dir)
		return NULL;
	g_autofree char *index = g_build_filename(dir, "index", NULL);
	g_autofree char *tree = write_tree(index, error);
	files_remove(dir, NULL);
	return tree ? git_output(GIT_ARGS("-c", "user.name=git crucible", "-c",
					  "user.email=", "commit-tree", "--no-gpg-sign", "-p", head,
					  "-m", "Uncommitted work", tree),
				 NULL, error)
		    : NULL;
}

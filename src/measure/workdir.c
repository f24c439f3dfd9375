#include "measure/workdir.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"

#define MOST_DIGESTED_BYTES (256 * MIB)

/* The user's config must not make git skip a file, trust a stale one, or run a hook. */
#define PRIVATE_GIT                                                                                \
	"--no-replace-objects", "-c", "core.hooksPath=/dev/null", "-c",                            \
		"core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c",                   \
		"core.untrackedCache=false", "-c", "core.splitIndex=false", "-c",                  \
		"core.ignoreStat=false", "-c", "core.trustCtime=true", "-c",                       \
		"core.checkStat=default", "-c", "submodule.recurse=false", "-c",                   \
		"core.logAllRefUpdates=false"

char *cache_path(const char *name)
{
	return g_build_filename(g_get_user_cache_dir(), "git-crucible", name, NULL);
}

static char *beside(const char *path, const char *suffix)
{
	return g_strconcat(path, suffix, NULL);
}

static Workdir *try_claim(const char *path, GError **error)
{
	g_autofree char *lock_path = beside(path, ".lock");
	Lock *lock = lock_take(lock_path, LOCK_EXCLUSIVE, error);
	if (!lock)
		return NULL;
	Workdir *workdir = g_new(Workdir, 1);
	*workdir = (Workdir){ g_strdup(path), false, lock };
	return workdir;
}

static bool label_begins(const char *path, const char *prefix)
{
	g_autofree char *label_path = beside(path, ".built");
	g_autofree char *label = files_read(label_path);
	return g_str_has_prefix(label, prefix);
}

static Workdir *claim_built(const char *root, const char *label)
{
	for (int slot = 0; slot < LIMIT_WORK_DIRECTORIES; slot++) {
		g_autofree char *path = g_strdup_printf("%s/%02d", root, slot);
		Workdir *workdir = label_begins(path, label) ? try_claim(path, NULL) : NULL;
		/* Look again now that nobody else can change it. */
		if (workdir && label_begins(path, label)) {
			workdir->built = true;
			return workdir;
		}
		workdir_free(workdir);
	}
	return NULL;
}

Workdir *workdir_claim(const Repo *repo, const char *owner, const char *key, int spare,
		       GError **error)
{
	g_autofree char *name = text_digest(12, (const char *[]){ repo->common_dir, NULL });
	g_autofree char *root = cache_path(name);
	g_autofree char *label = g_strconcat(owner ? owner : "", " ", key, NULL);
	if (!files_make_directory(root, 0700, error))
		return NULL;
	Workdir *workdir = owner ? claim_built(root, label) : NULL;
	g_autoptr(GError) failure = NULL;
	for (int turn = owner ? -spare : 0; !workdir && !failure && turn < LIMIT_WORK_DIRECTORIES;
	     turn++) {
		g_autofree char *path =
			g_strdup_printf("%s/%02d", root, turn < 0 ? turn + spare : turn);
		if (turn >= 0 || !label_begins(path, owner))
			workdir = try_claim(path, &failure);
	}
	if (failure)
		g_propagate_error(error, g_steal_pointer(&failure));
	else if (!workdir)
		error_set(error, ERROR_SYSTEM,
			  "all %d work directories are in use; wait for another command to finish",
			  LIMIT_WORK_DIRECTORIES);
	return workdir;
}

void workdir_free(Workdir *workdir)
{
	if (!workdir)
		return;
	lock_release(workdir->lock);
	g_free(workdir->path);
	g_free(workdir);
}

void workdir_label(const Workdir *workdir, const char *owner, const char *key)
{
	g_autofree char *path = beside(workdir->path, ".built");
	g_autofree char *label = owner ? g_strconcat(owner, " ", key, NULL) : NULL;
	/* Without its label, a build is merely made again. */
	if (!label || !files_write(path, label, NULL))
		unlink(path);
}

static bool write_line(const char *dir, const char *name, const char *first, const char *second,
		       GError **error)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);
	g_autofree char *line = g_strconcat(first, second, "\n", NULL);
	return files_remove(path, error) && files_write(path, line, error);
}

/* With reftable, HEAD is in a table of the worktree's own, which the checkout then writes. */
static bool write_head(const char *git_dir, Repo *repo, const char *commit, GError **error)
{
	if (!g_str_has_prefix(repo_config(repo, "extensions.refstorage", ""), "reftable"))
		return write_line(git_dir, "HEAD", "", commit, error);
	g_autofree char *tables = beside(git_dir, "/reftable");
	return files_remove(tables, error) && files_make_directory(tables, 0777, error) &&
	       write_line(git_dir, "HEAD", "ref: ", "refs/heads/.invalid", error);
}

/* Lays out what `git worktree add` would, but outside the repository. See gitrepository-layout(5).
 */
static bool link_repository(const Workdir *workdir, Repo *repo, const char *commit, GError **error)
{
	g_autofree char *git_dir = beside(workdir->path, ".git");
	g_autofree char *stale_lock = beside(git_dir, "/index.lock");
	g_autofree char *name = g_path_get_basename(workdir->path);
	/* With extensions.worktreeConfig, the user's values of these would apply here too. */
	const char *own_config = "[core]\nbare = false\nworktree = ../";
	return files_make_directory(workdir->path, 0777, error) &&
	       files_make_directory(git_dir, 0777, error) && files_remove(stale_lock, error) &&
	       write_line(git_dir, "commondir", "", repo->common_dir, error) &&
	       write_line(git_dir, "config.worktree", own_config, name, error) &&
	       write_head(git_dir, repo, commit, error) &&
	       write_line(workdir->path, ".git", "gitdir: ", git_dir, error);
}

static bool run_git(const Process *how, const char *const *args, GError **error)
{
	Process git = *how;
	git.argv = args;
	return git_run(&git, error);
}

static bool check_out_submodules(const Process *git, bool keep_outputs, GError **error)
{
	g_autoptr(GError) failure = NULL;
	/* `--init` would write to the user's config. */
	if (run_git(git,
		    GIT_ARGS(PRIVATE_GIT, "-c", "submodule.active=.", "submodule", "update",
			     "--checkout", "--force", "--recursive"),
		    &failure) &&
	    (keep_outputs || run_git(git,
				     GIT_ARGS(PRIVATE_GIT, "submodule", "foreach", "--recursive",
					      "git clean -ffdxq"),
				     &failure)))
		return true;
	/* An old commit may name a submodule that has moved, and other commits still build. */
	return error_fail(error,
			  error_is(failure, ERROR_INTERRUPTED) ? ERROR_INTERRUPTED : ERROR_BUILD,
			  "%s", failure->message);
}

static bool try_checkout(const Workdir *workdir, Repo *repo, const char *commit, bool keep_outputs,
			 GError **error)
{
	g_auto(GStrv) env = site_git_environment(repo, workdir->path);
	g_autofree char *modules = beside(workdir->path, "/.gitmodules");
	Process git = { .env = env, .dir = workdir->path, .kind = PROCESS_CONTAINED };
	if (!link_repository(workdir, repo, commit, error) ||
	    !run_git(&git,
		     GIT_ARGS(PRIVATE_GIT, "checkout", "--quiet", "--force", "--detach", commit,
			      "--"),
		     error) ||
	    (!keep_outputs && !run_git(&git, GIT_ARGS(PRIVATE_GIT, "clean", "-ffdxq"), error)))
		return false;
	return !g_file_test(modules, G_FILE_TEST_EXISTS) ||
	       check_out_submodules(&git, keep_outputs, error);
}

/* What, outside any commit, decides how git converts a file as it checks it out. */
static char *digest_conversion(Repo *repo)
{
	static const char *const prefixes[] = { "core.autocrlf",       "core.eol", "core.symlinks",
						"core.attributesfile", "filter.",  NULL };
	g_autofree char *settings = repo_config_lines(repo, prefixes);
	g_autofree char *path = g_build_filename(repo->common_dir, "info", "attributes", NULL);
	g_autofree char *attributes = NULL;
	g_file_get_contents(path, &attributes, NULL, NULL);
	return text_digest(12, (const char *[]){ settings, attributes, NULL });
}

/*
 * git rewrites only the files that differ between two commits, so the rest keep the line endings
 * and filters of the last checkout. `stamp` holds that one's conversion, then its commit.
 */
static bool converts_alike(const char *stamp, const char *conversion, const char *commit)
{
	g_autofree char *last = files_read(stamp);
	if (!g_str_has_prefix(last, conversion))
		return false;
	return git_run(&(Process){ .argv = GIT_ARGS("--no-replace-objects", "diff-tree", "-r",
						    "--quiet", last + strlen(conversion), commit,
						    "--", ":(top,glob)**/.gitattributes") },
		       NULL);
}

bool workdir_checkout(Workdir *workdir, Repo *repo, const char *commit, bool keep_outputs,
		      GError **error)
{
	g_autofree char *git_dir = beside(workdir->path, ".git");
	g_autofree char *stamp = beside(git_dir, "/checked-out");
	g_autofree char *conversion = digest_conversion(repo);
	g_autofree char *done = g_strconcat(conversion, commit, NULL);
	workdir->built = false;
	workdir_label(workdir, NULL, NULL);
	bool reused = converts_alike(stamp, conversion, commit) && files_remove(stamp, NULL) &&
		      try_checkout(workdir, repo, commit, keep_outputs, NULL);
	/* A build can leave anything behind, read-only directories and a broken index included. */
	return (reused || (interrupt_check(error) && files_remove(git_dir, error) &&
			   files_remove(workdir->path, error) &&
			   try_checkout(workdir, repo, commit, false, error))) &&
	       files_write(stamp, done, error);
}

static void add_stored(GArray *found, const Repo *repo, const char *path)
{
	g_autofree char *link = beside(path, ".git/commondir");
	g_autofree char *owner = g_strchomp(files_read(link));
	g_array_append_val(found,
			   ((StoredWorkdir){ text_intern_string(path), text_intern_string(link),
					     !strcmp(owner, repo->common_dir),
					     !g_file_test(owner, G_FILE_TEST_IS_DIR) }));
}

GArray *workdirs_list(const Repo *repo)
{
	GArray *found = array_new(StoredWorkdir);
	g_autofree char *cache = cache_path(NULL);
	g_autoptr(GPtrArray) roots = files_list(cache);
	ptr_array_each (const char, root, roots) {
		g_autofree char *folder = cache_path(root);
		g_autoptr(GPtrArray) names = files_list(folder);
		ptr_array_each (const char, name, names) {
			g_autofree char *path = g_build_filename(folder, name, NULL);
			if (text_is_hex(root, 1) && text_is_hex(name, 1))
				add_stored(found, repo, path);
		}
	}
	return found;
}

bool workdir_remove(const char *path)
{
	static const char *const suffixes[] = { ".built", ".reports", "", ".git" };
	Workdir *workdir = try_claim(path, NULL);
	bool removed = workdir != NULL;
	for (size_t i = 0; removed && i < G_N_ELEMENTS(suffixes); i++) {
		g_autofree char *part = beside(path, suffixes[i]);
		removed = files_remove(part, NULL);
	}
	workdir_free(workdir);
	return removed;
}

char *workdir_digest_outputs(const Workdir *workdir, const Site *site)
{
	g_autoptr(GString) list = g_string_new("");
	Process git = { .env = site->env, .dir = workdir->path, .out = sink_string(list) };
	if (!run_git(&git, GIT_ARGS(PRIVATE_GIT, "ls-files", "-z", "--others"), NULL) || !list->len)
		return NULL;
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
	size_t total = 0;
	for (const char *name = list->str; name < list->str + list->len; name += strlen(name) + 1) {
		g_autofree char *path = g_build_filename(workdir->path, name, NULL);
		g_autoptr(GMappedFile) file = g_file_test(path, G_FILE_TEST_IS_REGULAR)
						      ? g_mapped_file_new(path, FALSE, NULL)
						      : NULL;
		size_t size = file ? g_mapped_file_get_length(file) : 0;
		total += size;
		if (total > MOST_DIGESTED_BYTES)
			return NULL;
		g_checksum_update(sum, (const guchar *)name, (gssize)strlen(name) + 1);
		if (size)
			g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file),
					  (gssize)size);
	}
	return g_strdup(g_checksum_get_string(sum));
}

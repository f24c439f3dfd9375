#include "jobs/packing.h"

#include <stdlib.h>
#include <time.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "jobs/builds.h"
#include "measure/site.h"

/* git judges by one of the 256 folders, and by default packs when it holds more than this. */
#define SAMPLED_FOLDER "17"
#define MOST_IN_FOLDER 27
#define MOST_PACKS 50

/* Objects that nothing reaches stay loose for weeks, so it is no use trying again at once. */
#define SECONDS_AFTER_FAILURE 86400

static bool is_crowded(const Repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->objects_dir, SAMPLED_FOLDER, NULL);
	g_autoptr(GPtrArray) names = files_list(folder);
	g_autofree char *pack_folder = g_build_filename(repo->objects_dir, "pack", NULL);
	g_autoptr(GPtrArray) files = files_list(pack_folder);
	int packs = 0;
	ptr_array_each (const char, name, files)
		packs += g_str_has_suffix(name, ".pack") - g_str_has_suffix(name, ".keep");
	return names->len > MOST_IN_FOLDER || packs > MOST_PACKS;
}

static bool is_allowed(Repo *repo)
{
	return !repo_config(repo, "maintenance.auto", NULL) ||
	       repo_config_is_true(repo, "maintenance.auto");
}

void packing_if_due(const Session *session)
{
	Repo *repo = session->repo;
	g_autofree char *stamp = g_build_filename(repo->state_dir, "packed-in-vain", NULL);
	struct stat status;
	if (g_getenv(COMMIT_VARIABLE) || !interrupt_check(NULL) || !is_crowded(repo) ||
	    !is_allowed(repo) ||
	    (!stat(stamp, &status) && labs(time(NULL) - status.st_mtime) < SECONDS_AFTER_FAILURE))
		return;
	g_autofree char *path = builds_turn_path();
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(GError) no_turns = NULL;
	files_make_directory(folder, 0700, NULL);
	g_autoptr(Lock) turn = lock_take(path, LOCK_SHARED, &no_turns);
	if (!turn && !no_turns)
		return;
	git_run(&(Process){ GIT_ARGS("-c", "gc.autoDetach=false", "-c",
				     "maintenance.autoDetach=false", "maintenance", "run", "--auto",
				     "--quiet") },
		NULL);
	if (is_crowded(repo))
		files_write(stamp, "\n", NULL);
}

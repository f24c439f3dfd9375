#include "jobs/tidying.h"

#include <string.h>
#include <time.h>

#include "base/containers.h"
#include "jobs/builds.h"
#include "jobs/games.h"

#define DEFAULT_LOG_SIZE "1GiB"
#define SECONDS_BETWEEN 600

/* A file of games that was written to so lately may still be open. */
#define GAMES_IN_USE_SECONDS 3600

typedef struct {
	char *path;
	double bytes;
	time_t used;
	bool doomed; /* whatever the budget */
	Job *job;    /* whose log it is, or NULL */
} Item;

static void item_clear(void *item)
{
	g_free(((Item *)item)->path);
}

static GArray *items_new(void)
{
	GArray *items = array_new(Item);
	g_array_set_clear_func(items, item_clear);
	return items;
}

static Item *add_item(GArray *items, const char *path, const char *stamp, bool doomed)
{
	struct stat status = { 0 };
	stat(stamp, &status);
	g_array_append_val(
		items, ((Item){ g_strdup(path), files_disk_usage(path), status.st_mtime, doomed }));
	return &array_data(Item, items)[items->len - 1];
}

static int latest_first(const void *a, const void *b)
{
	time_t x = ((const Item *)a)->used, y = ((const Item *)b)->used;
	return (x < y) - (x > y);
}

/* Dooms whatever does not fit beside the items that were used later. */
static void apply_budget(GArray *items, double budget)
{
	g_array_sort(items, latest_first);
	array_each (Item, item, items) {
		budget -= item->doomed ? 0 : item->bytes;
		item->doomed |= budget < 0;
	}
}

static void count(Freed *freed, const Item *item)
{
	freed->count++;
	freed->bytes += item->bytes;
}

static void tidy_builds(const Repo *repo, bool own_too, double budget, Freed *freed)
{
	g_autoptr(GArray) found = workdirs_list(repo);
	g_autoptr(GArray) items = items_new();
	array_each (StoredWorkdir, each, found)
		add_item(items, each->path, each->stamp, each->orphaned || (own_too && each->own));
	apply_budget(items, budget);
	array_each (Item, item, items)
		if (item->doomed && workdir_remove(item->path))
			count(freed, item);
}

static void tidy_logs(const Repo *repo, bool all, double budget, Tidied *tidied)
{
	g_autoptr(GPtrArray) jobs = jobs_list(repo);
	g_autoptr(GArray) items = items_new();
	ptr_array_each (Job, job, jobs)
		if (job_is_over(job))
			add_item(items, job->log_path, job->record_path,
				 all || items->len >= LIMIT_KEPT_JOBS)
				->job = job;
	bool idle = items->len == jobs->len;
	g_autofree char *folder = g_build_filename(repo->state_dir, GAMES_FOLDER, NULL);
	g_autoptr(GPtrArray) games = files_list(folder);
	ptr_array_each (const char, name, games) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		add_item(items, path, path, all);
	}
	apply_budget(items, budget);
	array_each (Item, item, items) {
		if (!item->doomed ||
		    (!item->job && !idle && time(NULL) - item->used < GAMES_IN_USE_SECONDS))
			continue;
		if (files_remove(item->path, NULL) &&
		    (!item->job || files_remove(item->job->record_path, NULL)))
			count(item->job ? &tidied->jobs : &tidied->games, item);
	}
}

bool tidying_run(Repo *repo, TidyDepth depth, Tidied *tidied, GError **error)
{
	double builds, logs;
	*tidied = (Tidied){ 0 };
	if (!builds_budget(repo, &builds, error) ||
	    !repo_config_size(repo, "crucible.logSize", DEFAULT_LOG_SIZE, &logs, error))
		return false;
	tidy_builds(repo, depth >= TIDY_BUILDS, builds, &tidied->builds);
	tidy_logs(repo, depth >= TIDY_ALL, logs, tidied);
	return true;
}

void tidying_now_and_then(Repo *repo)
{
	g_autofree char *stamp = g_build_filename(repo->state_dir, "tidied", NULL);
	struct stat status;
	bool stamped = !stat(stamp, &status);
	if (stamped && labs(time(NULL) - status.st_mtime) < SECONDS_BETWEEN)
		return;
	/* A repository's first job has nothing to tidy, and should not pay for the others'. */
	if (files_write(stamp, "\n", NULL) && stamped)
		tidying_run(repo, TIDY_TO_BUDGET, &(Tidied){ 0 }, NULL);
}

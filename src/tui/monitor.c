#include "tui/monitor.h"

#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "config/config.h"
#include "jobs/queue.h"

#define EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_TO | IN_ONLYDIR)

typedef struct {
	unsigned stir;
	const char *const *names; /* the only entries that count, or NULL for all */
} Place;

static const Place refs = { STIR_REFS }, jobs = { STIR_JOBS };
static const Place top = { STIR_REFS, (const char *const[]){ CONFIG_FILE, NULL } };
static const Place state = { STIR_JOBS, (const char *const[]){ JOBS_FOLDER, QUEUE_FOLDER, NULL } };
static const Place git = { STIR_REFS | STIR_JOBS,
			   (const char *const[]){ "HEAD", "packed-refs", "crucible", NULL } };

/* A folder that is not there yet is found when its parent stirs. */
static void watch(Monitor *monitor, const char *folder, const char *name, const Place *place)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	int id =
		inotify_add_watch(monitor->fd, path, EVENTS | (place == &top ? IN_CLOSE_WRITE : 0));
	if (id >= 0)
		g_hash_table_insert(monitor->places, GINT_TO_POINTER(id), (Place *)place);
}

static void watch_refs(const char *path, const struct stat *status, void *monitor)
{
	if (S_ISDIR(status->st_mode))
		watch(monitor, path, NULL, &refs);
}

static void watch_all(Monitor *monitor)
{
	const Repo *repo = monitor->repo;
	watch(monitor, repo->common_dir, NULL, &git);
	watch(monitor, repo->git_dir, NULL, &git);
	if (repo->work_tree)
		watch(monitor, repo->work_tree, NULL, &top);
	watch(monitor, repo->state_dir, NULL, &state);
	watch(monitor, repo->state_dir, JOBS_FOLDER, &jobs);
	watch(monitor, repo->state_dir, QUEUE_FOLDER, &jobs);
	watch(monitor, repo->common_dir, "reftable", &refs);
	watch(monitor, repo->git_dir, "reftable", &refs);
	g_autofree char *loose = g_build_filename(repo->common_dir, "refs", NULL);
	files_walk(loose, watch_refs, monitor);
}

bool monitor_open(Monitor *monitor, const Repo *repo, GError **error)
{
	int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (fd < 0)
		return error_fail_errno(error, "watch", repo->common_dir);
	*monitor = (Monitor){ repo, fd, g_hash_table_new(NULL, NULL) };
	watch_all(monitor);
	return true;
}

void monitor_close(Monitor *monitor)
{
	if (monitor->places)
		close(monitor->fd);
	g_clear_pointer(&monitor->places, g_hash_table_unref);
}

static unsigned meaning(const Monitor *monitor, const struct inotify_event *event)
{
	if (event->mask & IN_Q_OVERFLOW)
		return git.stir;
	const Place *place = g_hash_table_lookup(monitor->places, GINT_TO_POINTER(event->wd));
	if (!place || !event->len)
		return 0;
	bool counts = !place->names || g_strv_contains(place->names, event->name);
	return counts ? place->stir : 0;
}

unsigned monitor_read(Monitor *monitor)
{
	alignas(struct inotify_event) char buffer[4096];
	unsigned stirred = 0;
	bool new_folders = false;
	for (ssize_t length; (length = read(monitor->fd, buffer, sizeof buffer)) > 0;) {
		for (const char *at = buffer; at < buffer + length;) {
			const struct inotify_event *event = (const void *)at;
			unsigned stir = meaning(monitor, event);
			stirred |= stir;
			new_folders |= stir && (event->mask & (IN_ISDIR | IN_Q_OVERFLOW));
			at += sizeof *event + event->len;
		}
	}
	if (new_folders)
		watch_all(monitor);
	return stirred;
}

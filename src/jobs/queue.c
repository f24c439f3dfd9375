#include "jobs/queue.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/text.h"

/* A ticket is an empty file named "PRIORITY-TIME-JOB-KEY". */
enum { PRIORITY, TIME, JOB, KEY };

/* How long a cancelled command may take to save its work. */
#define CANCEL_SECONDS 3
#define CANCEL_POLL_MICROSECONDS 2000

static char *ticket_path(const Repo *repo, const char *ticket)
{
	return g_build_filename(repo->state_dir, QUEUE_FOLDER, ticket, NULL);
}

static const char *ticket_part(const char *ticket, guint part)
{
	g_auto(GStrv) parts = g_strsplit(ticket, "-", KEY + 1);
	return text_intern_string(part < g_strv_length(parts) ? parts[part] : "");
}

Priority ticket_priority(const char *ticket)
{
	return (Priority)g_ascii_digit_value(*ticket);
}

const char *ticket_job(const char *ticket)
{
	return ticket_part(ticket, JOB);
}

const char *ticket_key(const char *ticket)
{
	return ticket_part(ticket, KEY);
}

static bool enqueue(const Repo *repo, Job *job, const Order *order, GError **error)
{
	g_autofree char *jobs = repo_state_folder(repo, JOBS_FOLDER, error);
	g_autofree char *folder = jobs ? repo_state_folder(repo, QUEUE_FOLDER, error) : NULL;
	job->state = JOB_QUEUED;
	job->ticket = g_strdup_printf("%d-%018" G_GINT64_FORMAT "-%s-%s", order->priority,
				      g_get_real_time(), job->id, order->key ? order->key : "");
	g_autofree char *path = ticket_path(repo, job->ticket);
	if (!folder || !job_save(job, !order->hurried, error) || !files_write(path, "", error))
		return false;
	int fd = order->hurried ? -1 : open(folder, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
	return true;
}

Job *queue_add(const Repo *repo, const Order *order, GError **error)
{
	g_autoptr(Job) job = job_new_command(repo, order->command);
	return enqueue(repo, job, order, error) ? g_steal_pointer(&job) : NULL;
}

GPtrArray *queue_tickets(const Repo *repo)
{
	g_autofree char *folder = ticket_path(repo, NULL);
	return files_list(folder);
}

bool queue_holds(const Repo *repo, const char *ticket)
{
	g_autofree char *path = ticket ? ticket_path(repo, ticket) : NULL;
	return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

void queue_remove(const Repo *repo, const char *ticket)
{
	g_autofree char *path = ticket_path(repo, ticket);
	files_remove(path, NULL);
}

bool queue_withdraw(const Repo *repo, const char *ticket)
{
	g_autoptr(Job) job = job_load(repo, ticket_job(ticket), NULL);
	if (job && job->pid)
		return false;
	queue_remove(repo, ticket);
	if (job)
		unlink(job->record_path);
	return true;
}

/* The command itself, or the one that made the build. */
static Job *load_command(const Repo *repo, const char *id, GError **error)
{
	g_autoptr(Job) job = job_load(repo, id, error);
	if (!job || job->command)
		return g_steal_pointer(&job);
	return job_load(repo, job->parent ? job->parent : "", error);
}

Job *queue_find_active(const Repo *repo, const char *name, GError **error)
{
	if (job_is_id(name)) {
		g_autoptr(Job) job = load_command(repo, name, error);
		if (!job || !job_is_over(job))
			return g_steal_pointer(&job);
		error_set(error, ERROR_INPUT,
			  "the job %s has ended as %s; 'git crucible jobs' lists them", job->id,
			  job_state_names[job->state]);
		return NULL;
	}
	g_autoptr(GPtrArray) jobs = jobs_list(repo);
	for (guint i = 0; i < jobs->len; i++) {
		const Job *job = jobs->pdata[i];
		if (job->command && !job_is_over(job) &&
		    (!g_strcmp0(job->hunt, name) ||
		     (!strcmp(job->command[0], "bisect") && !g_strcmp0(job->command[1], name))))
			return g_ptr_array_steal_index(jobs, i);
	}
	error_set(error, ERROR_INPUT,
		  "no job or hunt '%s' is under way in this clone; 'git crucible jobs' lists those "
		  "that are",
		  name);
	return NULL;
}

static void stop(const Repo *repo, const Job *job)
{
	/* A worker stops the command whose ticket has gone. A second signal would cut its saving
	 * short. */
	if (job->ticket)
		queue_remove(repo, job->ticket);
	else if (job->pid > 1 && lock_is_held(job->log_path))
		kill(job->pid, SIGTERM);
	double deadline = clock_seconds() + CANCEL_SECONDS;
	while (lock_is_held(job->log_path)) {
		if (clock_seconds() > deadline) {
			if (job->pid > 1)
				kill(job->pid, SIGKILL);
			return;
		}
		g_usleep(CANCEL_POLL_MICROSECONDS);
	}
}

Job *queue_cancel(const Repo *repo, const char *name, GError **error)
{
	g_autoptr(Job) job = queue_find_active(repo, name, error);
	if (!job)
		return NULL;
	stop(repo, job);
	return job_load(repo, job->id, error);
}

Job *queue_retry(const Repo *repo, const char *id, GError **error)
{
	g_autoptr(Job) asked = job_load(repo, id, error);
	g_autoptr(Job) old = asked ? load_command(repo, id, error) : NULL;
	if (!old)
		return NULL;
	if (!job_is_over(old) || asked->state == JOB_DONE) {
		const Job *job = job_is_over(old) ? asked : old;
		error_set(error, ERROR_INPUT,
			  "the job %s is %s; only one that failed or was cancelled can be retried",
			  job->id, job_state_names[job->state]);
		return NULL;
	}
	g_autoptr(Job) job = job_new(repo, NULL);
	job->command = g_steal_pointer(&old->command);
	job->dir = g_steal_pointer(&old->dir);
	job->git_dir = g_steal_pointer(&old->git_dir);
	job->work_tree = g_steal_pointer(&old->work_tree);
	return enqueue(repo, job, &(Order){ .priority = PRIORITY_REQUEST }, error)
		       ? g_steal_pointer(&job)
		       : NULL;
}

int queue_monitor(const Repo *repo, GError **error)
{
	g_autofree char *folder = repo_state_folder(repo, QUEUE_FOLDER, error);
	int monitor = folder ? inotify_init1(IN_CLOEXEC | IN_NONBLOCK) : -1;
	if (folder &&
	    (monitor < 0 || inotify_add_watch(monitor, folder, IN_CREATE | IN_DELETE) < 0)) {
		(void)error_fail_errno(error, "watch", folder);
		close(monitor);
		return -1;
	}
	return monitor;
}

void queue_drain(int monitor)
{
	char events[4096];
	while (read(monitor, events, sizeof events) > 0)
		continue;
}

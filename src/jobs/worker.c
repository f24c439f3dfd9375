#include "jobs/worker.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"
#include "jobs/queue.h"
#include "measure/machine.h"
#include "measure/site.h"

#define LOCK_NAME "worker"
#define MOST_TRIES 100

/* A command that is killed from outside is started again, so often. */
#define MOST_DEATHS 3

/* From asking a command to stop, to killing it. */
#define STOP_SECONDS 3

#define LAST_WORDS_BYTES 2048

typedef struct {
	const char *ticket; /* interned */
	Resident child;
	GString *last_words;
	double deadline; /* once it has been asked to stop, and so has given up its slot; else 0 */
} Slot;

typedef struct {
	const Repo *repo;
	int slot_count, monitor;
	GArray *slots;
	GHashTable *deaths; /* ticket to a count */
	GError *broken;     /* a job's end could not be recorded, so no more are started */
} Worker;

int worker_slots(Repo *repo, const char *setting, int usual, GError **error)
{
	gint64 slots = usual;
	setting = setting ? setting : repo_config(repo, "crucible.jobs", NULL);
	if (setting && !g_ascii_string_to_signed(setting, 10, 1, LIMIT_BOARDS, &slots, NULL))
		return error_fail(
			error, ERROR_INPUT,
			"'%s' is no number of jobs; give --jobs, or crucible.jobs, a whole "
			"number from 1 to %d",
			setting, LIMIT_BOARDS);
	return (int)slots;
}

/* It has no terminal, and none of the variables, such as GIT_INDEX_FILE, that a hook was given. */
static char **environment(const Repo *repo, const char *dir, const char *git_dir,
			  const char *work_tree)
{
	char **env = site_git_environment(repo, dir);
	env = g_environ_setenv(env, "GIT_DIR", git_dir, TRUE);
	env = work_tree ? g_environ_setenv(env, "GIT_WORK_TREE", work_tree, TRUE) : env;
	return g_environ_setenv(env, "GIT_TERMINAL_PROMPT", "0", TRUE);
}

static void fail(Worker *worker, const char *ticket, const char *why)
{
	g_autoptr(Job) job = job_load(worker->repo, ticket_job(ticket), NULL);
	if (job && job->state == JOB_QUEUED) {
		job->state = JOB_FAILED;
		job->blameless = true;
		g_free(job->failure);
		job->failure = g_strdup(why);
		/* Without its ticket, it would pass for one that a person has cancelled. */
		if (!job_save(job, false, worker->broken ? NULL : &worker->broken))
			return;
	}
	queue_remove(worker->repo, ticket);
}

static void start(Worker *worker, const char *ticket)
{
	g_autoptr(Job) job = job_load(worker->repo, ticket_job(ticket), NULL);
	if (!job || !job->command || !job->dir || !job->git_dir || job_is_over(job)) {
		queue_remove(worker->repo, ticket);
		return;
	}
	g_auto(GStrv) env = environment(worker->repo, job->dir, job->git_dir, job->work_tree);
	env = g_environ_setenv(env, JOB_VARIABLE, job->id, TRUE);
	g_auto(GStrv) argv = machine_own_command((const char *const *)job->command);
	Slot slot = { text_intern_string(ticket) };
	g_autoptr(GError) failure = NULL;
	if (!resident_start(&slot.child, &(Process){ (const char *const *)argv, env, job->dir },
			    &failure)) {
		fail(worker, ticket,
		     g_file_test(job->dir, G_FILE_TEST_IS_DIR)
			     ? failure->message
			     : "the directory that it was given in is gone");
		return;
	}
	resident_hang_up(&slot.child);
	slot.last_words = g_string_new("");
	g_array_append_val(worker->slots, slot);
}

static void fill_slots(Worker *worker)
{
	g_autoptr(GPtrArray) tickets = queue_tickets(worker->repo);
	ptr_array_each (const char, ticket, tickets) {
		int busy = 0;
		bool started = false;
		array_each (Slot, slot, worker->slots) {
			busy += !slot->deadline;
			started |= !strcmp(slot->ticket, ticket);
		}
		if (busy >= worker->slot_count || worker->broken)
			return;
		if (!started)
			start(worker, ticket);
	}
}

/* The command keeps its own log. What it printed matters only if it ended before it began that. */
static void listen_to(Slot *slot)
{
	resident_read_tail(slot->child.out, NULL, 0);
	resident_read_tail(slot->child.err, slot->last_words, LAST_WORDS_BYTES);
}

static void settle(Worker *worker, Slot *slot, const ProcessResult *result)
{
	bool killed =
		result->signal == SIGKILL || result->signal == SIGTERM || result->signal == SIGHUP;
	int deaths = GPOINTER_TO_INT(g_hash_table_lookup(worker->deaths, slot->ticket)) + 1;
	g_hash_table_insert(worker->deaths, (char *)slot->ticket, GINT_TO_POINTER(deaths));
	if (slot->deadline || (killed && deaths < MOST_DEATHS))
		return;
	g_hash_table_remove(worker->deaths, slot->ticket);
	g_autofree char *end = process_describe(result);
	g_autofree char *why = g_strdup_printf("it %s", end);
	const char *said = g_strrstr(g_strchomp(slot->last_words->str), "error: ");
	fail(worker, slot->ticket, said && !result->signal ? said + strlen("error: ") : why);
}

/* Returns whether the slot is done with. */
static bool tend(Worker *worker, Slot *slot)
{
	ProcessResult result;
	bool exited = resident_has_exited(&slot->child, &result);
	listen_to(slot);
	if (exited || (slot->deadline && clock_seconds() > slot->deadline)) {
		resident_end(&slot->child);
		if (exited)
			settle(worker, slot, &result);
		g_string_free(slot->last_words, TRUE);
		return true;
	}
	if (!slot->deadline &&
	    !(interrupt_check(NULL) && queue_holds(worker->repo, slot->ticket))) {
		kill(slot->child.pid, SIGTERM);
		slot->deadline = clock_seconds() + STOP_SECONDS;
	}
	return false;
}

static void await_change(const Worker *worker)
{
	g_autoptr(GArray) fds = array_new(struct pollfd);
	g_array_append_val(fds, ((struct pollfd){ interrupt_wake_fd(), POLLIN }));
	g_array_append_val(fds, ((struct pollfd){ worker->monitor, POLLIN }));
	int milliseconds = -1;
	array_each (Slot, slot, worker->slots) {
		g_array_append_val(fds, ((struct pollfd){ slot->child.out, POLLIN }));
		g_array_append_val(fds, ((struct pollfd){ slot->child.err, POLLIN }));
		milliseconds = slot->deadline ? 100 : milliseconds;
	}
	poll(array_data(struct pollfd, fds), fds->len, milliseconds);
	interrupt_wake_clear();
	queue_drain(worker->monitor);
}

static void drain(Worker *worker)
{
	for (;;) {
		for (guint i = worker->slots->len; i--;)
			if (tend(worker, &array_data(Slot, worker->slots)[i]))
				g_array_remove_index(worker->slots, i);
		if (interrupt_check(NULL))
			fill_slots(worker);
		if (!worker->slots->len)
			return;
		await_change(worker);
	}
}

/* Whoever only looks whether there is a worker holds the lock for a moment. */
static Lock *take_office(const Repo *repo)
{
	for (int tries = 0; tries < MOST_TRIES; tries++, g_usleep(1000)) {
		Lock *lock = repo_lock(repo, LOCK_NAME, LOCK_EXCLUSIVE, NULL);
		if (lock || worker_is_running(repo))
			return lock;
	}
	return NULL;
}

bool worker_run(Repo *repo, GError **error)
{
	g_autoptr(GArray) slots = array_new(Slot);
	g_autoptr(GHashTable) deaths = g_hash_table_new(NULL, NULL);
	Worker worker = { repo, worker_slots(repo, NULL, 1, error), -1, slots, deaths };
	if (!worker.slot_count || (worker.monitor = queue_monitor(repo, error)) < 0)
		return false;
	interrupt_defer();
	/* A worker that started while we were leaving has found the lock taken, and left too. */
	for (bool waiting = true; waiting && !worker.broken && interrupt_check(NULL);) {
		Lock *lock = take_office(repo);
		if (!lock)
			break;
		drain(&worker);
		lock_release(lock);
		g_autoptr(GPtrArray) tickets = queue_tickets(repo);
		waiting = tickets->len > 0;
	}
	close(worker.monitor);
	if (worker.broken)
		g_propagate_prefixed_error(error, worker.broken, "the jobs stay queued: ");
	return !worker.broken;
}

bool worker_is_running(const Repo *repo)
{
	g_autofree char *path = g_build_filename(repo->state_dir, "locks", LOCK_NAME, NULL);
	return lock_is_held(path);
}

static void leave_terminal(void *unused G_GNUC_UNUSED)
{
	setsid();
}

bool worker_detach(const Repo *repo, const char *const *command, int milliseconds, GError **error)
{
	g_auto(GStrv) env =
		environment(repo, repo->work_tree ? repo->work_tree : "/", repo->git_dir, NULL);
	g_auto(GStrv) argv = machine_own_command(command);
	struct pollfd end = { -1, POLLIN, 0 };
	if (!g_spawn_async_with_pipes(repo->work_tree, argv, env, G_SPAWN_STDERR_TO_DEV_NULL,
				      leave_terminal, NULL, NULL, NULL, &end.fd, NULL, error))
		return false;
	poll(&end, 1, milliseconds);
	close(end.fd);
	return true;
}

bool worker_summon(const Repo *repo, GError **error)
{
	return worker_detach(repo, GIT_ARGS(WORKER_COMMAND, WORKER_QUIET), 0, error);
}

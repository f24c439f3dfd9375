#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/units.h"

#define GRACE_SECONDS 0.5 /* from SIGTERM to SIGKILL */
#define CHUNK_BYTES 65536
#define DRAIN_CHUNKS 32 /* more than a pipe holds */

enum { IN, OUT, ERR, WAKE, CHANNELS };

typedef struct {
	const Process *process;
	ProcessResult *result;
	pid_t pid;
	struct pollfd channels[CHANNELS];
	const char *unwritten;
	size_t unwritten_length;
	double started, deadline;
	bool terminating;
} Child;

double clock_seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool append(void *text, const char *bytes, size_t length)
{
	g_string_append_len(text, bytes, (gssize)length);
	return true;
}

Sink sink_string(GString *text)
{
	return (Sink){ append, text };
}

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* Starts a child on the descriptors `ends`, and closes them. */
static bool spawn(const Process *process, int ends[3], pid_t *pid, GError **error)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	if (ends[IN] < 0)
		posix_spawn_file_actions_addopen(&actions, IN, "/dev/null", O_RDONLY, 0);
	for (int i = IN; i <= ERR; i++)
		if (ends[i] >= 0)
			posix_spawn_file_actions_adddup2(&actions, ends[i], i);
	if (process->dir)
		posix_spawn_file_actions_addchdir_np(&actions, process->dir);

	posix_spawnattr_t attributes;
	sigset_t restored, blocked;
	sigemptyset(&blocked);
	sigemptyset(&restored);
	sigaddset(&restored, SIGPIPE);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &restored);
	posix_spawnattr_setsigmask(&attributes, &blocked);
	int session = process->kind == PROCESS_PLAIN ? 0 : POSIX_SPAWN_SETSID;
	posix_spawnattr_setflags(&attributes,
				 (short)(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | session));

	files_begin_private();
	int failure = posix_spawnp(pid, process->argv[0], &actions, &attributes,
				   (char **)process->argv, process->env ? process->env : environ);
	files_end_private();
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	for (int i = IN; i <= ERR; i++)
		close_fd(&ends[i]);
	errno = failure;
	return !failure || error_fail_errno(error, "start", process->argv[0]);
}

/*
 * The pipe to our guard, a shell that outlives us by a moment: it reads "+ GROUP" ("=" if it
 * lingers) and "- GROUP", and kills the process groups that are left when the pipe closes, which
 * even SIGKILL brings about. They are asked first, so that git can remove its lock files.
 */
static int guard_fd(void)
{
	static GMutex lock;
	static int fd = -1;
	static const char script[] =
		"live=' ' slow=' '; while read -r sign group; do case $sign in "
		"+) live=\"$live-$group \" ;; "
		"=) slow=\"$slow-$group \" ;; "
		"-) case $live in *\" -$group \"*) live=\"${live%% -$group *} ${live#* -$group }\" "
		";; "
		"*) slow=\"${slow%% -$group *} ${slow#* -$group }\" ;; esac ;; "
		"esac; done; "
		"end() { [ $# -eq 0 ] || { kill -s TERM -- \"$@\"; sleep 0.2; kill -s KILL -- "
		"\"$@\"; }; }; "
		"end $live; for group in $slow; do n=50; "
		"while [ $((n -= 1)) -gt 0 ] && kill -s 0 -- $group; do sleep 0.1; done; "
		"[ $n -gt 0 ] || end $group; done";
	g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
	int ends[2];
	if (fd >= 0 || !g_unix_open_pipe(ends, FD_CLOEXEC, NULL))
		return fd;
	Process guard = { .argv = (const char *[]){ "/bin/sh", "-c", script, NULL },
			  .dir = "/",
			  .kind = PROCESS_SHIELDED };
	int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
	pid_t pid;
	spawn(&guard, (int[]){ ends[0], quiet, fcntl(quiet, F_DUPFD_CLOEXEC, 0) }, &pid, NULL);
	return fd = ends[1];
}

static void group_kill(pid_t group)
{
	kill(-group, SIGKILL);
	dprintf(guard_fd(), "- %d\n", (int)group);
}

/* Starts a child with pipes to the streams that are `piped`. `ours` gets our ends, or -1. */
static bool spawn_piped(const Process *process, const bool piped[3], int ours[3], pid_t *pid,
			double *started, GError **error)
{
	int theirs[] = { -1, -1, -1 };
	bool ok = true;
	for (int i = IN; i <= ERR; i++) {
		int pair[2];
		ours[i] = -1;
		if (!piped[i] || !(ok = ok && g_unix_open_pipe(pair, FD_CLOEXEC, error)))
			continue;
		theirs[i] = pair[i != IN];
		ours[i] = pair[i == IN];
		g_unix_set_fd_nonblocking(ours[i], TRUE, NULL);
	}
	int guard = process->kind == PROCESS_CONTAINED ? guard_fd() : -1;
	*started = clock_seconds();
	ok = ok && spawn(process, theirs, pid, error);
	if (ok && guard >= 0)
		dprintf(guard, "%c %d\n", process->lingers ? '=' : '+', (int)*pid);
	for (int i = IN; !ok && i <= ERR; i++) {
		close_fd(&theirs[i]);
		close_fd(&ours[i]);
	}
	return ok;
}

static bool child_start(Child *child, GError **error)
{
	const Process *process = child->process;
	bool piped[] = { process->input, process->out.take, process->err.take };
	int ours[3];
	if (!spawn_piped(process, piped, ours, &child->pid, &child->started, error))
		return false;
	for (int i = IN; i <= ERR; i++)
		child->channels[i].fd = ours[i];
	child->deadline = process->timeout > 0 ? child->started + process->timeout : INFINITY;
	return true;
}

static void child_signal(const Child *child, int number)
{
	kill(child->process->kind == PROCESS_CONTAINED ? -child->pid : child->pid, number);
}

static void child_terminate(Child *child)
{
	if (child->terminating)
		return;
	child->terminating = true;
	child->deadline = clock_seconds() + GRACE_SECONDS;
	child_signal(child, SIGTERM);
}

static void child_feed(Child *child)
{
	ssize_t written = write(child->channels[IN].fd, child->unwritten, child->unwritten_length);
	if (written < 0 && (errno == EAGAIN || errno == EINTR))
		return;
	if (written > 0) {
		child->unwritten += written;
		child->unwritten_length -= (size_t)written;
	}
	if (written < 0 || !child->unwritten_length)
		close_fd(&child->channels[IN].fd);
}

/* Passes on one chunk of output. False if there was none. */
static bool child_read(Child *child, int channel)
{
	char bytes[CHUNK_BYTES];
	int *fd = &child->channels[channel].fd;
	ssize_t length = *fd < 0 ? 0 : read(*fd, bytes, sizeof bytes);
	if (length < 0 && (errno == EAGAIN || errno == EINTR))
		return false;
	const Sink *sink = channel == OUT ? &child->process->out : &child->process->err;
	if (length > 0 && sink->take(sink->data, bytes, (size_t)length))
		return true;
	child->result->stopped |= length > 0;
	close_fd(fd);
	return false;
}

static bool child_reap(Child *child)
{
	int status;
	struct rusage usage;
	if (wait4(child->pid, &status, WNOHANG, &usage) <= 0)
		return false;
	ProcessResult *result = child->result;
	/* Whole nanoseconds keep the stored digits short. */
	result->wall = round((clock_seconds() - child->started) * 1e9) / 1e9;
	long microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
			    usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
	result->cpu = (double)microseconds / 1e6;
	result->exit_code = WIFEXITED(status) && !child->terminating ? WEXITSTATUS(status) : -1;
	result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	return true;
}

static void child_enforce(Child *child)
{
	bool interrupted = child->process->kind == PROCESS_CONTAINED && !interrupt_check(NULL);
	if (interrupted || child->result->stopped)
		child_terminate(child);
	if (clock_seconds() < child->deadline)
		return;
	if (child->terminating) {
		child_signal(child, SIGKILL);
		child->deadline = INFINITY;
	} else {
		child->result->timed_out = true;
		child_terminate(child);
	}
}

static void child_serve(Child *child)
{
	while (!child_reap(child)) {
		child_enforce(child);
		double wait = ceil((child->deadline - clock_seconds()) * 1000);
		if (poll(child->channels, CHANNELS, (int)CLAMP(wait, 0, 60000)) <= 0)
			continue;
		if (child->channels[WAKE].revents)
			interrupt_wake_clear();
		if (child->channels[IN].revents)
			child_feed(child);
		for (int i = OUT; i <= ERR; i++)
			if (child->channels[i].revents)
				child_read(child, i);
	}
	if (child->process->kind == PROCESS_CONTAINED)
		group_kill(child->pid);
	/* Not until end of file: a daemon that it left behind may hold the pipe for ever. */
	for (int i = OUT; i <= ERR; i++)
		for (int chunk = 0; chunk < DRAIN_CHUNKS && child_read(child, i); chunk++)
			continue;
}

bool process_run(const Process *process, ProcessResult *result, GError **error)
{
	*result = (ProcessResult){ .exit_code = -1 };
	if (process->kind == PROCESS_CONTAINED && !interrupt_check(error))
		return false;
	Child child = {
		.process = process,
		.result = result,
		.channels = { { -1, POLLOUT, 0 },
			      { -1, POLLIN, 0 },
			      { -1, POLLIN, 0 },
			      { interrupt_wake_fd(), POLLIN, 0 } },
		.unwritten = process->input,
		.unwritten_length = process->input ? strlen(process->input) : 0,
	};
	bool started = child_start(&child, error);
	if (started && process->meanwhile)
		process->meanwhile(process->data);
	if (started)
		child_serve(&child);
	for (int i = IN; i <= ERR; i++)
		close_fd(&child.channels[i].fd);
	bool cut_short = result->exit_code < 0 && process->kind != PROCESS_SHIELDED;
	return started && (!cut_short || interrupt_check(error));
}

bool resident_start(Resident *resident, const Process *process, GError **error)
{
	Process contained = *process;
	bool shielded = process->kind == PROCESS_SHIELDED;
	contained.kind = shielded ? PROCESS_SHIELDED : PROCESS_CONTAINED;
	int ours[3];
	double started;
	if (!spawn_piped(&contained, (bool[]){ true, true, true }, ours, &resident->pid, &started,
			 error))
		return false;
	*resident = (Resident){ resident->pid, ours[IN], ours[OUT], ours[ERR], shielded };
	return true;
}

bool resident_has_exited(const Resident *resident, ProcessResult *result)
{
	/* Left unreaped, it keeps the number of its group from being used again. */
	siginfo_t info = { 0 };
	if (waitid(P_PID, (id_t)resident->pid, &info, WEXITED | WNOHANG | WNOWAIT) || !info.si_pid)
		return false;
	bool exited = info.si_code == CLD_EXITED;
	*result = (ProcessResult){ .exit_code = exited ? info.si_status : -1,
				   .signal = exited ? 0 : info.si_status };
	return true;
}

void resident_read_tail(int fd, GString *tail, size_t most)
{
	char bytes[CHUNK_BYTES];
	ssize_t length;
	for (int chunk = 0; chunk < DRAIN_CHUNKS && (length = read(fd, bytes, sizeof bytes)) > 0;
	     chunk++)
		if (tail && g_string_append_len(tail, bytes, length)->len > most)
			g_string_erase(tail, 0, (gssize)(tail->len - most));
}

void resident_hang_up(Resident *resident)
{
	close_fd(&resident->in);
}

void resident_end(Resident *resident)
{
	if (resident->shielded)
		kill(resident->pid, SIGKILL);
	else
		group_kill(resident->pid);
	close_fd(&resident->in);
	close_fd(&resident->out);
	close_fd(&resident->err);
	while (waitpid(resident->pid, NULL, 0) < 0 && errno == EINTR)
		continue;
}

char *process_describe(const ProcessResult *result)
{
	if (result->timed_out) {
		g_autofree char *wall = unit_format(result->wall, "s");
		return g_strdup_printf("timed out after %s", wall);
	}
	if (result->signal)
		return g_strdup_printf("was killed by signal %d (%s)", result->signal,
				       g_strsignal(result->signal));
	return g_strdup_printf("exited with status %d", result->exit_code);
}

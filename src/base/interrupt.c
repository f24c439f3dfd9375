#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* Less could be a delay between our readings of two clocks. */
#define SHORTEST_SLEEP_SECONDS 0.5

/* Signal handlers can reach nothing but globals. */
static _Atomic int requested;
static volatile sig_atomic_t noted;
static atomic_int resumes;
static int wake[2] = { -1, -1 };

static void on_signal(int number)
{
	int saved = errno;
	if (number == SIGCONT)
		resumes++;
	else if (number != SIGCHLD)
		noted = number;
	/* A full pipe is already readable. */
	ssize_t written G_GNUC_UNUSED = write(wake[1], "", 1);
	errno = saved;
}

static void handle(int number, unsigned flags)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = (int)flags };
	sigaction(number, &action, NULL);
}

int interrupt_wake_fd(void)
{
	if (wake[0] < 0 && g_unix_open_pipe(wake, FD_CLOEXEC, NULL)) {
		g_unix_set_fd_nonblocking(wake[0], TRUE, NULL);
		g_unix_set_fd_nonblocking(wake[1], TRUE, NULL);
		handle(SIGCHLD, SA_RESTART | SA_NOCLDSTOP);
		handle(SIGCONT, SA_RESTART);
	}
	return wake[0];
}

void interrupt_wake_clear(void)
{
	char bytes[64];
	while (read(wake[0], bytes, sizeof bytes) == sizeof bytes)
		continue;
}

void interrupt_defer(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	interrupt_wake_fd();
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
		struct sigaction before;
		/* What nohup ignores stays ignored. */
		sigaction(signals[i], NULL, &before);
		if (signals[i] != SIGHUP || before.sa_handler != SIG_IGN)
			handle(signals[i], SA_RESETHAND);
	}
}

void interrupt_request(void)
{
	requested = 1;
	on_signal(SIGCHLD);
}

bool interrupt_check(GError **error)
{
	return !(noted || requested) || error_fail(error, ERROR_INTERRUPTED, "interrupted");
}

void interrupt_deliver(void)
{
	if (noted)
		raise(noted);
}

Vigil vigil_begin(void)
{
	struct timespec awake, total;
	clock_gettime(CLOCK_MONOTONIC, &awake);
	clock_gettime(CLOCK_BOOTTIME, &total);
	return (Vigil){ resumes, (double)(total.tv_sec - awake.tv_sec) +
					 (double)(total.tv_nsec - awake.tv_nsec) / 1e9 };
}

bool vigil_is_broken(const Vigil *vigil)
{
	Vigil now = vigil_begin();
	return now.resumes != vigil->resumes || now.asleep > vigil->asleep + SHORTEST_SLEEP_SECONDS;
}

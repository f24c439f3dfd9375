/*
 * For LD_PRELOAD: spoils the Nth step of git crucible and the git that it starts. A step is a call
 * that changes a file or starts a child. It cannot see writes that stdio makes.
 *
 * FAULT_COUNT  a file that grows by a byte with each step; each process holds a shared lock on it
 * FAULT_AT     N
 * FAULT        "fail": that step finds the disk full; "full": so does every later one;
 *              "kill": git crucible dies before it, and git's steps do not count
 * FAULT_CLOCK  seconds to add to the time of day
 */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static const char *fault = "", *count_path;
static long at, clock_offset;

static long number(const char *variable)
{
	const char *text = getenv(variable);
	return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void begin(void)
{
	const char *path = getenv("FAULT_COUNT"), *kind = getenv("FAULT");
	clock_offset = number("FAULT_CLOCK");
	if (!path || !kind)
		return;
	flock(REAL(open)(path, O_RDONLY), LOCK_SH);
	const char *name = program_invocation_short_name;
	if (!strcmp(name, "git-crucible") || !strcmp(name, "exe") ||
	    (strcmp(kind, "kill") != 0 && !strncmp(name, "git", 3)))
		count_path = path;
	fault = kind;
	at = number("FAULT_AT");
}

/* Takes a step, and says whether it is to fail. */
static bool spoiled(void)
{
	if (!count_path)
		return false;
	int fd = REAL(open)(count_path, O_WRONLY | O_APPEND | O_CLOEXEC);
	long step = REAL(write)(fd, ".", 1) == 1 ? lseek(fd, 0, SEEK_CUR) : 0;
	close(fd);
	if (step == at && !strcmp(fault, "kill"))
		raise(SIGKILL);
	if (step != at && (step < at || strcmp(fault, "full") != 0))
		return false;
	errno = ENOSPC;
	return true;
}

/* Such a step needs no space, so it is only a place to die. */
static void pass(void)
{
	if (!strcmp(fault, "kill"))
		spoiled();
}

ssize_t write(int fd, const void *bytes, size_t length)
{
	struct stat status;
	bool to_disk = fd > STDERR_FILENO && !fstat(fd, &status) && S_ISREG(status.st_mode);
	if (!to_disk)
		pass();
	return to_disk && spoiled() ? -1 : REAL(write)(fd, bytes, length);
}

int open(const char *path, int flags, ...)
{
	va_list rest;
	va_start(rest, flags);
	mode_t mode = va_arg(rest, mode_t);
	va_end(rest);
	bool creates = flags & O_CREAT && access(path, F_OK);
	return creates && spoiled() ? -1 : REAL(open)(path, flags, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

int fsync(int fd)
{
	return spoiled() ? -1 : REAL(fsync)(fd);
}

int mkdir(const char *path, mode_t mode)
{
	return access(path, F_OK) && spoiled() ? -1 : REAL(mkdir)(path, mode);
}

int rename(const char *from, const char *to)
{
	return spoiled() ? -1 : REAL(rename)(from, to);
}

int link(const char *from, const char *to)
{
	return spoiled() ? -1 : REAL(link)(from, to);
}

int unlink(const char *path)
{
	pass();
	return REAL(unlink)(path);
}

int remove(const char *path)
{
	pass();
	return REAL(remove)(path);
}

int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
		 const posix_spawnattr_t *attributes, char *const argv[], char *const env[])
{
	pass();
	int failure = REAL(posix_spawnp)(pid, file, actions, attributes, argv, env);
	pass();
	return failure;
}

/* Not through dlsym(), which may allocate, and a sanitizer's allocator reads the clock. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
	int failure = (int)syscall(SYS_clock_gettime, clock, now);
	if (clock == CLOCK_REALTIME)
		now->tv_sec += clock_offset;
	return failure;
}

int gettimeofday(struct timeval *now, void *zone __attribute__((unused)))
{
	struct timespec exact;
	clock_gettime(CLOCK_REALTIME, &exact);
	TIMESPEC_TO_TIMEVAL(now, &exact);
	return 0;
}

time_t time(time_t *into)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return into ? *into = now.tv_sec : now.tv_sec;
}

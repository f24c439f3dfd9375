#include "base/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"

struct Lock {
	int fd;
};

void files_walk(const char *path, FileVisitor visit, void *data)
{
	struct stat status;
	if (lstat(path, &status))
		return;
	visit(path, &status, data);
	g_autoptr(GDir) dir = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *child = g_build_filename(path, name, NULL);
		files_walk(child, visit, data);
	}
}

static void collect_for_removal(const char *path, const struct stat *status, void *paths)
{
	if (S_ISDIR(status->st_mode))
		chmod(path, 0700);
	g_ptr_array_add(paths, g_strdup(path));
}

bool files_remove(const char *path, GError **error)
{
	g_autoptr(GPtrArray) paths = ptr_array_owning(g_free);
	files_walk(path, collect_for_removal, paths);
	for (guint i = paths->len; i--;)
		if (remove(paths->pdata[i]) && errno != ENOENT)
			return error_fail_errno(error, "remove", (char *)paths->pdata[i]);
	return true;
}

static void add_usage(const char *path G_GNUC_UNUSED, const struct stat *status, void *total)
{
	*(double *)total += 512.0 * (double)status->st_blocks;
}

double files_disk_usage(const char *path)
{
	double total = 0;
	files_walk(path, add_usage, &total);
	return total;
}

bool files_make_directory(const char *path, int mode, GError **error)
{
	return !g_mkdir_with_parents(path, mode) || error_fail_errno(error, "create", path);
}

bool files_write_bytes(const char *path, const char *bytes, size_t length, GError **error)
{
	/* Overwriting would make ext4 flush the file to disk first. */
	unlink(path);
	return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0666,
					error);
}

bool files_write(const char *path, const char *text, GError **error)
{
	return files_write_bytes(path, text, strlen(text), error);
}

/* Like the umask itself, this belongs to the process. */
static struct {
	GMutex lock;
	bool is_shared;
	mode_t own, shared;
} masks;

void files_share(mode_t kept, mode_t set)
{
	if (!masks.is_shared)
		masks.own = umask(0);
	masks.is_shared = true;
	umask(masks.shared = (masks.own & kept) | set);
}

void files_begin_private(void)
{
	if (!masks.is_shared)
		return;
	g_mutex_lock(&masks.lock);
	umask(masks.own);
}

void files_end_private(void)
{
	if (!masks.is_shared)
		return;
	umask(masks.shared);
	g_mutex_unlock(&masks.lock);
}

bool files_redirect(const char *path, const char *text, bool append, GError **error)
{
	files_begin_private();
	FILE *file = fopen(path, append ? "ae" : "we");
	files_end_private();
	bool written = file && fputs(text, file) >= 0;
	return (file && !fclose(file) && written) || error_fail_errno(error, "write to", path);
}

char *files_read(const char *path)
{
	char *text = NULL;
	return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

GPtrArray *files_list(const char *path)
{
	GPtrArray *names = ptr_array_owning(g_free);
	g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
	for (const char *name; dir && (name = g_dir_read_name(dir));)
		g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, text_compare);
	return names;
}

Lock *lock_take(const char *path, LockFlags flags, GError **error)
{
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0) {
		(void)error_fail_errno(error, "open", path);
		return NULL;
	}
	int how = (flags & LOCK_SHARED ? LOCK_SH : LOCK_EX) | (flags & LOCK_WAIT ? 0 : LOCK_NB);
	if (flock(fd, how)) {
		if (errno != EWOULDBLOCK && (errno != EINTR || interrupt_check(error)))
			(void)error_fail_errno(error, "lock", path);
		close(fd);
		return NULL;
	}
	Lock *lock = g_new(Lock, 1);
	lock->fd = fd;
	return lock;
}

void lock_release(Lock *lock)
{
	if (lock)
		close(lock->fd);
	g_free(lock);
}

bool lock_is_held(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	bool held = flock(fd, LOCK_SH | LOCK_NB) != 0;
	close(fd);
	return held;
}

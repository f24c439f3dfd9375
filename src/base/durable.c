#include "base/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/containers.h"

typedef struct {
	char *path, *partial; /* the latter is NULL once it is renamed */
	int fd;
} File;

struct Durable {
	const char *prefix;
	GArray *files;
	GHashTable *folders; /* that have new entries */
};

static void file_clear(void *data)
{
	File *file = data;
	close(file->fd);
	if (file->partial)
		unlink(file->partial);
	g_free(file->partial);
	g_free(file->path);
}

Durable *durable_new(const char *prefix)
{
	Durable *durable = g_new(Durable, 1);
	*durable = (Durable){ prefix, array_new(File), string_table_owning(NULL) };
	g_array_set_clear_func(durable->files, file_clear);
	return durable;
}

void durable_free(Durable *durable)
{
	g_array_unref(durable->files);
	g_hash_table_unref(durable->folders);
	g_free(durable);
}

bool durable_add(Durable *durable, const char *path, const void *bytes, size_t length,
		 GError **error)
{
	char *folder = g_path_get_dirname(path);
	g_hash_table_add(durable->folders, folder);
	if (!mkdir(folder, 0777))
		g_hash_table_add(durable->folders, g_path_get_dirname(folder));
	else if (errno != EEXIST)
		return error_fail_errno(error, "create", folder);
	g_autofree char *partial = g_strconcat(folder, "/", durable->prefix, "XXXXXX", NULL);
	int fd = g_mkstemp_full(partial, O_WRONLY | O_CLOEXEC, 0444);
	if (fd < 0)
		return error_fail_errno(error, "write to", folder);
	File file = { g_strdup(path), g_steal_pointer(&partial), fd };
	g_array_append_val(durable->files, file);
	for (ssize_t done = 0, written; (size_t)done < length; done += written)
		if ((written = write(fd, (const char *)bytes + done, length - (size_t)done)) < 0)
			return error_fail_errno(error, "write", path);
	return true;
}

static bool flush_folder(const char *folder, GError **error)
{
	int fd = open(folder, O_RDONLY | O_CLOEXEC);
	/* Some file systems cannot flush a folder. */
	bool flushed = (fd >= 0 && (!fsync(fd) || errno == EINVAL)) ||
		       error_fail_errno(error, "flush", folder);
	if (fd >= 0)
		close(fd);
	return flushed;
}

bool durable_finish(Durable *durable, GError **error)
{
	array_each (File, file, durable->files)
		if (fsync(file->fd))
			return error_fail_errno(error, "flush", file->path);
	array_each (File, file, durable->files) {
		if (rename(file->partial, file->path))
			return error_fail_errno(error, "write", file->path);
		g_clear_pointer(&file->partial, g_free);
	}
	g_autoptr(GList) folders = g_hash_table_get_keys(durable->folders);
	for (const GList *folder = folders; folder; folder = folder->next)
		if (!flush_folder(folder->data, error))
			return false;
	return true;
}

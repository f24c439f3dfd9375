#include "jobs/games.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "base/containers.h"
#include "base/files.h"
#include "base/text.h"
#include "notes/measurement.h"

/* A file's first line, in PGN's form for what readers ignore. */
#define HEADER "% series "

int games_open(const Repo *repo, const char *series)
{
	g_autofree char *folder = repo_state_folder(repo, GAMES_FOLDER, NULL);
	g_autofree char *path =
		g_strdup_printf("%s/%018" G_GINT64_FORMAT "-XXXXXX.pgn",
				folder ? folder : repo->state_dir, g_get_real_time());
	int fd = g_mkstemp_full(path, O_WRONLY | O_APPEND | O_CLOEXEC, 0666);
	dprintf(fd, "%s%s\n", HEADER, series);
	return fd;
}

static bool export_file(const char *path, const char *const *names, LineSink sink, void *data,
			size_t *count, GError **error)
{
	FILE *file = fopen(path, "re");
	if (!file)
		return errno == ENOENT || error_fail_errno(error, "read", path);
	char *line = NULL;
	size_t room = 0;
	bool wanted = getline(&line, &room, file) > 0 && g_str_has_prefix(line, HEADER) &&
		      series_selected(names, g_strchomp(line) + strlen(HEADER));
	while (wanted && getline(&line, &room, file) > 0 && g_str_has_suffix(line, "\n")) {
		g_autofree char *printable = text_printable(line, true);
		*count += g_str_has_prefix(line, "[Event ");
		sink(data, printable);
	}
	free(line);
	fclose(file);
	return true;
}

bool games_export(const Repo *repo, const char *const *names, LineSink sink, void *data,
		  size_t *count, GError **error)
{
	g_autofree char *folder = g_build_filename(repo->state_dir, GAMES_FOLDER, NULL);
	g_autoptr(GPtrArray) files = files_list(folder);
	ptr_array_each (const char, name, files) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		if (!export_file(path, names, sink, data, count, error))
			return false;
	}
	return true;
}

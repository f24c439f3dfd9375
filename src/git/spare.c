#include "git/spare.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"

#define FOLDER "spare"
#define MOST_KEPT 200 /* some fifty writes; each write looks at them all */

typedef struct {
	char *path;
	struct timespec written;
} Spare;

static void spare_clear(void *spare)
{
	g_free(((Spare *)spare)->path);
}

static int newest_first(const void *a, const void *b)
{
	const struct timespec *x = &((const Spare *)a)->written, *y = &((const Spare *)b)->written;
	gint64 later = x->tv_sec != y->tv_sec ? x->tv_sec - y->tv_sec : x->tv_nsec - y->tv_nsec;
	return (later < 0) - (later > 0);
}

/* `ids` have lost their first names, a line each. Those that git has packed need no spare. */
static bool restore(const Repo *repo, const char *folder, const char *ids)
{
	g_auto(GStrv) env = git_local_environment();
	g_autoptr(GString) answers = g_string_new("");
	git_run(&(Process){ GIT_ARGS("cat-file", "--buffer", "--batch-check=%(objectname) packed"),
			    env, .input = ids, .out = sink_string(answers) },
		NULL);
	g_autoptr(GPtrArray) lines = git_split_lines(g_strchomp(answers->str));
	bool restored = false;
	ptr_array_each (char, state, lines) {
		const char *id = strsep(&state, " ");
		g_autofree char *spare = g_build_filename(folder, id, NULL);
		g_autofree char *path = loose_path(id, repo->objects_dir);
		g_autofree char *parent = g_path_get_dirname(path);
		if (g_strcmp0(state, "missing") != 0)
			unlink(spare);
		else
			restored |= files_make_directory(parent, 0777, NULL) && !link(spare, path);
	}
	return restored;
}

bool spares_restore(const Repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->state_dir, FOLDER, NULL);
	g_autoptr(GPtrArray) ids = files_list(folder);
	g_autoptr(GString) lost = g_string_new("");
	g_autoptr(GArray) spares = array_new(Spare);
	g_array_set_clear_func(spares, spare_clear);
	ptr_array_each (const char, id, ids) {
		g_autofree char *path = g_build_filename(folder, id, NULL);
		struct stat status;
		if (!id_is_valid(id) || stat(path, &status))
			continue;
		if (status.st_nlink == 1)
			g_string_append_printf(lost, "%s\n", id);
		else
			g_array_append_val(spares,
					   ((Spare){ g_steal_pointer(&path), status.st_mtim }));
	}
	g_array_sort(spares, newest_first);
	for (guint i = MOST_KEPT; i < spares->len; i++)
		unlink(array_data(Spare, spares)[i].path);
	return lost->len && restore(repo, folder, lost->str);
}

void spares_keep(const Repo *repo, const Loose *all, size_t count)
{
	g_autofree char *folder = repo_state_folder(repo, FOLDER, NULL);
	for (const Loose *loose = all; folder && loose < all + count; loose++) {
		g_autofree char *path = loose_path(loose->id.hex, repo->objects_dir);
		g_autofree char *spare = g_build_filename(folder, loose->id.hex, NULL);
		if (link(path, spare) && errno != EEXIST)
			return;
	}
}

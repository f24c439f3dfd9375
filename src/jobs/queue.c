#include "jobs/queue.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"

#define FOLDER "queue"
#define SUFFIX ".json"

/* A path is bytes, and a JSON string is not. */
static void put_path(cJSON *request, const char *key, const char *path)
{
	g_autofree char *uri = path ? g_filename_to_uri(path, NULL, NULL) : NULL;
	json_put_string(request, key, uri);
}

char *task_path(const Task *task, const char *key)
{
	return g_filename_from_uri(json_get_string(task->request, key, ""), NULL, NULL);
}

cJSON *queue_request(const Repo *repo, const char *kind)
{
	cJSON *request = cJSON_CreateObject();
	json_put_string(request, "kind", kind);
	put_path(request, "git_dir", repo->git_dir);
	put_path(request, "work_tree", repo->work_tree);
	return request;
}

bool queue_add(const Repo *repo, const cJSON *request, GError **error)
{
	g_autofree char *folder = repo_state_folder(repo, FOLDER, error);
	if (!folder)
		return false;
	g_autofree char *tag = text_random_id("-", 8);
	g_autofree char *path = g_strdup_printf("%s/%018" G_GINT64_FORMAT "%s" SUFFIX, folder,
						g_get_real_time(), tag);
	g_autofree char *text = json_print(request);
	/* It appears whole, by a rename, and the commit does not wait for the disk. */
	return g_file_set_contents(path, text, -1, error);
}

static GPtrArray *list_paths(const Repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->state_dir, FOLDER, NULL);
	g_autoptr(GPtrArray) names = files_list(folder);
	GPtrArray *paths = ptr_array_owning(g_free);
	ptr_array_each (const char, name, names)
		if (g_str_has_suffix(name, SUFFIX))
			g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
	return paths;
}

Task *queue_claim(const Repo *repo)
{
	g_autoptr(GPtrArray) paths = list_paths(repo);
	ptr_array_each (const char, path, paths) {
		Lock *lock = lock_take(path, LOCK_EXCLUSIVE, NULL);
		if (!lock)
			continue;
		/* If another worker has just finished it, locking has made an empty file. */
		g_autofree char *text = files_read(path);
		Task *task = g_new(Task, 1);
		*task = (Task){ json_parse(text, strlen(text)), g_strdup(path), lock };
		return task;
	}
	return NULL;
}

size_t queue_length(const Repo *repo)
{
	g_autoptr(GPtrArray) paths = list_paths(repo);
	return paths->len;
}

bool task_finish(const Task *task, GError **error)
{
	return files_remove(task->path, error);
}

void task_free(Task *task)
{
	if (!task)
		return;
	cJSON_Delete(task->request);
	lock_release(task->lock);
	g_free(task->path);
	g_free(task);
}

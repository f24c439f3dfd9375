/*
 * Work that waits to be done in this repository: one JSON file for each task, local and
 * disposable. A task's file stays until it is finished and is locked while it is worked on, so
 * any number of workers can share the queue, and what a dead one held is taken up again.
 */
#ifndef CRUCIBLE_JOBS_QUEUE_H
#define CRUCIBLE_JOBS_QUEUE_H

#include "base/json.h"
#include "git/repo.h"

typedef struct {
	cJSON *request; /* NULL if it is damaged */
	char *path;
	Lock *lock;
} Task;

/* A request of that kind, with the members "git_dir" and "work_tree" of this worktree. */
cJSON *queue_request(const Repo *repo, const char *kind);

bool queue_add(const Repo *repo, const cJSON *request, GError **error);

/* The oldest task that nobody is working on, or NULL. */
Task *queue_claim(const Repo *repo);

/* Waiting and being worked on. */
size_t queue_length(const Repo *repo);

/* The path in one of those two members, or NULL. The caller frees it. */
char *task_path(const Task *task, const char *key);

/* Takes the task out of the queue. */
bool task_finish(const Task *task, GError **error);

/* Unless it is finished, it waits again. */
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

#endif

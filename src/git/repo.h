/* The user's repository, as the `git` program sees it. Ids are full, lower-case hexadecimal. */
#ifndef CRUCIBLE_GIT_REPO_H
#define CRUCIBLE_GIT_REPO_H

#include "base/files.h"
#include "git/run.h"

/* For printf, to show an id abbreviated. */
#define SHORT_ID "%.10s"

typedef struct {
	char *common_dir;
	char *git_dir; /* of this worktree */
	char *objects_dir;
	char *work_tree; /* NULL in a bare repository */
	char *state_dir; /* ours, local and disposable; may not exist yet */
	char *head;      /* its commit when the repository was opened, or NULL */
	bool shallow, sha256;
	char **local_variables; /* the environment variables that tie git to a repository */
	GHashTable *config;     /* private: read at first use */
	/* If set, is told of a fetch that the user did not ask for, before it begins. */
	void (*announce)(void *data, const char *text);
	void *announce_data;
} Repo;

/* Finds the repository from the current directory. */
Repo *repo_open(GError **error);
void repo_free(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

/* A value from the user's own git config. `key` is in lower case. */
const char *repo_config(Repo *repo, const char *key, const char *fallback);

/* Whether that value is one that git takes for true. */
bool repo_config_is_true(Repo *repo, const char *key);

/* Such a value as a size. `key` is spelled as for people. */
bool repo_config_size(Repo *repo, const char *key, const char *fallback, double *bytes,
		      GError **error);

/* The settings whose keys begin with one of `prefixes`, as sorted lines. The caller frees them. */
char *repo_config_lines(Repo *repo, const char *const *prefixes);

/* "Name <email>" as configured, or NULL. Never guessed from the login or the host. */
char *repo_identity(Repo *repo);

/* The commit that any revision spelling names. */
char *repo_resolve(const Repo *repo, const char *revision, GError **error);

/* Whether tracked files other than our config differ from HEAD. Does not refresh the index. */
bool repo_is_dirty(const Repo *repo);

/*
 * The path of today's version of a file at the top of the tree, or NULL if there is none. In a bare
 * repository that is a copy of HEAD's.
 */
char *repo_top_file(const Repo *repo, const char *name);

/* The path of a folder under `state_dir`, which is created. */
char *repo_state_folder(const Repo *repo, const char *name, GError **error);

/* Takes the lock of that name under `state_dir`, as lock_take() does. */
Lock *repo_lock(const Repo *repo, const char *name, LockFlags flags, GError **error);

#endif

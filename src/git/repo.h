/* The user's repository, as the `git` program sees it. Ids are full, lower-case hexadecimal. */
#ifndef CRUCIBLE_GIT_REPO_H
#define CRUCIBLE_GIT_REPO_H

#include "base/process.h"

/* For printf, to show an id abbreviated. */
#define SHORT_ID "%.10s"

typedef struct {
	char *common_dir;
	char *objects_dir;
	char *work_tree; /* NULL in a bare repository */
	char *state_dir; /* ours, local and disposable; may not exist yet */
	bool shallow;
	char **local_variables; /* the environment variables that tie git to a repository */
	GHashTable *config;     /* private: read at first use */
} Repo;

/* Finds the repository from the current directory. */
Repo *repo_open(GError **error);
void repo_free(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

/* A value from the user's own git config. `key` is in lower case. */
const char *repo_config(Repo *repo, const char *key, const char *fallback);

/* The settings whose keys begin with one of `prefixes`, as sorted lines. The caller frees them. */
char *repo_config_lines(Repo *repo, const char *const *prefixes);

/* "Name <email>" as configured, or NULL. Never guessed from the login or the host. */
char *repo_identity(Repo *repo);

/* The commit that any revision spelling names. */
char *repo_resolve(const Repo *repo, const char *revision, GError **error);

/* Whether tracked files other than our config differ from HEAD. Does not refresh the index. */
bool repo_is_dirty(const Repo *repo);

/* The path of a folder under `state_dir`, which is created. */
char *repo_state_folder(const Repo *repo, const char *name, GError **error);

/* The arguments of a git command, without "git". */
#define GIT_ARGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/*
 * Runs git with `process->argv` as its arguments. Unless a sink stopped it, any status but 0 is
 * an error that quotes what git said. Output goes to `process->out`, or nowhere.
 */
bool git_run(const Process *process, GError **error);

/* The same, returning the output less its trailing space. `input` may be NULL. */
char *git_output(const char *const *args, const char *input, GError **error);

#endif

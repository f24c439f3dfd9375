/*
 * Private work directories under $XDG_CACHE_HOME, in paths of equal length. Each is a checkout
 * with its own HEAD and index that borrows the repository's objects and refs, so `git describe`
 * works in a build, yet the repository does not list it and is never written to for it.
 */
#ifndef CRUCIBLE_MEASURE_WORKDIR_H
#define CRUCIBLE_MEASURE_WORKDIR_H

#include "base/files.h"
#include "measure/site.h"

typedef struct {
	char *path;
	bool built; /* it holds the build that was asked for */
	Lock *lock;
} Workdir;

/* A path under our part of $XDG_CACHE_HOME. The caller frees it. */
char *cache_path(const char *name);

/*
 * Claims a directory for this process alone. One that was left holding the build `key` for `owner`
 * comes first. Otherwise those of the first `spare` that hold other builds of `owner` are spared.
 * `owner` may be NULL.
 */
Workdir *workdir_claim(const Repo *repo, const char *owner, const char *key, int spare,
		       GError **error);

void workdir_free(Workdir *workdir);

/*
 * Makes the directory hold `commit` and nothing else, or with `keep_outputs` also the untracked
 * files that were there. Submodules that cannot be had are an ERROR_BUILD.
 */
bool workdir_checkout(Workdir *workdir, Repo *repo, const char *commit, bool keep_outputs,
		      GError **error);

/* Labels what the directory holds, for a later workdir_claim(). A NULL `owner` takes that back. */
void workdir_label(const Workdir *workdir, const char *owner, const char *key);

/* A directory that some command has left in the cache. Its strings are interned. */
typedef struct {
	const char *path;
	const char *stamp; /* a file that was written when it was last checked out */
	bool own;          /* it is of this repository */
	bool orphaned;     /* its repository is gone */
} StoredWorkdir;

/* Those of all repositories. */
GArray *workdirs_list(const Repo *repo);

/* False if it is in use. */
bool workdir_remove(const char *path);

/* A digest of the files that the build added, or NULL if there are none or too many to read. */
char *workdir_digest_outputs(const Workdir *workdir, const Site *site);

#endif

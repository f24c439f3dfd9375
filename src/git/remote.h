/* Talking to a remote, through the user's own git, so that every transport and credential works. */
#ifndef CRUCIBLE_GIT_REMOTE_H
#define CRUCIBLE_GIT_REMOTE_H

#include "git/repo.h"

typedef struct {
	const char *name;   /* of a configured remote, or an address */
	const char *label;  /* the same without a password, for messages */
	const char *folder; /* the same as a part of a ref's name */
	bool configured;
	double timeout; /* seconds for each exchange, which then has no terminal; 0: none */
} Remote;

/* `crucible.remote`, or else "origin". */
const char *remote_default_name(Repo *repo);

/* `name` may be NULL, for that one. Its strings are interned. */
bool remote_find(Repo *repo, const char *name, Remote *remote, GError **error);

/* The value of `remote.NAME.KEY`, or NULL. */
const char *remote_config(Repo *repo, const char *name, const char *key);

/* The refspecs that a plain `git fetch` uses. The array owns them. */
GPtrArray *remote_refspecs(const Remote *remote);

/* Remote: where a push goes, if that is not just where fetches come from. */
GArray *remote_push_targets(Repo *repo, const Remote *remote);

/*
 * Fetches the refspecs or ids that are the lines of `wanted`, and changes no other ref, whatever
 * the user's config says. `options` are further ones of `git fetch`.
 */
bool remote_fetch(const Remote *remote, const char *const *options, const char *wanted,
		  GError **error);

/* Makes the refs under `folder` its branches, and brings their tags, as a plain fetch would. */
bool remote_fetch_branches(const Remote *remote, const char *folder, GError **error);

/* The lines of `git ls-remote` for these patterns. The array owns them. */
GPtrArray *remote_list(const Remote *remote, const char *const *patterns, GError **error);

/* Fetches what this clone lacks of the objects that `tip` has beyond `base`, which may be "". */
bool remote_fetch_missing(const Remote *remote, const char *tip, const char *base, GError **error);

typedef enum {
	PUSH_NEEDLESS,
	PUSH_DONE,
	PUSH_REJECTED, /* the remote answered, and turned down a ref */
	PUSH_FAILED,
} PushResult;

/* Pushes without force, and without running hooks here. The last two results set the error. */
PushResult remote_push(const Remote *remote, const char *const *refspecs, GError **error);

#endif

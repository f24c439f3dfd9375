/*
 * Putting the scripts of hooks/ in place, and taking them away. A script does nothing in a
 * repository whose own config does not turn it on, so that their folder may be a shared one.
 */
#ifndef CRUCIBLE_JOBS_HOOKS_H
#define CRUCIBLE_JOBS_HOOKS_H

#include "git/remote.h"

#define HOOKS_MEASURE_KEY "crucible.hookmeasure"
#define HOOKS_SHARE_KEY "crucible.hookshare"

/* For printf, with the hook's name: what to add to a script of someone else's. */
#define HOOKS_LINE "git crucible hook %s \"$@\" || true"

typedef enum { HOOK_POST_COMMIT, HOOK_POST_REWRITE, HOOK_PRE_PUSH, HOOKS } Hook;

/* In the order of the enum, NULL-terminated. */
extern const char *const hook_names[];

/* The key that turns the hook on. */
const char *hook_key(Hook hook);

typedef enum {
	SCRIPT_ABSENT,
	SCRIPT_OURS,
	SCRIPT_STALE,   /* ours, but of another version, edited, or not executable */
	SCRIPT_CALLS,   /* someone else's, and it calls us */
	SCRIPT_FOREIGN, /* someone else's, which can be moved aside */
	SCRIPT_TRACKED, /* someone else's, which must not be touched */
} ScriptState;

/* The folder where git looks for this worktree's hooks. The caller frees it. */
char *hooks_folder(GError **error);

ScriptState hook_inspect(const char *folder, Hook hook);

/*
 * Writes the script, unless the one that is there calls us or is tracked. Any other is moved to
 * a folder beside, where ours runs it. Sets `*found` to what was there.
 */
bool hook_install(const char *folder, Hook hook, ScriptState *found, GError **error);

/* The text of the hook that was moved so, or "". The caller frees it. */
char *hook_read_kept(const char *folder, Hook hook);

/* Removes the script if it is ours and not tracked, and puts back the one that was there. */
bool hook_uninstall(const char *folder, Hook hook, bool *removed, GError **error);

/* Turns hooks on in the repository's config. `share` is the remote to share with, or NULL. */
bool hooks_turn_on(bool measure, const Remote *share, GError **error);

bool hooks_turn_off(GError **error);

/* Whether a plain `git fetch` from the remote brings its notes. */
bool hooks_fetch_brings_notes(const Remote *remote);

#endif

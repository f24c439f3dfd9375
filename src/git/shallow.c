#include "git/shallow.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "git/history.h"
#include "git/remote.h"

#define FIRST_STEP 64
#define LONGEST_STEP (1 << 24)
#define SHORTEST_ABBREVIATION 4

/* The commits that are cut off from their parents, one to a line. */
static char *read_cuts(const Repo *repo)
{
	g_autofree char *path = g_build_filename(repo->common_dir, "shallow", NULL);
	return files_read(path);
}

bool shallow_cuts(const Repo *repo, const char *commit)
{
	g_autofree char *cuts = repo->shallow ? read_cuts(repo) : NULL;
	return cuts && strstr(cuts, commit);
}

/* Where the history came from, which need not be where the notes go. */
static bool find_source(Repo *repo, Remote *remote, GError **error)
{
	g_autoptr(GPtrArray) names = git_lines(GIT_ARGS("remote"), NULL, error);
	bool other = names && names->len && !remote_config(repo, "origin", "url");
	return names && remote_find(repo, other ? names->pdata[0] : "origin", remote, error);
}

/* Once the clone is whole, an unknown tag is no longer looked for, so those of its commits come
 * now. */
static void follow_tags(const Remote *remote)
{
	g_autoptr(GPtrArray) lines = remote_list(remote, GIT_ARGS("refs/tags/*"), NULL);
	if (!lines)
		return;
	g_autoptr(GPtrArray) targets = g_ptr_array_new();
	ptr_array_each (char, line, lines)
		g_ptr_array_add(targets, g_strdelimit(line, "\t", '\0'));
	g_autoptr(GPtrArray) present = history_present(targets, NULL);
	g_autoptr(GHashTable) here = string_table_new(NULL);
	for (guint i = 0; present && i < present->len; i++)
		g_hash_table_add(here, present->pdata[i]);
	g_autoptr(GString) refspecs = g_string_new("");
	ptr_array_each (char, target, targets) {
		const char *ref = g_strdelimit(target + strlen(target) + 1, "^", '\0');
		if (g_hash_table_contains(here, target))
			g_string_append_printf(refspecs, "%s:%s\n", ref, ref);
	}
	if (refspecs->len)
		remote_fetch(remote, GIT_ARGS("--no-prune"), refspecs->str, NULL);
}

static bool deepen(Repo *repo, int commits, const char *purpose, GError **error)
{
	Remote remote;
	if (!find_source(repo, &remote, error))
		return false;
	g_autofree char *notice =
		g_strdup_printf("this clone is shallow; fetching %d more commits from %s to %s",
				commits, remote.label, purpose);
	if (repo->announce)
		repo->announce(repo->announce_data, notice);
	g_autofree char *option = g_strdup_printf("--deepen=%d", commits);
	g_autofree char *before = read_cuts(repo);
	/* A branch brings all that is new on it too, but protocol version 0 takes no bare ids. */
	if (!remote_fetch(&remote, GIT_ARGS(option, "--no-prune"), before, NULL) &&
	    !(interrupt_check(error) &&
	      remote_fetch(&remote, GIT_ARGS(option, "--no-prune"), "HEAD", error)))
		return false;
	g_autofree char *after = read_cuts(repo);
	repo->shallow = *after;
	if (!repo->shallow &&
	    g_strcmp0(remote_config(repo, remote.name, "tagopt"), "--no-tags") != 0)
		follow_tags(&remote);
	return strcmp(before, after) != 0 ||
	       error_fail(error, ERROR_SYSTEM, "%s has no more of it", remote.label);
}

bool shallow_deepen(Repo *repo, int commits, const char *purpose, GError **error)
{
	g_autoptr(GError) failure = NULL;
	if (!repo->shallow || deepen(repo, MAX(commits, FIRST_STEP), purpose, &failure))
		return true;
	return error_fail(error, failure->code,
			  "this clone's history is cut, and cannot be deepened: %s\n'git fetch "
			  "--unshallow' must get the rest",
			  failure->message);
}

static bool deepen_to(Repo *repo, const char *revision, const char *name, GError **error)
{
	g_autofree char *purpose = g_strdup_printf("reach '%s'", name);
	for (int step = FIRST_STEP; repo->shallow; step = MIN(2 * step, LONGEST_STEP)) {
		g_autofree char *id = repo_resolve(repo, revision, NULL);
		if (id)
			break;
		if (!shallow_deepen(repo, step, purpose, error))
			return false;
	}
	return true;
}

/* Fetched before its commit is here, a tag would bring all history back to the first commit. */
static bool reach_tag(Repo *repo, const char *name, GError **error)
{
	Remote remote;
	g_autofree char *ref =
		g_strconcat(g_str_has_prefix(name, "refs/") ? "" : "refs/tags/", name, NULL);
	g_autofree char *peeled = g_strconcat(ref, "^{}", NULL);
	g_autoptr(GPtrArray) lines = find_source(repo, &remote, NULL)
					     ? remote_list(&remote, GIT_ARGS(ref, peeled), NULL)
					     : NULL;
	if (!lines || !lines->len || !g_str_has_prefix(ref, "refs/tags/") || strchr(ref, '*'))
		return true;
	char *commit = g_strdelimit(lines->pdata[lines->len - 1], "\t", '\0');
	g_autofree char *refspec = g_strconcat(ref, ":", ref, NULL);
	return deepen_to(repo, commit, name, error) &&
	       remote_fetch(&remote, GIT_ARGS("--no-prune"), refspec, error);
}

bool shallow_reach(Repo *repo, const char *revision, GError **error)
{
	if (!repo->shallow)
		return true;
	g_autofree char *start = g_strndup(revision, strcspn(revision, "~^"));
	g_autofree char *id = repo_resolve(repo, start, NULL);
	if (!id && !reach_tag(repo, start, error))
		return false;
	if (!id)
		id = repo_resolve(repo, start, NULL);
	/* A misspelt name must not fetch the whole history. */
	bool may_help = id || text_is_hex(start, SHORTEST_ABBREVIATION) || *start == ':';
	return !may_help || deepen_to(repo, revision, revision, error);
}

bool shallow_fill(Repo *repo, const char *base, const char *tip, GError **error)
{
	for (int step = FIRST_STEP; repo->shallow; step = MIN(2 * step, LONGEST_STEP)) {
		g_autoptr(GPtrArray) roots =
			history_list(GIT_ARGS("--max-parents=0", tip, "--not", base), NULL, error);
		if (!roots)
			return false;
		bool cut = false;
		ptr_array_each (const char, root, roots)
			cut |= shallow_cuts(repo, root);
		if (!cut)
			break;
		if (!shallow_deepen(repo, step, "see the whole suspect range", error))
			return false;
	}
	return true;
}

#include "git/remote.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"

const char *remote_default_name(Repo *repo)
{
	return repo_config(repo, "crucible.remote", "origin");
}

const char *remote_config(Repo *repo, const char *name, const char *key)
{
	g_autofree char *full = g_strconcat("remote.", name, ".", key, NULL);
	return repo_config(repo, full, NULL);
}

static Remote remote_at(const char *address)
{
	g_autoptr(GRegex) secret =
		g_regex_new("(?<=://)[^/]*@|^https?://.*?\\K\\?.*", G_REGEX_RAW, 0, NULL);
	g_autofree char *label = g_regex_replace_literal(secret, address, -1, 0, "", 0, NULL);
	g_autofree char *folder = text_digest(12, GIT_ARGS(label));
	return (Remote){ text_intern_string(address), text_intern_string(label),
			 text_intern_string(folder) };
}

bool remote_find(Repo *repo, const char *name, Remote *remote, GError **error)
{
	name = text_intern_string(name ? name : remote_default_name(repo));
	if (remote_config(repo, name, "url")) {
		*remote = (Remote){ name, name, name, true };
		return true;
	}
	if (strpbrk(name, ":/") || g_file_test(name, G_FILE_TEST_EXISTS)) {
		*remote = remote_at(name);
		return true;
	}
	g_autofree char *names = git_output(GIT_ARGS("remote"), NULL, NULL);
	g_auto(GStrv) known = g_strsplit(names ? names : "", "\n", -1);
	if (!*known)
		return error_fail(error, ERROR_INPUT,
				  "there is no remote '%s'; add it with 'git remote add %s URL'",
				  name, name);
	return error_fail(error, ERROR_INPUT,
			  "there is no remote '%s'; did you mean '%s'? 'git config crucible.remote "
			  "NAME' sets the usual one",
			  name, text_nearest((const char *const *)known, name));
}

GPtrArray *remote_refspecs(const Remote *remote)
{
	g_autofree char *key = g_strconcat("remote.", remote->name, ".fetch", NULL);
	GPtrArray *refspecs = git_lines(GIT_ARGS("config", "--get-all", key), NULL, NULL);
	return refspecs ? refspecs : g_ptr_array_new();
}

static bool is_fetched_from(Repo *repo, const Remote *remote, const char *address)
{
	if (!strcmp(address, remote_config(repo, remote->name, "url")))
		return true;
	/* `insteadOf` may have rewritten it. */
	g_autofree char *own =
		git_output(GIT_ARGS("remote", "get-url", "--", remote->name), NULL, NULL);
	return !g_strcmp0(own, address);
}

GArray *remote_push_targets(Repo *repo, const Remote *remote)
{
	GArray *targets = array_new(Remote);
	g_autoptr(GPtrArray) addresses = remote->configured
						 ? git_lines(GIT_ARGS("remote", "get-url", "--push",
								      "--all", "--", remote->name),
							     NULL, NULL)
						 : NULL;
	for (guint i = 0; addresses && i < addresses->len; i++) {
		if (addresses->len == 1 && is_fetched_from(repo, remote, addresses->pdata[i]))
			break;
		Remote target = remote_at(addresses->pdata[i]);
		target.timeout = remote->timeout;
		g_array_append_val(targets, target);
	}
	return targets;
}

/* Runs `git COMMAND... OPTIONS... -- REMOTE REFS...` as `how` says. Either list may be NULL. */
static bool exchange(const Remote *remote, const char *const *command, const char *const *options,
		     const char *const *refs, Process how, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	const char *const *parts[] = { command, options, GIT_ARGS("--", remote->name), refs };
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (parts[i])
			g_strv_builder_addv(builder, (const char **)parts[i]);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	how.argv = (const char *const *)args;
	how.timeout = remote->timeout;
	how.kind = remote->timeout > 0 ? PROCESS_CONTAINED : PROCESS_PLAIN;
	how.lingers = true;
	return git_run(&how, error);
}

/* Our refs will name what arrives, so that is flushed to disk like all that we write. */
#define FETCH                                                                                      \
	"-c", "core.fsync=objects", "-c", "core.fsyncMethod=batch", "-c",                          \
		"fetch.writeCommitGraph=false", "fetch", "--quiet", "--no-tags",                   \
		"--no-prune-tags", "--no-write-fetch-head", "--no-recurse-submodules",             \
		"--refmap=", "--stdin"

bool remote_fetch_branches(const Remote *remote, const char *folder, GError **error)
{
	g_autofree char *refspec = g_strconcat("+refs/heads/*:", folder, "*", NULL);
	return exchange(remote,
			GIT_ARGS("fetch", "--quiet", "--prune", "--no-prune-tags",
				 "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules"),
			NULL, GIT_ARGS(refspec), (Process){ 0 }, error);
}

bool remote_fetch(const Remote *remote, const char *const *options, const char *wanted,
		  GError **error)
{
	return exchange(remote, GIT_ARGS(FETCH), options, NULL, (Process){ .input = wanted },
			error);
}

GPtrArray *remote_list(const Remote *remote, const char *const *patterns, GError **error)
{
	g_autoptr(GString) out = g_string_new("");
	return exchange(remote, GIT_ARGS("ls-remote"), NULL, patterns,
			(Process){ .out = sink_string(out) }, error)
		       ? git_split_lines(g_strchomp(out->str))
		       : NULL;
}

bool remote_fetch_missing(const Remote *remote, const char *tip, const char *base, GError **error)
{
	g_autoptr(GPtrArray) objects =
		git_lines(GIT_ARGS("rev-list", "--objects", "--no-object-names", "--missing=print",
				   "--max-count=1", tip, "--not", *base ? base : NULL),
			  NULL, error);
	if (!objects)
		return false;
	g_autoptr(GString) wanted = g_string_new("");
	ptr_array_each (const char, line, objects)
		if (*line == '?')
			g_string_append_printf(wanted, "%s\n", line + 1);
	/* If told of the commits that we have, the remote would take it that we have their files.
	 */
	return !wanted->len ||
	       exchange(remote, GIT_ARGS("-c", "fetch.negotiationAlgorithm=noop", FETCH),
			GIT_ARGS("--no-filter"), NULL, (Process){ .input = wanted->str }, error);
}

PushResult remote_push(const Remote *remote, const char *const *refspecs, GError **error)
{
	g_autofree char *unmirror =
		g_strconcat("remote.", remote->configured ? remote->name : remote->folder,
			    ".mirror=false", NULL);
	g_autoptr(GString) out = g_string_new("");
	g_autoptr(GError) failure = NULL;
	bool pushed = exchange(remote,
			       GIT_ARGS("-c", unmirror, "-c", "advice.pushUpdateRejected=false",
					"push", "--porcelain", "--no-verify", "--no-follow-tags",
					"--recurse-submodules=no"),
			       NULL, refspecs, (Process){ .out = sink_string(out) }, &failure);
	if (pushed)
		return strstr(out->str, "\n \t") || strstr(out->str, "\n*\t") ? PUSH_DONE
									      : PUSH_NEEDLESS;
	/* "!", the refspec and the reason, with tabs between them. */
	const char *rejection = strstr(out->str, "\n!\t");
	const char *reason = rejection ? strchr(rejection + strlen("\n!\t"), '\t') : NULL;
	if (!reason || error_is(failure, ERROR_INTERRUPTED)) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return PUSH_FAILED;
	}
	error_set(error, ERROR_SYSTEM, "%.*s\n%s", (int)strcspn(reason + 1, "\n"), reason + 1,
		  failure->message);
	return PUSH_REJECTED;
}

#include "jobs/freight.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/objects.h"
#include "jobs/parcel.h"

#define PACK_BYTES (LIMIT_PARCEL_BYTES / 2)

static bool take_within_limit(void *pack, const char *bytes, size_t length)
{
	return g_string_append_len(pack, bytes, (gssize)length)->len < PACK_BYTES;
}

static bool put_pack(cJSON *freight, const char *key, const char *const *args, const char *input,
		     GError **error)
{
	g_autoptr(GString) pack = g_string_new("");
	if (!git_run(&(Process){ args, .input = input, .out = { take_within_limit, pack } }, error))
		return false;
	if (pack->len >= PACK_BYTES)
		return error_fail(
			error, ERROR_INPUT,
			"a commit's files take %zu MiB or more, which is too much to send; unset "
			"crucible.launcher",
			PACK_BYTES / MIB);
	json_put_bytes(freight, key, pack->str, pack->len);
	return true;
}

static bool is_new(GHashTable *has, const char *item)
{
	return g_hash_table_add(has, g_strconcat("+", item, NULL));
}

/* Even `git show -s` reads the parents' files, to look for renames. */
static bool put_files(cJSON *freight, const char *commit, GHashTable *has, GError **error)
{
	g_autofree char *parents = g_strconcat(commit, "^@", NULL);
	g_autoptr(GPtrArray) objects =
		git_lines(GIT_ARGS("--no-replace-objects", "rev-list", "--objects",
				   "--no-object-names", "--no-walk", commit, parents, "--"),
			  NULL, error);
	if (!objects)
		return false;
	g_autoptr(GString) wanted = g_string_new("");
	ptr_array_each (const char, id, objects)
		if (is_new(has, id))
			g_string_append_printf(wanted, "%s\n", id);
	return put_pack(freight, "files", GIT_ARGS("pack-objects", "--quiet", "--stdout"),
			wanted->str, error);
}

/* Puts them as input for `git update-ref`, and adds their objects to `revisions`. */
static bool put_tags(cJSON *freight, const char *commit, GHashTable *has, GString *revisions,
		     GError **error)
{
	g_autoptr(GPtrArray) tags =
		git_lines(GIT_ARGS("--no-replace-objects", "for-each-ref", "--merged", commit,
				   "--format=%(refname) %(objectname)", "refs/tags"),
			  NULL, error);
	if (!tags)
		return false;
	g_autoptr(GString) updates = g_string_new("");
	ptr_array_each (const char, tag, tags) {
		if (!is_new(has, tag))
			continue;
		g_string_append_printf(updates, "update %s\n", tag);
		g_string_append_printf(revisions, "%s\n", strrchr(tag, ' ') + 1);
	}
	json_put_bytes(freight, "tags", updates->str, updates->len);
	return true;
}

static char *shallow_path(const Repo *repo)
{
	return g_build_filename(repo->common_dir, "shallow", NULL);
}

/* A treeless clone would fetch each old tree by itself. */
static const char *history_filter(Repo *repo)
{
	g_autofree char *remotes = repo_config_lines(repo, GIT_ARGS("remote."));
	return strstr(remotes, ".partialclonefilter=tree:") ? "--filter=tree:0"
							    : "--filter=blob:none";
}

/* `has` holds each commit whose history has gone as "^ID", which keeps that out of later packs. */
static bool put_history(cJSON *freight, Repo *repo, const char *commit, GHashTable *has,
			GError **error)
{
	g_autoptr(GString) revisions = g_string_new("");
	g_autoptr(GList) keys_had = g_hash_table_get_keys(has);
	for (const GList *key = keys_had; key; key = key->next)
		if (*(const char *)key->data == '^' && id_is_valid((const char *)key->data + 1))
			g_string_append_printf(revisions, "%s\n", (const char *)key->data);
	g_string_append_printf(revisions, "%s\n", commit);
	g_hash_table_add(has, g_strconcat("^", commit, NULL));
	g_autofree char *path = shallow_path(repo);
	g_autofree char *shallow = files_read(path);
	json_put_string(freight, "shallow", shallow);
	return put_tags(freight, commit, has, revisions, error) &&
	       put_pack(freight, "history",
			GIT_ARGS("pack-objects", "--quiet", "--stdout", "--revs",
				 "--delta-base-offset", history_filter(repo)),
			revisions->str, error);
}

/* By default, it grows with the number of objects, of which a worker has fewer. */
static bool put_abbreviation(cJSON *freight, const Repo *repo, GError **error)
{
	g_autofree char *none = g_strnfill(repo->sha256 ? ID_DIGITS : 40, '0');
	g_autofree char *shown = git_output(GIT_ARGS("rev-parse", "--short", none), NULL, error);
	if (shown)
		json_put_string(freight, "abbrev", text_intern("%zu", strlen(shown)));
	return shown != NULL;
}

bool freight_pack(cJSON *freight, const Session *session, const char *commit, GHashTable *has,
		  GError **error)
{
	g_autofree char *beyond =
		git_output(GIT_ARGS("--no-replace-objects", "rev-list", "--max-count=1",
				    text_intern("--skip=%d", LIMIT_FREIGHT_COMMITS), commit, "--"),
			   NULL, error);
	if (!beyond || !put_files(freight, commit, has, error) ||
	    !put_abbreviation(freight, session->repo, error))
		return false;
	if (!*beyond)
		return put_history(freight, session->repo, commit, has, error);
	if (is_new(has, "warning"))
		session_say(session, SAY_WARNING,
			    SHORT_ID " goes to workers without its history, which has more than %d "
				     "commits; if a build needs that or its tags, as 'git "
				     "describe' does, unset crucible.launcher",
			    commit, LIMIT_FREIGHT_COMMITS);
	json_put_string(freight, "shallow", text_intern("%s\n", commit));
	return true;
}

static bool store_pack(const cJSON *freight, const char *key, const Repo *repo, GError **error)
{
	g_autoptr(GBytes) pack = json_get_bytes(freight, key);
	if (!pack)
		return true;
	g_autofree char *name = text_random_id("pack-", ID_BYTES);
	g_autofree char *path = g_strdup_printf("%s/pack/%s.pack", repo->objects_dir, name);
	return files_write_bytes(path, g_bytes_get_data(pack, NULL), g_bytes_get_size(pack),
				 error) &&
	       git_run(&(Process){ GIT_ARGS("index-pack", path) }, error);
}

static bool store_tags(const cJSON *freight, GError **error)
{
	g_autoptr(GBytes) tags = json_get_bytes(freight, "tags");
	if (!tags || !g_bytes_get_size(tags))
		return true;
	g_autofree char *updates = g_strndup(g_bytes_get_data(tags, NULL), g_bytes_get_size(tags));
	return git_run(&(Process){ GIT_ARGS("update-ref", "--stdin"), .input = updates }, error);
}

bool freight_store(const cJSON *freight, const Repo *repo, GError **error)
{
	const char *shallow = json_get_string(freight, "shallow", "");
	g_autofree char *path = shallow_path(repo);
	/* Even an empty file makes a repository shallow. */
	return (!*shallow || files_redirect(path, shallow, true, error)) &&
	       store_pack(freight, "files", repo, error) &&
	       store_pack(freight, "history", repo, error) && store_tags(freight, error) &&
	       git_run(&(Process){ GIT_ARGS("config", "--", "core.abbrev",
					    json_get_string(freight, "abbrev", "auto")) },
		       error);
}

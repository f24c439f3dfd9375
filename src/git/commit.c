#include "git/commit.h"

#include <string.h>

#include "base/containers.h"
#include "git/history.h"

static void commit_free(Commit *commit)
{
	g_free(commit->id);
	g_free(commit->author);
	g_free(commit->date);
	g_free(commit->subject);
	g_strfreev(commit->tags);
	g_free(commit);
}

static char **parse_tags(const char *decoration)
{
	g_auto(GStrv) names = g_strsplit(decoration, ", ", -1);
	g_autoptr(GStrvBuilder) tags = g_strv_builder_new();
	for (char **name = names; *name; name++)
		if (g_str_has_prefix(*name, "tag: "))
			g_strv_builder_add(tags, *name + strlen("tag: "));
	return g_strv_builder_end(tags);
}

GHashTable *commits_describe(const GPtrArray *ids, GError **error)
{
	enum { ID, AUTHOR, DATE, DECORATION, SUBJECT, FIELDS };
	g_autofree char *input = history_input(ids);
	g_autoptr(GString) out = g_string_new("");
	g_auto(GStrv) env = git_unflushed_environment();
	Process git = {
		.argv = GIT_ARGS("--no-replace-objects", "rev-list", "--no-walk=unsorted",
				 "--ignore-missing", "--missing=allow-any", "--no-commit-header",
				 "--encoding=UTF-8", "--format=%H%n%an%n%as%n%D%n%s%x00",
				 "--stdin"),
		.env = env,
		.input = input,
		.out = sink_string(out),
	};
	if (ids->len && !git_run(&git, error))
		return NULL;
	GHashTable *commits = string_table_new(commit_free);
	for (const char *entry = out->str; entry < out->str + out->len;
	     entry += strlen(entry) + 2) {
		g_auto(GStrv) fields = g_strsplit(entry, "\n", FIELDS);
		if (g_strv_length(fields) < FIELDS)
			continue;
		Commit *commit = g_new(Commit, 1);
		*commit = (Commit){ g_strdup(fields[ID]), g_strdup(fields[AUTHOR]),
				    g_strdup(fields[DATE]), g_strdup(fields[SUBJECT]),
				    parse_tags(fields[DECORATION]) };
		g_hash_table_replace(commits, commit->id, commit);
	}
	return commits;
}

const Commit *commits_find(GHashTable *commits, const char *id)
{
	static char *const no_tags[] = { NULL };
	static const Commit absent = { "", "", "", "(not in this clone)", (char **)no_tags };
	const Commit *commit = g_hash_table_lookup(commits, id);
	return commit ? commit : &absent;
}

GHashTable *commits_tagged(GError **error)
{
	static const char format[] = "--format=%(if)%(*objectname)%(then)%(*objectname)"
				     "%(else)%(objectname)%(end) %(refname:strip=2)";
	g_autofree char *list =
		git_output(GIT_ARGS("for-each-ref", format, "refs/tags"), NULL, error);
	if (!list)
		return NULL;
	GHashTable *tagged = string_table_owning(g_free);
	g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
	for (char **line = lines; *line; line++) {
		size_t length = strcspn(*line, " ");
		g_hash_table_insert(tagged, g_strndup(*line, length), g_strdup(*line + length + 1));
	}
	return tagged;
}

char *commit_diffstat(const char *id, GError **error)
{
	return git_output(GIT_ARGS("--no-replace-objects", "-c", "core.quotePath=false",
				   "diff-tree", "--no-commit-id", "--root",
				   "--diff-merges=first-parent", "-M", "--stat=76",
				   "--stat-count=12", id),
			  NULL, error);
}

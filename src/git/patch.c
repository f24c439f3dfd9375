#include "git/patch.h"

#include <string.h>

#include "base/containers.h"
#include "git/history.h"

/* Each line of `input` is a commit, and may go on with what to take for its parent. */
static GHashTable *identify(const char *input)
{
	/* Diffs can be of any size, so they do not pass through us. */
	static const char pipeline[] = "git --no-replace-objects -c core.quotePath=true diff-tree "
				       "--stdin --patch --full-index --diff-merges=first-parent | "
				       "git patch-id --stable";
	g_autoptr(GString) out = g_string_new("");
	g_autoptr(GString) ignored = g_string_new("");
	Process shell = { .argv = GIT_ARGS("/bin/sh", "-c", pipeline),
			  .input = input,
			  .out = sink_string(out),
			  .err = sink_string(ignored) };
	if (*input)
		process_run(&shell, &(ProcessResult){ 0 }, NULL);
	GHashTable *patches = string_table_owning(g_free);
	g_autoptr(GPtrArray) lines = git_split_lines(out->str);
	ptr_array_each (const char, line, lines) {
		size_t length = strcspn(line, " ");
		if (line[length])
			g_hash_table_insert(patches, g_strdup(line + length + 1),
					    g_strndup(line, length));
	}
	return patches;
}

GHashTable *patch_ids(const GPtrArray *commits)
{
	g_autoptr(GPtrArray) present = history_present(commits, NULL);
	g_autofree char *input = present ? history_input(present) : NULL;
	return identify(input ? input : "");
}

char *patch_id_between(const char *base, const char *tip)
{
	g_autofree char *input = g_strdup_printf("%s %s\n", tip, base);
	g_autoptr(GHashTable) patches = identify(input);
	return g_strdup(g_hash_table_lookup(patches, tip));
}

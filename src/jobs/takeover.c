#include "jobs/takeover.h"

#include <string.h>

#include "base/containers.h"
#include "git/history.h"
#include "jobs/reworded.h"

#define ORIGIN_KEY "taken_from"
#define WITH_TREES "--ignore-missing", "--missing=allow-any", "--no-commit-header", "--format=%T %H"

typedef struct {
	Store *store;
	const char *commit;
	GHashTable *held; /* the ids of the records that it has */
	size_t copied;
	bool has_source;
} Heir;

static bool note_held(cJSON **record, void *heir)
{
	g_hash_table_add(((Heir *)heir)->held, g_strdup(json_get_string(*record, "id", "")));
	return true;
}

/* Such as a match against that very commit. */
static bool mentions(const cJSON *record, const char *commit)
{
	for (const cJSON *member = record->child; member; member = member->next)
		if (!g_strcmp0(cJSON_GetStringValue(member), commit))
			return true;
	return false;
}

static bool copy_record(cJSON **record, void *data)
{
	Heir *heir = data;
	cJSON *copy = *record;
	if (mentions(copy, heir->commit) ||
	    !g_hash_table_add(heir->held, g_strdup(json_get_string(copy, "id", ""))))
		return true;
	if (!json_get(copy, ORIGIN_KEY))
		json_put_string(copy, ORIGIN_KEY, json_get_string(copy, "commit", ""));
	cJSON_ReplaceItemInObjectCaseSensitive(copy, "commit", json_string(heir->commit));
	json_keep_exact(copy);
	store_add_whole(heir->store, NOTES_MEASUREMENTS, g_steal_pointer(record));
	heir->copied++;
	return true;
}

static bool note_any(cJSON **record G_GNUC_UNUSED, void *any)
{
	return *(bool *)any = true;
}

static bool inherit(const Session *session, Heir *heir, const char *source, GError **error)
{
	bool any = false;
	if (!store_read(heir->store, NOTES_MEASUREMENTS, source, NULL, note_any, &any, error))
		return false;
	/* A revert is a point of its own in the series, and copies would understate the noise. */
	if (!any || history_reaches(heir->commit, source) || history_reaches(source, heir->commit))
		return true;
	heir->has_source = true;
	size_t before = heir->copied;
	if (!store_read(heir->store, NOTES_MEASUREMENTS, heir->commit, NULL, note_held, heir,
			error) ||
	    !store_read(heir->store, NOTES_MEASUREMENTS, source, NULL, copy_record, heir, error))
		return false;
	if (heir->copied > before)
		session_say(session, SAY_NOTICE,
			    SHORT_ID " takes over the measurements of " SHORT_ID
				     ", which has the same tree",
			    heir->commit, source);
	return true;
}

/* Cuts a line "TREE COMMIT" in two, and gives the commit. */
static char *split_line(char *line)
{
	char *space = line + strcspn(line, " ");
	*space = '\0';
	return space + 1;
}

/* Lines "TREE COMMIT". */
static GPtrArray *list_candidates(const GPtrArray *earlier, GError **error)
{
	g_autofree char *named = earlier ? history_input(earlier) : NULL;
	g_autofree char *reflog =
		git_output(GIT_ARGS("rev-list", "--walk-reflogs", "-n",
				    G_STRINGIFY(LIMIT_TAKEOVER_REFLOG), "HEAD", "--"),
			   NULL, NULL);
	g_autofree char *input = g_strconcat(named ? named : "", reflog, NULL);
	return history_list(GIT_ARGS("--no-walk", WITH_TREES, "--branches", "--remotes", "--stdin"),
			    input, error);
}

static bool copy_all(const Session *session, const GPtrArray *commits, const GPtrArray *earlier,
		     size_t *copied, GError **error)
{
	g_autofree char *input = history_input(commits);
	g_autoptr(GPtrArray) heirs =
		history_list(GIT_ARGS("--no-walk", WITH_TREES, "--stdin"), input, error);
	g_autoptr(GPtrArray) candidates = heirs ? list_candidates(earlier, error) : NULL;
	if (!candidates)
		return false;
	g_autoptr(GHashTable) by_tree = string_table_new(g_ptr_array_unref);
	ptr_array_each (char, tree, candidates) {
		char *commit = split_line(tree);
		if (!g_hash_table_contains(by_tree, tree))
			g_hash_table_insert(by_tree, tree, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(by_tree, tree), commit);
	}
	ptr_array_each (char, tree, heirs) {
		g_autoptr(GHashTable) held = string_table_owning(NULL);
		Heir heir = { session->store, split_line(tree), held };
		const GPtrArray *twins = g_hash_table_lookup(by_tree, tree);
		for (guint i = 0; twins && i < twins->len; i++)
			if (strcmp(twins->pdata[i], heir.commit) != 0 &&
			    !inherit(session, &heir, twins->pdata[i], error))
				return false;
		if (heir.has_source && !reworded_take_regressions(session, heir.commit, error))
			return false;
		*copied += heir.copied;
	}
	return true;
}

bool takeover_run(const Session *session, const GPtrArray *commits, const GPtrArray *earlier)
{
	g_autoptr(GError) failure = NULL;
	size_t copied = 0;
	if (store_is_empty(session->store, NOTES_MEASUREMENTS) ||
	    (copy_all(session, commits, earlier, &copied, &failure) &&
	     store_commit(session->store, "Take over measurements", &failure)))
		return copied > 0;
	session_say(session, SAY_WARNING, "no measurements are taken over: %s", failure->message);
	return false;
}

#include "jobs/sharing.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"

/* A ref may be locked for a moment, by a writer that has not moved it yet. */
#define MOST_STALLS 3
#define STALL_MICROSECONDS 50000
#define LONGEST_PAUSE_SECONDS 5.0

const char *const news_kind_names[] = { "regression", "culprit", "resolution", "reopening" };

Sharing sharing_begin(Session *session)
{
	Sharing sharing = { session, { .events = ptr_array_owning(cJSON_Delete) } };
	for (int kind = 0; kind < NEWS_KINDS; kind++)
		sharing.news[kind] = g_ptr_array_new();
	return sharing;
}

void sharing_release(Sharing *sharing)
{
	g_ptr_array_unref(sharing->gain.events);
	for (int kind = 0; kind < NEWS_KINDS; kind++)
		g_ptr_array_unref(sharing->news[kind]);
}

char *sharing_refspec(const Remote *remote)
{
	/* With the pattern, a remote that has no notes yet is no error. */
	return g_strconcat("+" NOTES_PREFIX "*:" TRACKING_PREFIX, remote->folder, "/*", NULL);
}

/* What an event tells, if it is news at all: two clones may each find the same thing. */
static char *gist(const cJSON *event, NewsKind *kind)
{
	int index = text_index(GIT_ARGS("detected", "culprit", "resolved", "reopened"),
			       json_get_string(event, "kind", ""));
	const char *commit = json_get_string(event, "commit", "");
	if (index < 0 ||
	    (index == NEWS_CULPRIT && strcmp(commit, json_get_string(event, "culprit", "")) != 0))
		return NULL;
	*kind = index;
	return g_strconcat(news_kind_names[index], json_get_string(event, "regression", ""), commit,
			   index > NEWS_CULPRIT ? json_get_string(event, "id", "") : NULL, NULL);
}

typedef struct {
	GHashTable *arrived; /* ids of events */
	GHashTable *told;    /* gists */
} Sieve;

static bool note_known(cJSON **event, void *data)
{
	const Sieve *sieve = data;
	char *known = g_hash_table_contains(sieve->arrived, json_get_string(*event, "id", ""))
			      ? NULL
			      : gist(*event, &(NewsKind){ 0 });
	if (known)
		g_hash_table_add(sieve->told, known);
	return true;
}

static void sort_out_news(Sharing *sharing)
{
	g_autoptr(GHashTable) arrived = string_table_new(NULL);
	g_autoptr(GHashTable) read = string_table_new(NULL);
	g_autoptr(GHashTable) told = string_table_owning(NULL);
	g_ptr_array_sort(sharing->gain.events, record_compare);
	for (int kind = 0; kind < NEWS_KINDS; kind++)
		g_ptr_array_set_size(sharing->news[kind], 0);
	ptr_array_each (const cJSON, event, sharing->gain.events)
		g_hash_table_add(arrived, (char *)json_get_string(event, "id", ""));
	ptr_array_each (cJSON, event, sharing->gain.events) {
		NewsKind kind;
		char *news = gist(event, &kind);
		const char *commit = json_get_string(event, "commit", "");
		if (news && g_hash_table_add(read, (char *)commit))
			store_read(sharing->session->store, NOTES_REGRESSIONS, commit,
				   GIT_ARGS("\"detected\"", "\"culprit\""), note_known,
				   &(Sieve){ arrived, told }, NULL);
		if (news && g_hash_table_add(told, news))
			g_ptr_array_add(sharing->news[kind], event);
	}
}

/* The tips that were last merged from there. If the file is lost, they are merely merged again. */
static char *merged_path(const Repo *repo, const Fetched *fetched)
{
	g_autofree char *name = text_digest(12, GIT_ARGS(fetched->folder));
	return g_build_filename(repo->state_dir, "merged", name, NULL);
}

static char *spell_tips(const Fetched *fetched)
{
	return g_strconcat(fetched->tips[0].hex, " ", fetched->tips[1].hex, NULL);
}

/* In a partial clone, a plain `git fetch` brings the notes' commits without their content. */
static bool complete(const Sharing *sharing, const Fetched *fetched, GError **error)
{
	const Session *session = sharing->session;
	Remote remote;
	if (!remote_config(session->repo, fetched->folder, "promisor"))
		return true;
	if (!remote_find(session->repo, fetched->folder, &remote, error))
		return false;
	for (int ref = 0; ref < NOTES_REFS; ref++)
		if (*fetched->tips[ref].hex &&
		    !remote_fetch_missing(&remote, fetched->tips[ref].hex,
					  store_tip(session->store, ref), error))
			return false;
	return true;
}

static bool merge(Sharing *sharing, Fetched fetched, GError **error)
{
	const Session *session = sharing->session;
	if (!store_merge(session->store, &fetched, &sharing->gain, NULL) &&
	    !(complete(sharing, &fetched, error) &&
	      store_merge(session->store, &fetched, &sharing->gain, error))) {
		g_prefix_error(error, "cannot merge the notes under " TRACKING_PREFIX "%s: ",
			       fetched.folder);
		return false;
	}
	sort_out_news(sharing);
	g_autofree char *folder = repo_state_folder(session->repo, "merged", NULL);
	g_autofree char *path = merged_path(session->repo, &fetched);
	g_autofree char *tips = spell_tips(&fetched);
	if (folder)
		files_write(path, tips, NULL);
	return true;
}

void sharing_absorb(Sharing *sharing)
{
	const Session *session = sharing->session;
	g_autoptr(GArray) all = g_array_copy((GArray *)store_fetched(session->store));
	array_each (Fetched, fetched, all) {
		g_autofree char *path = merged_path(session->repo, fetched);
		g_autofree char *merged = files_read(path);
		g_autofree char *tips = spell_tips(fetched);
		g_autoptr(GError) failure = NULL;
		if (strcmp(merged, tips) != 0 && !merge(sharing, *fetched, &failure))
			session_say(session, SAY_WARNING, "%s", failure->message);
	}
}

static Fetched last_fetched(const Store *store, const Remote *remote)
{
	array_each (Fetched, fetched, store_fetched(store))
		if (fetched->folder == remote->folder)
			return *fetched;
	return (Fetched){ remote->folder };
}

/* git would otherwise tell the remote of every branch. It warns of a pattern that matches nothing.
 */
static char **fetch_options(const Store *store)
{
	g_autoptr(GStrvBuilder) options = g_strv_builder_new();
	g_strv_builder_add_many(options, "--no-filter", "--prune", NULL);
	bool has_own = !store_is_empty(store, NOTES_MEASUREMENTS) ||
		       !store_is_empty(store, NOTES_REGRESSIONS);
	if (has_own)
		g_strv_builder_add(options, "--negotiation-tip=" NOTES_PREFIX "*");
	if (store_fetched(store)->len)
		g_strv_builder_add(options, "--negotiation-tip=" TRACKING_PREFIX "*");
	return g_strv_builder_end(options);
}

static bool download(const Store *store, const Remote *remote, GError **error)
{
	g_auto(GStrv) options = fetch_options(store);
	g_autofree char *refspec = sharing_refspec(remote);
	for (int stalls = 0;; stalls++) {
		g_autoptr(GError) failure = NULL;
		if (remote_fetch(remote, (const char *const *)options, refspec, &failure))
			return true;
		/* The user's own fetch may be moving the same refs. */
		if (stalls == MOST_STALLS || !strstr(failure->message, "lock"))
			return error_fail(error, failure->code,
					  "cannot fetch the notes from %s: %s\nyour own notes are "
					  "unchanged; try again once 'git fetch' works",
					  remote->label, failure->message);
		g_usleep(STALL_MICROSECONDS);
	}
}

bool sharing_fetch(Sharing *sharing, const Remote *remote, GError **error)
{
	const Session *session = sharing->session;
	G_GNUC_UNUSED g_autoptr(Lock) turn = repo_lock(session->repo, "fetch", LOCK_WAIT, NULL);
	return download(session->store, remote, error) && store_refresh(session->store, error) &&
	       merge(sharing, last_fetched(session->store, remote), error);
}

bool sharing_repair(const Sharing *sharing, const Remote *remote, GError **error)
{
	const Store *store = sharing->session->store;
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		if (!store_is_empty(store, ref) &&
		    !remote_fetch_missing(remote, store_tip(store, ref), "", error)) {
			g_prefix_error(error,
				       "the notes here lack objects, and %s cannot give them: ",
				       remote->label);
			return false;
		}
	}
	return true;
}

bool sharing_is_pushed(const Sharing *sharing, const Remote *remote)
{
	const Session *session = sharing->session;
	Fetched fetched = last_fetched(session->store, remote);
	for (int ref = 0; ref < NOTES_REFS; ref++)
		if (!store_is_empty(session->store, ref) &&
		    strcmp(fetched.tips[ref].hex, store_tip(session->store, ref)) != 0)
			return false;
	g_autoptr(GArray) elsewhere = remote_push_targets(session->repo, remote);
	return !elsewhere->len;
}

static char **push_refspecs(const Store *store)
{
	g_autoptr(GStrvBuilder) refspecs = g_strv_builder_new();
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		g_autofree char *refspec = g_strconcat(store_tip(store, ref), ":" NOTES_PREFIX,
						       notes_ref_names[ref], NULL);
		if (!store_is_empty(store, ref))
			g_strv_builder_add(refspecs, refspec);
	}
	return g_strv_builder_end(refspecs);
}

static bool fetch_from_targets(Sharing *sharing, const Remote *remote, GError **error)
{
	g_autoptr(GArray) targets = remote_push_targets(sharing->session->repo, remote);
	array_each (Remote, target, targets)
		if (!sharing_fetch(sharing, target, error))
			return false;
	return targets->len || sharing_fetch(sharing, remote, error);
}

/* Spreads out those who lost, the more so the longer that a round takes and the more they lose. */
static void step_back(int losses, double round_seconds)
{
	double longest = MIN(round_seconds * losses, LONGEST_PAUSE_SECONDS);
	g_usleep((gulong)(g_random_double() * longest * G_USEC_PER_SEC));
}

bool sharing_push(Sharing *sharing, const Remote *remote, GError **error)
{
	const Store *store = sharing->session->store;
	g_auto(GStrv) refspecs = push_refspecs(store);
	g_autoptr(GError) failure = NULL;
	for (int losses = 0, stalls = 0; losses < MOST_PUSHES && stalls < MOST_STALLS; losses++) {
		double started = clock_seconds();
		g_clear_error(&failure);
		PushResult result =
			*refspecs ? remote_push(remote, (const char *const *)refspecs, &failure)
				  : PUSH_NEEDLESS;
		sharing->pushed |= result == PUSH_DONE;
		if (!failure)
			return true;
		if (result == PUSH_FAILED || !interrupt_check(NULL))
			break;
		step_back(losses, clock_seconds() - started);
		if (!fetch_from_targets(sharing, remote, error))
			return false;
		g_auto(GStrv) tried = refspecs;
		refspecs = push_refspecs(store);
		bool same = g_strv_equal((const char *const *)tried, (const char *const *)refspecs);
		stalls = same ? stalls + 1 : 0;
	}
	return error_fail(
		error, failure->code,
		"cannot push the notes to %s: %s\nthey are safe in this clone; push again "
		"once you can reach it, and write to " NOTES_PREFIX "* there",
		remote->label, failure->message);
}

static void add_count(GString *text, size_t count, const char *name)
{
	if (count)
		g_string_append_printf(text, "%s%zu %s%s", text->len ? ", " : "", count, name,
				       text_plural(count));
}

char *sharing_describe_gain(const Sharing *sharing)
{
	GString *text = g_string_new("");
	add_count(text, sharing->gain.measurements, "measurement");
	add_count(text, sharing->gain.retractions, "retraction");
	for (int kind = 0; kind < NEWS_KINDS; kind++)
		add_count(text, sharing->news[kind]->len, news_kind_names[kind]);
	if (!text->len)
		add_count(text, sharing->gain.events->len, "hunt event");
	return g_string_free(text, FALSE);
}

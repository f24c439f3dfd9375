#include "tui/model.h"

#include "base/containers.h"
#include "base/text.h"
#include "git/objects.h"
#include "jobs/quarry.h"
#include "jobs/sharing.h"
#include "tui/monitor.h"

#define MARK_DIGITS 32

void model_init(Model *model, Session *session, bool all)
{
	*model = (Model){ session,
			  all,
			  .commits = string_table_owning(NULL),
			  .descriptions = ptr_array_owning(g_hash_table_unref),
			  .wanted = g_ptr_array_new(),
			  .scratch = ptr_array_owning(g_free) };
}

void model_forget(Model *model)
{
	for (size_t i = 0; i < G_N_ELEMENTS(model->marks); i++)
		g_clear_pointer(&model->marks[i], g_free);
}

void model_release(Model *model)
{
	model_forget(model);
	g_clear_pointer(&model->regressions, g_ptr_array_unref);
	g_clear_pointer(&model->ledger, ledger_free);
	g_clear_pointer(&model->jobs, g_ptr_array_unref);
	g_clear_pointer(&model->tags, g_hash_table_unref);
	g_hash_table_unref(model->commits);
	g_ptr_array_unref(model->descriptions);
	g_ptr_array_unref(model->wanted);
	g_ptr_array_unref(model->scratch);
}

/* Differs whenever a branch, a tag, HEAD or the config does. */
static char *history_mark(const Repo *repo, GError **error)
{
	g_autofree char *refs =
		git_output(GIT_ARGS("for-each-ref", "--format=%(objectname) %(refname)",
				    "refs/heads", "refs/remotes", "refs/tags"),
			   NULL, error);
	if (!refs)
		return NULL;
	g_autofree char *head = repo_resolve(repo, "HEAD", NULL);
	g_autofree char *path = repo_top_file(repo, CONFIG_FILE);
	g_autofree char *config = path ? files_read(path) : NULL;
	return text_digest(MARK_DIGITS, (const char *[]){ refs, head ? head : "", config, NULL });
}

static bool load_history(Model *model, GError **error)
{
	Session *session = model->session;
	GHashTable *tags = commits_tagged(error);
	if (!tags)
		return false;
	g_clear_pointer(&model->tags, g_hash_table_unref);
	model->tags = tags;
	g_ptr_array_set_size(model->wanted, 0);
	g_hash_table_remove_all(model->commits);
	g_ptr_array_set_size(model->descriptions, 0);
	g_autoptr(GError) unsound = NULL;
	g_clear_pointer(&session->config, config_free);
	if (!session_load_config(session, &unsound))
		session_say(session, SAY_WARNING, "moves are not judged: %s", unsound->message);
	return true;
}

static bool load_ledger(Model *model, GError **error)
{
	const Session *session = model->session;
	g_autoptr(Ledger) ledger = ledger_load(session->store, error);
	const Config *config = model->all ? NULL : session->config;
	GPtrArray *list = ledger ? regressions_list(session->repo, config, ledger, error) : NULL;
	if (!list)
		return false;
	g_clear_pointer(&model->regressions, g_ptr_array_unref);
	ledger_free(model->ledger);
	model->ledger = g_steal_pointer(&ledger);
	model->regressions = list;
	return true;
}

static bool refresh_refs(Model *model, unsigned *changed, GError **error)
{
	Session *session = model->session;
	g_autofree char *history = history_mark(session->repo, error);
	if (!history || !store_refresh(session->store, error))
		return false;
	/* As every command does, so that what `git fetch` brings is seen. */
	g_auto(Sharing) sharing = sharing_begin(session);
	sharing_absorb(&sharing);
	/* In the order of the bits of Change. */
	const char *marks[] = { store_tip(session->store, NOTES_MEASUREMENTS),
				store_tip(session->store, NOTES_REGRESSIONS), history };
	unsigned found = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		found |= g_strcmp0(marks[i], model->marks[i]) ? 1U << i : 0;
	found |= found & CHANGE_HISTORY ? CHANGE_LEDGER : 0;
	if ((found & CHANGE_HISTORY && !load_history(model, error)) ||
	    (found & CHANGE_LEDGER && !load_ledger(model, error)))
		return false;
	model_forget(model);
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		model->marks[i] = g_strdup(marks[i]);
	*changed |= found;
	return true;
}

bool model_refresh(Model *model, unsigned stirred, unsigned *changed, GError **error)
{
	if (stirred & STIR_JOBS) {
		g_clear_pointer(&model->jobs, g_ptr_array_unref);
		model->jobs = jobs_list(model->session->repo);
		int running = model->running, queued = model->queued;
		model->running = model->queued = 0;
		ptr_array_each (const Job, job, model->jobs) {
			model->running += job->command && job->state == JOB_RUNNING;
			model->queued += job->state == JOB_QUEUED;
		}
		*changed |= CHANGE_JOBS;
		*changed |=
			running != model->running || queued != model->queued ? CHANGE_ACTIVE : 0;
	}
	return !(stirred & STIR_REFS) || refresh_refs(model, changed, error);
}

const Commit *model_commit(Model *model, const char *id)
{
	static char *const no_tags[] = { NULL };
	static const Commit unread = { "", "", "", "", (char **)no_tags };
	const Commit *commit = g_hash_table_lookup(model->commits, id);
	if (commit || !id_is_valid(id))
		return commit ? commit : &unread;
	char *key = g_strdup(id);
	g_hash_table_insert(model->commits, key, (Commit *)&unread);
	g_ptr_array_add(model->wanted, key);
	return &unread;
}

bool model_describe(Model *model)
{
	if (!model->wanted->len)
		return false;
	/* Without their subjects, the rows are still worth showing. */
	GHashTable *found = commits_describe(model->wanted, NULL);
	for (guint i = 0; found && i < model->wanted->len; i++) {
		const char *id = model->wanted->pdata[i];
		g_hash_table_insert(model->commits, g_strdup(id),
				    (Commit *)commits_find(found, id));
	}
	if (found)
		g_ptr_array_add(model->descriptions, found);
	g_ptr_array_set_size(model->wanted, 0);
	return true;
}

const Job *model_job(const Model *model, const char *id)
{
	ptr_array_each (const Job, job, model->jobs)
		if (!g_strcmp0(job->id, id))
			return job;
	return NULL;
}

const Job *model_hunt_job(const Model *model, const HuntRecord *hunt)
{
	ptr_array_each (const Job, job, model->jobs)
		if (!g_strcmp0(job->hunt, hunt->id))
			return job;
	return NULL;
}

const Job *model_hunter(const Model *model, const Regression *regression)
{
	return jobs_find_hunter(model->jobs, regression);
}

const char *model_keep(Model *model, char *text)
{
	g_ptr_array_add(model->scratch, text);
	return text;
}

void model_sweep(Model *model)
{
	g_ptr_array_set_size(model->scratch, 0);
}

#include "jobs/builds.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "measure/machine.h"

#define DEFAULT_CACHE_SIZE "10GiB"
#define FEWEST_KEPT 2
#define MOST_KEPT 32
/* Each new directory costs an incremental experiment a clean build. */
#define MOST_KEPT_INCREMENTAL 3

/* The machines of a cluster may share one cache directory. */
char *builds_turn_path(void)
{
	g_autofree char *name = g_strconcat("machine-", machine_boot_id(), ".lock", NULL);
	return cache_path(name);
}

bool builds_take_turn(Builds *builds, bool alone, Lock **turn, GError **error)
{
	/* Inside a job of ours, the turn is already taken. */
	if (builds->has_turn || g_getenv(COMMIT_VARIABLE))
		return true;
	g_autofree char *path = builds_turn_path();
	g_autoptr(GError) failure = NULL;
	LockFlags flags = alone ? LOCK_EXCLUSIVE : LOCK_SHARED;
	*turn = lock_take(path, flags, &failure);
	if (!*turn && !failure) {
		if (!builds->waited)
			session_say(
				builds->session, SAY_NOTICE,
				"taking turns with another git crucible, so that timings are fair");
		builds->waited = true;
		*turn = lock_take(path, flags | LOCK_WAIT, NULL);
	}
	return interrupt_check(error);
}

static void build_free(Build *build)
{
	job_free(build->job);
	workdir_free(build->workdir);
	g_strfreev(build->site.env);
	g_free(build);
}

void builds_release(Builds *builds)
{
	g_queue_clear_full(&builds->kept, (GDestroyNotify)build_free);
	g_clear_pointer(&builds->spare, build_free);
	g_clear_pointer(&builds->last_job, g_free);
}

Build *builds_find(const Builds *builds, const Blueprint *blueprint, const char *commit)
{
	for (const GList *link = builds->kept.head; link; link = link->next) {
		Build *build = link->data;
		if (build->blueprint == blueprint && !strcmp(build->job->commit, commit))
			return build;
	}
	return NULL;
}

static void retire(Builds *builds, Build *build)
{
	g_queue_remove(&builds->kept, build);
	g_clear_pointer(&build->job, job_free);
	workdir_label(build->workdir, NULL, NULL);
	g_clear_pointer(&builds->spare, build_free);
	builds->spare = build;
}

void builds_drop(Builds *builds, const char *commit)
{
	for (GList *link = builds->kept.head, *next; link; link = next) {
		Build *build = link->data;
		next = link->next;
		if (!commit || !strcmp(build->job->commit, commit))
			retire(builds, build);
	}
}

bool builds_budget(Repo *repo, double *bytes, GError **error)
{
	return repo_config_size(repo, "crucible.cacheSize", DEFAULT_CACHE_SIZE, bytes, error);
}

static bool learn_capacity(Builds *builds, GError **error)
{
	const Build *sample = g_queue_peek_head(&builds->kept);
	double budget;
	if (!builds_budget(builds->session->repo, &budget, error))
		return false;
	double fit = budget / fmax(files_disk_usage(sample->workdir->path), 1);
	builds->capacity = (int)CLAMP(fit, FEWEST_KEPT, MOST_KEPT);
	return true;
}

static bool must_be_clean(const Builds *builds, const Blueprint *blueprint)
{
	return builds->clean && blueprint->experiment->incremental;
}

static bool make_room(Builds *builds, const Blueprint *blueprint, GError **error)
{
	if (!builds->capacity && builds->kept.length >= FEWEST_KEPT &&
	    !learn_capacity(builds, error))
		return false;
	int capacity = MAX(builds->capacity, FEWEST_KEPT);
	if (blueprint->experiment->incremental && !builds->clean)
		capacity = MIN(capacity, MOST_KEPT_INCREMENTAL);
	while ((int)builds->kept.length >= capacity)
		retire(builds, g_queue_peek_tail(&builds->kept));
	return true;
}

static bool run_steps(Builds *builds, Build *build, bool keep_outputs, GError **error)
{
	const Experiment *experiment = build->blueprint->experiment;
	const char *commit = build->job->commit;
	bool several = builds->session->config->experiments->len > 1;
	g_autoptr(Lock) turn = NULL;
	if (!builds_take_turn(builds, false, &turn, error))
		return false;
	session_say(builds->session, SAY_ACTIVITY, "building " SHORT_ID "%s%s", commit,
		    several ? " for " : "", several ? experiment->name : "");
	double started = clock_seconds();
	bool built = workdir_checkout(build->workdir, builds->session->repo, commit, keep_outputs,
				      error) &&
		     overlay_apply(build->blueprint->overlay, build->workdir->path, error);
	ptr_array_each (const char, step, experiment->build) {
		Command command = { step, .timeout = experiment->timeout, .on_failure = ERROR_BUILD,
				    .on_timeout = ERROR_BUILD };
		built = built && site_run(&build->site, &command, &(ProcessResult){ 0 }, error);
	}
	build->job->seconds = clock_seconds() - started;
	builds->count++;
	builds->seconds += build->job->seconds;
	session_say(builds->session, SAY_ACTIVITY, "%s", "");
	return built;
}

/* Gives `build` a directory, and says whether the outputs that are in it may be built upon. */
static bool claim(Builds *builds, Build *build, const char *key, bool *keep_outputs, GError **error)
{
	Build *spare = builds->spare;
	*keep_outputs = spare && spare->blueprint == build->blueprint && spare->workdir->built &&
			build->blueprint->experiment->incremental && !builds->clean;
	if (*keep_outputs) {
		build->workdir = g_steal_pointer(&spare->workdir);
		build->workdir->built = false;
	}
	g_clear_pointer(&builds->spare, build_free);
	if (!build->workdir)
		build->workdir = workdir_claim(
			builds->session->repo,
			must_be_clean(builds, build->blueprint) ? NULL : builds->owner, key,
			builds->capacity ? builds->capacity : MOST_KEPT, error);
	return build->workdir != NULL;
}

static bool make(Builds *builds, Build *build, const char *commit, GError **error)
{
	g_autofree char *key = g_strconcat(commit, " ", build->blueprint->digest, NULL);
	bool keep_outputs;
	if (!claim(builds, build, key, &keep_outputs, error))
		return false;
	build->job = job_start(builds->session->repo, builds->session->job, commit,
			       build->blueprint->experiment->name, error);
	if (!build->job)
		return false;
	g_free(builds->last_job);
	builds->last_job = g_strdup(build->job->id);
	const char *dir = build->workdir->path;
	build->site = (Site){ dir, site_environment(builds->session->repo, dir, commit),
			      job_log(build->job) };
	build->clean = !build->blueprint->experiment->incremental ||
		       !(keep_outputs || build->workdir->built);
	g_autoptr(GError) failure = NULL;
	if (build->workdir->built)
		site_log(&build->site, "# the build was kept from an earlier sitting\n");
	else
		build->workdir->built = run_steps(builds, build, keep_outputs, &failure);
	job_note(build->job, failure);
	if (failure)
		g_propagate_error(error, g_steal_pointer(&failure));
	else
		workdir_label(build->workdir, builds->owner, key);
	return build->workdir->built;
}

Build *builds_get(Builds *builds, const Blueprint *blueprint, const char *commit, GError **error)
{
	Build *build = builds_find(builds, blueprint, commit);
	if (build && !build->clean && must_be_clean(builds, blueprint)) {
		retire(builds, build);
		build = NULL;
	}
	if (build) {
		g_queue_remove(&builds->kept, build);
	} else {
		build = g_new0(Build, 1);
		build->blueprint = blueprint;
		if (!make_room(builds, blueprint, error) || !make(builds, build, commit, error)) {
			build_free(build);
			return NULL;
		}
	}
	g_queue_push_head(&builds->kept, build);
	return build;
}

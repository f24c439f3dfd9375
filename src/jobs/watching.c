#include "jobs/watching.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"
#include "git/shallow.h"
#include "jobs/plan.h"
#include "jobs/scanning.h"
#include "jobs/sharing.h"
#include "jobs/worker.h"
#include "measure/machine.h"

/* With nothing changed, it plans this often, and tries again what failed underneath. */
#define REPLAN_SECONDS 600

/* Another process's worker may die without our being told. */
#define FOREIGN_WORKER_SECONDS 5

#define WORKER_STOP_SECONDS 5

typedef struct {
	Session *session;
	const WatchRequest *request;
	Remote remote; /* without a name if there is none */
	PlanRequest plan;
	int monitor;
	Resident worker;    /* without a pid if there is none */
	GPtrArray *tickets; /* as last seen */
	char *inputs;       /* the refs and the config, as they were at the last plan */
	double fetch_at, plan_at;
	bool deepened;
	double retry_at;
	bool unscanned;  /* a value has been put in among later ones */
	GError *trouble; /* the latest */
	double work_at;  /* no worker starts sooner, after one that gave up */
} Watch;

/* Takes `failure`, which may be NULL. One that lasts is said once. */
static void put_up_with(Watch *watch, GError *failure)
{
	if (!failure)
		return;
	bool known = watch->trouble && !strcmp(watch->trouble->message, failure->message);
	if (!known && !watch->request->once && interrupt_check(NULL))
		session_say(watch->session, SAY_WARNING, "%s", failure->message);
	g_clear_error(&watch->trouble);
	watch->trouble = failure;
}

static void fetch(Watch *watch)
{
	GError *failure = NULL;
	g_auto(Sharing) sharing = sharing_begin(watch->session);
	if (watch->remote.name &&
	    remote_fetch_branches(&watch->remote, watch->plan.branches, &failure))
		sharing_fetch(&sharing, &watch->remote, &failure);
	if (watch->remote.name && !failure && !watch->deepened && watch->session->repo->shallow)
		watch->deepened = shallow_deepen(watch->session->repo, LIMIT_PLANNED_HISTORY,
						 "find the earlier measurements", &failure);
	g_autofree char *gain = sharing_describe_gain(&sharing);
	if (*gain)
		session_say(watch->session, SAY_NOTICE, "from %s: %s", watch->remote.label, gain);
	put_up_with(watch, failure);
	watch->fetch_at =
		watch->request->once ? INFINITY : clock_seconds() + watch->request->interval;
}

static void push(Watch *watch)
{
	GError *failure = NULL;
	g_auto(Sharing) sharing = sharing_begin(watch->session);
	if (watch->remote.name && !sharing_is_pushed(&sharing, &watch->remote))
		sharing_push(&sharing, &watch->remote, &failure);
	put_up_with(watch, failure);
}

/* Tells of the jobs that have ended. Returns whether there were any. */
static bool take_stock(Watch *watch)
{
	const Repo *repo = watch->session->repo;
	g_autoptr(GPtrArray) before = g_steal_pointer(&watch->tickets);
	bool any = false;
	watch->tickets = queue_tickets(repo);
	ptr_array_each (const char, ticket, before) {
		g_autoptr(Job) job =
			queue_holds(repo, ticket) ? NULL : job_load(repo, ticket_job(ticket), NULL);
		if (!job)
			continue;
		/* Its ticket has gone first. */
		job->state = job_is_over(job) ? job->state : JOB_CANCELLED;
		watch->request->tell(job, watch->request->data);
		if (job->state == JOB_FAILED && job->blameless && watch->request->once) {
			g_clear_error(&watch->trouble);
			error_set(&watch->trouble, ERROR_SYSTEM,
				  "the job %s failed, and the next watch tries it again: %s",
				  job->id, job->failure);
		}
		watch->unscanned |= ticket_priority(ticket) >= PRIORITY_TAG;
		any = true;
	}
	return any;
}

/* `run` has judged such a value against its ancestors, but not the later ones against it. */
static bool scan(Watch *watch, GError **error)
{
	Session *session = watch->session;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	ptr_array_each (const Experiment, experiment, session->config->experiments)
		g_strv_builder_add(builder, experiment->name);
	g_auto(GStrv) names = g_strv_builder_end(builder);
	g_autoptr(Scan) found = store_refresh(session->store, error)
					? scanning_run(session, (const char *const *)names, error)
					: NULL;
	watch->unscanned = !found;
	return found != NULL;
}

static bool replan(Watch *watch, GError **error)
{
	Session *session = watch->session;
	g_clear_pointer(&session->config, config_free);
	watch->plan_at = clock_seconds() + REPLAN_SECONDS;
	if (!session_load_config(session, error) || (watch->unscanned && !scan(watch, error)))
		return false;
	ptr_array_each (const Experiment, experiment, session->config->experiments)
		if (experiment->timing.interval > 0)
			watch->plan_at =
				fmin(watch->plan_at, clock_seconds() + experiment->timing.interval);
	watch->plan.retry = clock_seconds() >= watch->retry_at;
	if (watch->plan.retry)
		watch->retry_at =
			watch->request->once ? INFINITY : clock_seconds() + REPLAN_SECONDS;
	return plan_apply(session, &watch->plan, error);
}

static bool inputs_have_changed(Watch *watch)
{
	g_autofree char *before = g_steal_pointer(&watch->inputs);
	g_autofree char *refs =
		git_output(GIT_ARGS("for-each-ref", "--format=%(objectname)", watch->plan.branches,
				    "refs/tags/", NOTES_PREFIX),
			   NULL, NULL);
	g_autofree char *path = repo_top_file(watch->session->repo, CONFIG_FILE);
	g_autofree char *config = path ? files_read(path) : NULL;
	watch->inputs = g_strconcat(refs ? refs : "", config, NULL);
	return g_strcmp0(before, watch->inputs) != 0;
}

static void end_worker(Watch *watch)
{
	resident_end(&watch->worker);
	watch->worker.pid = 0;
}

static bool tend_worker(Watch *watch, GError **error)
{
	ProcessResult result = { 0 };
	if (watch->worker.pid && resident_has_exited(&watch->worker, &result))
		end_worker(watch);
	if (result.exit_code > 0) {
		GError *failure = NULL;
		error_set(watch->request->once ? error : &failure, ERROR_SYSTEM,
			  "the worker gave up; 'git crucible " WORKER_COMMAND "' shows why");
		if (watch->request->once)
			return false;
		put_up_with(watch, failure);
		watch->work_at = watch->fetch_at;
	}
	if (watch->worker.pid || !watch->tickets->len || clock_seconds() < watch->work_at ||
	    worker_is_running(watch->session->repo))
		return true;
	g_auto(GStrv) argv = machine_own_command(GIT_ARGS(WORKER_COMMAND, WORKER_QUIET));
	return resident_start(&watch->worker, &(Process){ (const char *const *)argv }, error);
}

static void await(const Watch *watch, double until)
{
	struct pollfd fds[] = { { interrupt_wake_fd(), POLLIN }, { watch->monitor, POLLIN } };
	poll(fds, G_N_ELEMENTS(fds),
	     (int)CLAMP(ceil(1000 * (until - clock_seconds())), 0, G_MAXINT));
	interrupt_wake_clear();
	queue_drain(watch->monitor);
}

static void stop_worker(Watch *watch)
{
	double deadline = clock_seconds() + WORKER_STOP_SECONDS;
	if (!watch->worker.pid)
		return;
	kill(watch->worker.pid, SIGTERM);
	while (clock_seconds() < deadline &&
	       !resident_has_exited(&watch->worker, &(ProcessResult){ 0 }))
		await(watch, deadline);
	end_worker(watch);
}

static bool go_round(Watch *watch, bool first, GError **error)
{
	bool fetched = clock_seconds() >= watch->fetch_at;
	if (fetched)
		fetch(watch);
	bool due = take_stock(watch) || clock_seconds() >= watch->plan_at;
	if (!(fetched && inputs_have_changed(watch)) && !due)
		return true;
	GError *failure = NULL;
	if (!replan(watch, first ? error : &failure) && first)
		return false;
	put_up_with(watch, failure);
	/* What has ended meanwhile calls for another round. */
	if (take_stock(watch))
		watch->plan_at = 0;
	return true;
}

static bool loop(Watch *watch, GError **error)
{
	for (bool first = true; interrupt_check(NULL); first = false) {
		double planned = watch->plan_at, fetched = watch->fetch_at;
		if (!go_round(watch, first, error) || !tend_worker(watch, error))
			return false;
		if (planned != watch->plan_at || fetched != watch->fetch_at)
			push(watch);
		if (watch->request->once && !watch->tickets->len && watch->plan_at > 0)
			break;
		double until = fmin(watch->fetch_at, watch->plan_at);
		await(watch, watch->tickets->len
				     ? fmin(until, clock_seconds() + FOREIGN_WORKER_SECONDS)
				     : until);
	}
	if (watch->request->once && watch->trouble && interrupt_check(NULL))
		g_propagate_error(error, g_steal_pointer(&watch->trouble));
	return !*error;
}

static bool choose_branches(Watch *watch, GError **error)
{
	Repo *repo = watch->session->repo;
	bool named = repo_config(repo, "crucible.remote", NULL);
	if (!remote_find(repo, NULL, &watch->remote, named ? error : NULL)) {
		watch->plan.branches = "refs/heads/";
		return !named;
	}
	g_autofree char *folder = g_strdup_printf("refs/remotes/%s/", watch->remote.folder);
	watch->plan.branches = text_intern_string(folder);
	watch->remote.timeout = EXCHANGE_SECONDS;
	return true;
}

bool watching_run(Session *session, const WatchRequest *request, GError **error)
{
	Repo *repo = session->repo;
	g_autoptr(Lock) lock = repo_lock(repo, "watch", LOCK_EXCLUSIVE, error);
	if (!lock && !*error)
		session_say(session, SAY_NOTICE,
			    "another 'git crucible watch' is at work in this repository");
	Watch watch = { session, request, .plan = { .backfill = request->backfill } };
	if (!lock || !(watch.plan.slots = worker_slots(repo, NULL, 1, error)) ||
	    !choose_branches(&watch, error) || (watch.monitor = queue_monitor(repo, error)) < 0)
		return !*error;
	/* An earlier watch may have been stopped before it could. */
	watch.unscanned = true;
	watch.tickets = queue_tickets(repo);
	interrupt_defer();
	bool sound = loop(&watch, error);
	stop_worker(&watch);
	close(watch.monitor);
	g_ptr_array_unref(watch.tickets);
	g_free(watch.inputs);
	g_clear_error(&watch.trouble);
	return sound;
}

#include "jobs/plan.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/history.h"
#include "jobs/campaign.h"
#include "jobs/journal.h"
#include "notes/rating.h"

#define KEY_DIGITS 16

/* What has been queued once is not queued again, so a commit that fails is not built for ever. */
#define TRIED_FOLDER "tried"

/* One experiment, with those of its summaries that can be measured. */
typedef struct {
	const Experiment *experiment;
	GPtrArray *subjects;
} Target;

typedef struct {
	Session *session;
	const PlanRequest *request;
	char *tried;     /* the folder */
	GPtrArray *tips; /* "COMMIT REF" */
	History *history;
	Ratings *ratings;
	GHashTable *queued; /* key to ticket, until it is found to be due still */
	GHashTable *seen;   /* keys */
	int room;           /* for tags and backfill */
	GError *error;
} Plan;

static void plan_release(Plan *plan)
{
	g_free(plan->tried);
	g_ptr_array_unref(plan->tips);
	history_free(plan->history);
	ratings_free(plan->ratings);
	g_hash_table_unref(plan->queued);
	g_hash_table_unref(plan->seen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_release)

/* A mark holds its job's id. */
static bool was_tried(const Plan *plan, const char *mark)
{
	g_autofree char *id = files_read(mark);
	g_autoptr(Job) job =
		*id && plan->request->retry ? job_load(plan->session->repo, id, NULL) : NULL;
	return *id && !(job && job->state == JOB_FAILED && job->blameless);
}

/* `identity` tells this piece of work from all others. */
static void offer(Plan *plan, const char *const *command, Priority priority,
		  const char *const *identity)
{
	char *key = text_digest(KEY_DIGITS, identity);
	g_autofree char *mark = g_build_filename(plan->tried, key, NULL);
	if (!g_hash_table_add(plan->seen, key) || plan->error)
		return;
	const char *ticket = g_hash_table_lookup(plan->queued, key);
	bool waits = g_hash_table_remove(plan->queued, key);
	if (!waits && was_tried(plan, mark))
		return;
	plan->room -= priority >= PRIORITY_TAG;
	g_autoptr(Job) job = waits ? NULL
				   : queue_add(plan->session->repo,
					       &(Order){ command, priority, key }, &plan->error);
	if (waits || job)
		files_write(mark, job ? job->id : ticket_job(ticket), &plan->error);
}

static bool has_value(const GPtrArray *measurements, const Subject *subject)
{
	ptr_array_each (const Measurement, measurement, measurements) {
		const Series *series = &measurement->series;
		if (series->platform == subject->series.platform &&
		    series->recipe == subject->series.recipe &&
		    series_selected((const char *[]){ subject->series.name, NULL }, series->name))
			return true;
	}
	return false;
}

static bool is_measured(Plan *plan, const Target *target, const char *commit)
{
	g_autoptr(GPtrArray) measurements =
		plan->error ? NULL
			    : ratings_read(plan->ratings, commit,
					   (const char *[]){ target->experiment->name, NULL },
					   &plan->error);
	ptr_array_each (const Subject, subject, target->subjects)
		if (measurements && !has_value(measurements, subject))
			return false;
	return true;
}

/* `occasion` is what may happen only once; usually the commit itself. */
static void offer_commit(Plan *plan, const Target *target, const char *commit, Priority priority,
			 const char *occasion)
{
	const char *name = target->experiment->name;
	if (is_measured(plan, target, commit))
		return;
	g_autoptr(GString) recipes = g_string_new("");
	ptr_array_each (const Subject, subject, target->subjects)
		g_string_append(g_string_append(recipes, subject->series.recipe),
				subject->series.platform);
	const char *const *command =
		*name == '-' ? GIT_ARGS("run", "--rev", commit, "--no-bisect", "--", name)
			     : GIT_ARGS("run", name, "--rev", commit, "--no-bisect");
	offer(plan, command, priority, GIT_ARGS(name, recipes->str, occasion));
}

static void plan_every_commit(Plan *plan, const Target *target, int tip)
{
	const History *history = plan->history;
	int base = tip;
	while (base != NO_NODE && !is_measured(plan, target, history_id(history, base)))
		base = graph_parent(history->graph, base, 0);
	g_autoptr(GArray) nodes = base == NO_NODE ? g_array_append_val(array_new(int), tip)
						  : graph_range(history->graph, base, tip);
	for (guint i = nodes->len; i--;) {
		const char *commit = history_id(history, array_data(int, nodes)[i]);
		offer_commit(plan, target, commit, PRIORITY_HEAD, commit);
	}
}

static int tip_node(const Plan *plan, const char *tip)
{
	g_autofree char *commit = g_strndup(tip, strcspn(tip, " "));
	return history_node(plan->history, commit);
}

static void plan_heads(Plan *plan, const Target *target)
{
	const Schedule *schedule = &target->experiment->timing;
	ptr_array_each (const char, tip, plan->tips) {
		g_autofree char *commit = g_strndup(tip, strcspn(tip, " "));
		g_autofree char *period =
			schedule->interval > 0
				? g_strdup_printf("%s %.0f", strchr(tip, ' '),
						  floor((double)g_get_real_time() / G_USEC_PER_SEC /
							schedule->interval))
				: NULL;
		if (schedule->every_commit && tip_node(plan, tip) != NO_NODE)
			plan_every_commit(plan, target, tip_node(plan, tip));
		else
			offer_commit(plan, target, commit, PRIORITY_HEAD, period ? period : commit);
	}
}

/* The tags since the newest one that is measured; if none is, that newest one. */
static void plan_tags(Plan *plan, const Target *target, GHashTable *tagged)
{
	g_autoptr(GPtrArray) due = g_ptr_array_new();
	bool anchored = false;
	ptr_array_each (char, commit, plan->history->ids) {
		if (!g_hash_table_contains(tagged, commit))
			continue;
		anchored = is_measured(plan, target, commit);
		if (anchored && !plan->request->backfill)
			break;
		g_ptr_array_add(due, commit);
	}
	guint count = anchored || plan->request->backfill ? due->len : MIN(due->len, 1);
	for (guint i = count; plan->room > 0 && i--;)
		offer_commit(plan, target, due->pdata[i], PRIORITY_TAG, due->pdata[i]);
}

/* Counted from the root, so that the coarse points stay where they are as the branch grows. */
static void plan_backfill(Plan *plan, const GArray *targets, int tip)
{
	g_autoptr(GPtrArray) line = g_ptr_array_new();
	for (int node = tip; node != NO_NODE; node = graph_parent(plan->history->graph, node, 0))
		g_ptr_array_add(line, (char *)history_id(plan->history, node));
	guint widest = 1U << g_bit_storage(line->len);
	for (guint stride = widest; stride && plan->room > 0; stride /= 2) {
		for (guint at = stride % widest; at < line->len && plan->room > 0;
		     at += 2 * stride) {
			const char *commit = line->pdata[line->len - 1 - at];
			array_each (Target, target, targets)
				offer_commit(plan, target, commit, PRIORITY_BACKFILL, commit);
		}
	}
}

static const Subject *find_subject(const GPtrArray *subjects, const Config *config,
				   const Series *series)
{
	const Summary *report = config_report(config, series->name);
	const Summary *settings = config_summary(config, series->name);
	ptr_array_each (const Subject, subject, subjects)
		if (subject->summary == (report ? report : settings) && settings->bisect &&
		    subject->series.platform == series->platform &&
		    subject->series.recipe == series->recipe)
			return subject;
	return NULL;
}

/* One that is under way in another clone, or that a person has stopped, is left alone. */
static bool wants_hunt(const Plan *plan, const Regression *lead)
{
	const HuntRecord *hunt = regression_hunt(lead);
	const Repo *repo = plan->session->repo;
	return hunting_is_due(repo, lead) && !lead->culprits->len &&
	       (!hunt || (hunt->state == HUNT_RUNNING && journal_began_here(repo, hunt))) &&
	       history_node(plan->history, move_until(&lead->move)) != NO_NODE;
}

static void plan_hunts(Plan *plan, const GPtrArray *subjects)
{
	g_autoptr(Ledger) ledger = ledger_load(plan->session->store, &plan->error);
	if (!ledger)
		return;
	ptr_array_each (const Regression, lead, ledger->regressions) {
		const Move *move = &lead->move;
		const Subject *subject =
			find_subject(subjects, plan->session->config, &move->series);
		if (!subject || !wants_hunt(plan, lead))
			continue;
		g_autofree char *budget = g_strdup_printf("--budget=%gs", subject->summary->budget);
		bool bounded = subject->openings && subject->summary->budget > 0;
		/* The benchmarks of one report over one range are one piece of work. */
		offer(plan, GIT_ARGS("bisect", lead->id, bounded ? budget : NULL), PRIORITY_HUNT,
		      GIT_ARGS(subject->series.name, subject->series.recipe, move_after(move),
			       move_until(move)));
	}
}

static bool load_branches(Plan *plan, GError **error)
{
	const PlanRequest *request = plan->request;
	g_autoptr(GPtrArray) refs = git_lines(
		GIT_ARGS("for-each-ref", "--format=%(objectname) %(refname)", request->branches),
		NULL, error);
	if (!refs)
		return false;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	if (!request->backfill)
		g_strv_builder_add(builder, "--max-count=" G_STRINGIFY(LIMIT_PLANNED_HISTORY));
	ptr_array_each (char, line, refs) {
		const char *name = strchr(line, ' ') + 1 + strlen(request->branches);
		if (!strcmp(name, "HEAD") || !config_tracks(plan->session->config, name))
			continue;
		g_ptr_array_add(plan->tips, g_strdup(line));
		g_strv_builder_add(builder, g_strdelimit(line, " ", '\0'));
	}
	if (!plan->tips->len)
		return error_fail(
			error, ERROR_INPUT,
			"no branch under %s is tracked; name one with 'branch = NAME' in the "
			"[crucible] section of " CONFIG_FILE,
			request->branches);
	g_auto(GStrv) revisions = g_strv_builder_end(builder);
	plan->history = history_walk((const char *const *)revisions, NULL, NULL, error);
	return plan->history != NULL;
}

static void target_clear(void *target)
{
	g_ptr_array_unref(((Target *)target)->subjects);
}

static GArray *list_targets(const Config *config, const GPtrArray *subjects)
{
	GArray *targets = array_new(Target);
	g_array_set_clear_func(targets, target_clear);
	ptr_array_each (const Experiment, experiment, config->experiments) {
		Target target = { experiment, g_ptr_array_new() };
		ptr_array_each (Subject, subject, subjects)
			if (subject->summary->experiment == experiment)
				g_ptr_array_add(target.subjects, subject);
		g_array_append_val(targets, target);
	}
	return targets;
}

static void withdraw(void *key, void *ticket, void *data)
{
	const Plan *plan = data;
	g_autofree char *mark = g_build_filename(plan->tried, key, NULL);
	if (queue_withdraw(plan->session->repo, ticket))
		files_remove(mark, NULL);
}

static bool plan_all(Plan *plan, const GPtrArray *subjects, GError **error)
{
	g_autoptr(GHashTable) tagged = load_branches(plan, error) ? commits_tagged(error) : NULL;
	if (!tagged)
		return false;
	g_autoptr(GArray) targets = list_targets(plan->session->config, subjects);
	plan_hunts(plan, subjects);
	array_each (Target, target, targets)
		plan_heads(plan, target);
	array_each (Target, target, targets)
		plan_tags(plan, target, tagged);
	for (guint i = 0; plan->request->backfill && i < plan->tips->len; i++)
		plan_backfill(plan, targets, tip_node(plan, plan->tips->pdata[i]));
	if (plan->error) {
		g_propagate_error(error, plan->error);
		return false;
	}
	g_hash_table_foreach(plan->queued, withdraw, plan);
	return true;
}

bool plan_apply(Session *session, const PlanRequest *request, GError **error)
{
	/* Before the notes are read, so that a job which ends meanwhile is not queued again. */
	g_autoptr(GPtrArray) tickets = queue_tickets(session->repo);
	g_auto(Plan) plan = { session,
			      request,
			      repo_state_folder(session->repo, TRIED_FOLDER, error),
			      ptr_array_owning(g_free),
			      NULL,
			      ratings_new(session->store),
			      string_table_new(NULL),
			      string_table_owning(NULL),
			      request->slots + 1 };
	ptr_array_each (char, ticket, tickets)
		if (*ticket_key(ticket))
			g_hash_table_insert(plan.queued, (char *)ticket_key(ticket), ticket);
	g_autoptr(GPtrArray) summaries =
		plan.tried && store_refresh(session->store, error)
			? config_select(session->config, (const char *[]){ NULL }, error)
			: NULL;
	g_autoptr(Runner) runner = runner_new(session);
	g_autoptr(GPtrArray) subjects =
		summaries ? runner_prepare_all(runner, summaries, error) : NULL;
	return subjects && plan_all(&plan, subjects, error);
}

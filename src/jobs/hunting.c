#include "jobs/hunting.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "jobs/comparing.h"
#include "jobs/journal.h"
#include "jobs/priors.h"
#include "jobs/range.h"
#include "measure/executor.h"

/* Further runs of commits that are already built are written together, this often. */
#define WRITE_SECONDS 2
#define LEADERS_SHOWN 2

typedef struct {
	Runner *runner;
	const HuntRequest *request;
	Subject *subject;
	Ledger *ledger;
	History *history;
	Priors priors;
	Journal journal;
	Hunt *hunt;
	const char *hunt_unit; /* that its criterion was worked out in */
	const HuntStatus *status;
	Cost start;
	bool raised;          /* the regression is in the store */
	bool probed;          /* a commit has had its first run since the journal was written */
	GHashTable *failures; /* commit to message */
} Hunting;

static void hunting_release(Hunting *hunting)
{
	hunting->runner->builds.owner = NULL;
	hunt_free(hunting->hunt);
	journal_release(&hunting->journal);
	priors_release(&hunting->priors);
	history_free(hunting->history);
	ledger_free(hunting->ledger);
	g_hash_table_unref(hunting->failures);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hunting, hunting_release)

void hunt_report_free(HuntReport *report)
{
	if (!report)
		return;
	hunt_record_free(report->record);
	g_array_unref(report->probabilities);
	g_free(report->failure);
	g_free(report);
}

static const char *commit_of(const Hunting *hunting, int node)
{
	return g_intern_string(history_id(hunting->history, node));
}

static void tell(Hunting *hunting, const RunRecord *run)
{
	int node = history_node(hunting->history, run->commit);
	if (node != NO_NODE && isnan(run->value))
		hunt_skip(hunting->hunt, node);
	else if (node != NO_NODE)
		hunt_observe(hunting->hunt, (Reading){ node, run->value, run->sitting });
}

/* Makes the hunt from the journal. It is made again if only a run could tell the unit. */
static void replay(Hunting *hunting)
{
	HuntRecord *record = hunting->journal.record;
	const Subject *subject = hunting->subject;
	HuntRules rules = hunting->request->rules;
	rules.criterion = subject->criterion;
	rules.exact = subject->exact;
	rules.automatic |= !subject->threshold;
	record->series = subject->series;
	hunting->hunt_unit = subject->unit_known ? subject->series.unit : NULL;
	hunt_free(hunting->hunt);
	hunting->hunt =
		hunt_new(hunting->history->graph, history_node(hunting->history, record->good),
			 history_node(hunting->history, record->bad), &rules);
	priors_apply(&hunting->priors, hunting->hunt, subject->series.unit);
	array_each (RunRecord, run, record->runs)
		tell(hunting, run);
}

static bool is_built(const Hunting *hunting, const char *commit)
{
	return builds_find(&hunting->runner->builds, hunting->subject->blueprint, commit) != NULL;
}

static void decide(Hunting *hunting)
{
	Runner *runner = hunting->runner;
	if (!hunting->hunt || (hunting->subject->unit_known && !hunting->hunt_unit))
		replay(hunting);
	if (runner->builds.count && runner->runs)
		hunt_set_costs(hunting->hunt, runner->builds.seconds / runner->builds.count,
			       runner->run_seconds / runner->runs *
				       subject_runs_per_reading(hunting->subject));
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	array_each (RunRecord, run, hunting->journal.record->runs) {
		int node = g_hash_table_add(seen, (char *)run->commit)
				   ? history_node(hunting->history, run->commit)
				   : NO_NODE;
		if (node != NO_NODE)
			hunt_set_built(hunting->hunt, node, is_built(hunting, run->commit));
	}
	hunting->status = hunt_decide(hunting->hunt);
}

static Move move_so_far(const Hunting *hunting)
{
	const HuntRecord *record = hunting->journal.record;
	const HuntStatus *status = hunting->status;
	return (Move){ record->series,
		       status->criterion,
		       { record->good, status->good },
		       { record->bad, status->bad } };
}

/* Brings the record up to the hunt's status, and raises the regression once the ends differ. */
static void update_record(Hunting *hunting)
{
	HuntRecord *record = hunting->journal.record;
	g_array_set_size(record->probes, 0);
	array_each (Probe, probe, hunting->status->probes)
		g_array_append_val(record->probes,
				   ((ProbeRecord){ commit_of(hunting, probe->node), probe->verdict,
						   probe->value, probe->runs }));
	if (!hunting->status->ends_differ || hunting->raised)
		return;
	Move move = move_so_far(hunting);
	if (!ledger_get(hunting->ledger, record->regression))
		regression_add(hunting->runner->session->store, &move);
	hunting->raised = true;
}

static void say_status(const Hunting *hunting)
{
	const HuntStatus *status = hunting->status;
	g_autoptr(GString) text = g_string_new(hunt_phase_names[status->phase]);
	const Suspect *suspects = array_data(Suspect, status->suspects);
	if (!status->noisy)
		g_string_append_printf(text, ", %u commit%s left", status->suspects->len,
				       text_plural(status->suspects->len));
	for (guint i = 0; status->noisy && i < MIN(status->suspects->len, LEADERS_SHOWN) &&
			  suspects[i].probability >= 0.01;
	     i++)
		g_string_append_printf(text, ", " SHORT_ID " %.0f%%",
				       commit_of(hunting, suspects[i].node),
				       floor(100 * suspects[i].probability));
	if (isfinite(status->steps_left))
		g_string_append_printf(text, ", about %.0f %s%s to go", ceil(status->steps_left),
				       status->noisy ? "run" : "step",
				       text_plural((size_t)ceil(status->steps_left)));
	session_say(hunting->runner->session, SAY_STATUS, "%s", text->str);
}

static void drop_needless_builds(Hunting *hunting)
{
	Builds *builds = &hunting->runner->builds;
	g_autoptr(GPtrArray) needless = g_ptr_array_new();
	for (const GList *link = builds->kept.head; link; link = link->next) {
		const char *commit = g_intern_string(((Build *)link->data)->job->commit);
		int node = history_node(hunting->history, commit);
		if (node == NO_NODE ||
		    (node != hunting->status->next && !hunt_may_revisit(hunting->hunt, node)))
			g_ptr_array_add(needless, (char *)commit);
	}
	ptr_array_each (const char, commit, needless)
		builds_drop(builds, commit);
}

static bool probe(Hunting *hunting, int node, GError **error)
{
	Runner *runner = hunting->runner;
	const char *commit = commit_of(hunting, node);
	bool was_built = is_built(hunting, commit);
	g_autoptr(GError) failure = NULL;
	double value;
	bool was_clean = runner->builds.clean;
	/* Stale outputs at an end could hide the whole change. */
	runner->builds.clean |=
		commit == hunting->journal.record->good || commit == hunting->journal.record->bad;
	bool measured = runner_read(runner, hunting->subject, commit, &value, &failure);
	runner->builds.clean = was_clean;
	if (!measured) {
		if (!error_is_commits(failure)) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		value = error_is(failure, ERROR_TIMEOUT) ? INFINITY : NAN;
		g_hash_table_insert(hunting->failures, (char *)commit, g_strdup(failure->message));
		session_say(runner->session, SAY_NOTICE, "%.*s (job %s)",
			    (int)strcspn(failure->message, "\n"), failure->message,
			    runner->builds.last_job);
	}
	const Build *build = builds_find(&runner->builds, hunting->subject->blueprint, commit);
	journal_add_run(&hunting->journal, commit, value,
			build ? build->job->id : runner->builds.last_job);
	const GArray *runs = hunting->journal.record->runs;
	tell(hunting, &array_data(RunRecord, runs)[runs->len - 1]);
	if (build && !was_built && executor_needs_quiet(hunting->subject->summary))
		priors_note_build(&hunting->priors, hunting->hunt, node, build);
	hunting->probed |= !was_built || failure;
	return true;
}

static bool out_of_budget(const Hunting *hunting)
{
	Budget budget = hunting->request->budget;
	Cost cost = runner_cost(hunting->runner, hunting->start);
	if (!budget.runs && !(budget.seconds > 0) && hunting->status->noisy)
		budget.runs = MOST_RUNS * subject_runs_per_reading(hunting->subject);
	return budget_is_spent(&budget, &cost);
}

static bool search(Hunting *hunting, GError **error)
{
	for (;;) {
		decide(hunting);
		update_record(hunting);
		const HuntStatus *status = hunting->status;
		hunting->journal.record->state = status->state;
		if (status->state != HUNT_RUNNING)
			return true;
		if (out_of_budget(hunting)) {
			hunting->journal.record->state = HUNT_INCONCLUSIVE;
			return true;
		}
		/* A build may take long, so nothing is left unwritten before one. */
		bool waiting = hunting->journal.written < hunting->journal.record->runs->len;
		bool due = hunting->probed ||
			   !is_built(hunting, commit_of(hunting, status->next)) ||
			   runner_unrecorded_seconds(hunting->runner) >= WRITE_SECONDS;
		if (waiting && due && !journal_write(&hunting->journal, error))
			return false;
		hunting->probed = false;
		say_status(hunting);
		drop_needless_builds(hunting);
		if (!interrupt_check(error) || !probe(hunting, status->next, error))
			return false;
	}
}

/* Names the failure that stands in the way: one among the suspects, or else any. */
static void blame_failure(const Hunting *hunting, HuntReport *report)
{
	HuntRecord *record = hunting->journal.record;
	const char *commit = NULL;
	array_each (ProbeRecord, probe, record->probes) {
		bool is_end = probe->commit == record->good || probe->commit == record->bad;
		if (probe->verdict == VERDICT_SKIPPED &&
		    g_hash_table_contains(hunting->failures, probe->commit) &&
		    (!commit || is_end || g_ptr_array_find(record->suspects, probe->commit, NULL)))
			commit = probe->commit;
	}
	record->job = commit ? g_hash_table_lookup(hunting->journal.jobs, commit) : NULL;
	report->failure = g_strdup(g_hash_table_lookup(hunting->failures, commit));
}

static HuntReport *conclude(Hunting *hunting)
{
	const HuntStatus *status = hunting->status;
	HuntRecord *record = hunting->journal.record;
	g_autoptr(GArray) range =
		graph_range(hunting->history->graph, history_node(hunting->history, record->good),
			    history_node(hunting->history, record->bad));
	HuntReport *report = g_new(HuntReport, 1);
	*report = (HuntReport){ NULL,
				array_new(double),
				move_so_far(hunting),
				hunting->raised,
				(int)range->len,
				status->noisy,
				status->noise,
				status->hiding,
				status->confidence };
	array_each (Culprit, culprit, status->culprits)
		g_array_append_val(
			record->culprits,
			((Blame){ commit_of(hunting, culprit->node), culprit->before,
				  culprit->after, culprit->margin, culprit->confidence }));
	array_each (Suspect, suspect, status->suspects) {
		g_ptr_array_add(record->suspects, (char *)commit_of(hunting, suspect->node));
		g_array_append_val(report->probabilities, suspect->probability);
	}
	if (record->state == HUNT_FAILED)
		blame_failure(hunting, report);
	return report;
}

/* Leaves in `*held` whether every culprit is still worse than its parent when both are built clean.
 */
static bool confirm_clean(Hunting *hunting, bool *held, GError **error)
{
	Runner *runner = hunting->runner;
	runner->builds.clean = true;
	array_each (Blame, blame, hunting->journal.record->culprits) {
		int node = history_node(hunting->history, blame->commit);
		const char *parent =
			commit_of(hunting, graph_parent(hunting->history->graph, node, 0));
		session_say(runner->session, SAY_NOTICE,
			    "confirming " SHORT_ID " from clean builds", blame->commit);
		g_auto(Contrast) contrast = { hunting->subject, .any_change = true };
		if (!comparing_run(runner,
				   &(ComparingRequest){ parent, blame->commit,
							hunting->request->rules.confidence },
				   &contrast, 1, error))
			return false;
		double change = fabs(contrast.result.head - contrast.result.base);
		bool hangs = isinf(blame->after) && contrast.head_failed &&
			     error_is(contrast.failure, ERROR_TIMEOUT);
		*held &= hangs || (contrast.result.verdict == CHANGE_WORSE &&
				   change >= fabs(blame->after - blame->before) / 2);
		if (*held && hunting->subject->exact &&
		    graph_parent_count(hunting->history->graph, node) == 1)
			*blame = (Blame){ blame->commit, contrast.result.base, contrast.result.head,
					  0, blame->confidence };
	}
	return true;
}

/* What this process measured in the range, just before, counts as the hunt's own. */
static void adopt_readings(Hunting *hunting)
{
	array_each (Taken, taken, hunting->runner->taken)
		if (taken->subject == hunting->subject &&
		    history_node(hunting->history, taken->commit) != NO_NODE)
			journal_add_run(&hunting->journal, taken->commit, taken->value, NULL);
}

static bool resume_units(Hunting *hunting, const HuntRecord *resumed, GError **error)
{
	bool measured = false;
	array_each (RunRecord, run, resumed->runs)
		measured |= isfinite(run->value);
	if (measured && !subject_adopt_unit(hunting->subject, resumed->series.unit, error))
		return false;
	array_each (RunRecord, run, hunting->journal.record->runs)
		if (isfinite(run->value))
			run->value = quantity_in((Quantity){ run->value, resumed->series.unit },
						 hunting->subject->series.unit);
	session_say(hunting->runner->session, SAY_NOTICE,
		    "going on with the hunt %s, from %u run%s", resumed->id, resumed->runs->len,
		    text_plural(resumed->runs->len));
	return true;
}

static bool ran_inside(const HuntRecord *hunt)
{
	array_each (ProbeRecord, probe, hunt->probes)
		if (probe->verdict != VERDICT_INCONCLUSIVE &&
		    strcmp(probe->commit, hunt->good) != 0 && strcmp(probe->commit, hunt->bad) != 0)
			return true;
	return false;
}

static const HuntRecord *find_resumable(const Hunting *hunting, const HuntRecord *wanted)
{
	const HuntRules *rules = &hunting->request->rules;
	bool asks_more = rules->thorough || rules->confidence > DEFAULT_CONFIDENCE;
	const HuntRecord *hunt = journal_find_resumable(hunting->runner->session->repo,
							hunting->ledger, wanted, asks_more);
	/* One that got no further than its ends may not have found a good one yet. */
	bool doubtful = hunt && !wanted->good && !ledger_get(hunting->ledger, hunt->regression) &&
			!ran_inside(hunt);
	return doubtful ? NULL : hunt;
}

static bool begin(Hunting *hunting, bool afresh, GError **error)
{
	const HuntRequest *request = hunting->request;
	Runner *runner = hunting->runner;
	Session *session = runner->session;
	g_autoptr(HuntRecord) record = hunt_record_new();
	record->series = hunting->subject->series;
	record->good = g_intern_string(request->good);
	record->bad = g_intern_string(request->bad);
	record->first_parent = request->rules.first_parent;
	record->strategy = strategy_names[request->rules.strategy];
	record->command = g_intern_string(request->command);
	hunting->ledger = ledger_load(session->store, error);
	if (!hunting->ledger)
		return false;
	const HuntRecord *resumed = afresh ? NULL : find_resumable(hunting, record);
	if (!record->good)
		record->good = resumed ? g_intern_string(resumed->good)
				       : range_seek_good(runner, hunting->subject, record->bad,
							 request->rules.confidence, request->budget,
							 error);
	hunting->history =
		record->good ? range_load(session->repo, record->good, record->bad, error) : NULL;
	if (!hunting->history ||
	    !priors_load(&hunting->priors, session, hunting->subject, hunting->history,
			 record->good, record->bad, error) ||
	    !journal_open(&hunting->journal, runner, hunting->ledger, g_steal_pointer(&record),
			  resumed, error) ||
	    (resumed && !resume_units(hunting, resumed, error)))
		return false;
	if (afresh) {
		priors_forget_values(&hunting->priors);
		runner_forget(runner, hunting->subject);
	}
	adopt_readings(hunting);
	runner->builds.owner = hunting->journal.record->id;
	return true;
}

static HuntReport *hunt_once(Runner *runner, const HuntRequest *request, Cost start, bool *held,
			     GError **error)
{
	g_auto(Hunting) hunting = { runner, request, request->subject, .start = start,
				    .failures = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
	if (!begin(&hunting, !*held, error))
		return NULL;
	g_autoptr(GError) failure = NULL;
	HuntRecord *record = hunting.journal.record;
	search(&hunting, &failure);
	session_say(runner->session, SAY_STATUS, "%s", "");
	g_autoptr(HuntReport) report = conclude(&hunting);
	*held = true;
	if (!failure && request->subject->blueprint->experiment->incremental &&
	    !runner->builds.clean)
		confirm_clean(&hunting, held, &failure);
	if (failure || !*held) {
		record->state = *held ? HUNT_CANCELLED : HUNT_FAILED;
		g_array_set_size(record->culprits, 0);
	}
	record->cost = runner_cost(runner, start);
	if (!journal_close(&hunting.journal, error))
		return NULL;
	if (failure && !error_is(failure, ERROR_INTERRUPTED)) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return NULL;
	}
	report->record = g_steal_pointer(&hunting.journal.record);
	return g_steal_pointer(&report);
}

HuntReport *hunting_run(Runner *runner, const HuntRequest *request, GError **error)
{
	Cost start = runner_cost(runner, (Cost){ 0 });
	bool held = true;
	HuntReport *report = hunt_once(runner, request, start, &held, error);
	if (report && !held) {
		session_say(runner->session, SAY_WARNING,
			    "clean builds do not bear that out, so incremental ones cannot be "
			    "trusted here; hunting again without them");
		HuntRequest again = *request;
		again.good = report->record->good;
		hunt_report_free(report);
		report = hunt_once(runner, &again, start, &held, error);
	}
	runner->builds.clean = false;
	return report;
}

bool hunting_is_for_limit(const Move *move)
{
	return criterion_over_limit(&move->criterion, move->baseline.value) &&
	       !criterion_regressed(&move->criterion, move->baseline.value, move->detected.value);
}

bool hunting_is_due(const Repo *repo, const Regression *regression)
{
	const HuntRecord *hunt = regression_hunt(regression);
	if (regression->lead->decision.resolved)
		return false;
	return !hunt || hunt->state == HUNT_CANCELLED ||
	       (hunt->state == HUNT_RUNNING && !journal_is_live(repo, hunt));
}

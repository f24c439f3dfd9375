#include "jobs/hunting.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/comparing.h"
#include "jobs/range.h"
#include "jobs/search.h"
#include "jobs/search_games.h"
#include "jobs/suite.h"
#include "measure/machine.h"

#define CLEARED 0.01 /* probability */

void hunt_report_free(HuntReport *report)
{
	if (!report)
		return;
	hunt_record_free(report->record);
	g_array_unref(report->probabilities);
	g_free(report->failure);
	g_ptr_array_unref(report->remarks);
	g_free(report);
}

/* Names the failure that stands in the way: one among the suspects, or else any. */
static void blame_failure(const Search *search, HuntReport *report)
{
	HuntRecord *record = search->journal.record;
	const char *commit = NULL;
	array_each (ProbeRecord, probe, record->probes) {
		bool is_end = probe->commit == record->good || probe->commit == record->bad;
		if (probe->verdict == VERDICT_SKIPPED &&
		    g_hash_table_contains(search->failures, probe->commit) &&
		    (!commit || is_end || g_ptr_array_find(record->suspects, probe->commit, NULL)))
			commit = probe->commit;
	}
	record->job = commit ? g_hash_table_lookup(search->journal.jobs, commit) : NULL;
	report->failure = g_strdup(g_hash_table_lookup(search->failures, commit));
}

static HuntReport *conclude(Search *search)
{
	const HuntStatus *status = search->status;
	HuntRecord *record = search->journal.record;
	g_autoptr(GArray) range =
		graph_range(search->history->graph, history_node(search->history, record->good),
			    history_node(search->history, record->bad));
	HuntReport *report = g_new(HuntReport, 1);
	*report = (HuntReport){ NULL,
				array_new(double),
				search_move(search),
				search->raised,
				(int)range->len,
				status->noisy,
				status->noise,
				status->hiding,
				status->confidence,
				.engine = search->playing,
				.remarks = ptr_array_owning(g_free) };
	array_each (Culprit, culprit, status->culprits)
		g_array_append_val(
			record->culprits,
			((Blame){ search_commit(search, culprit->node), culprit->before,
				  culprit->after, culprit->margin, culprit->confidence }));
	double rest = 0;
	array_each (Suspect, suspect, status->suspects)
		rest += suspect->probability;
	array_each (Suspect, suspect, status->suspects) {
		/* They come likeliest first, and the last few are as good as cleared. */
		if (rest < CLEARED && record->suspects->len)
			break;
		rest -= suspect->probability;
		g_ptr_array_add(record->suspects, (char *)search_commit(search, suspect->node));
		g_array_append_val(report->probabilities, suspect->probability);
	}
	if (record->state == HUNT_FAILED)
		blame_failure(search, report);
	if (search->playing)
		search_games_remark(search, report->remarks);
	return report;
}

/* Leaves in `*held` whether every culprit is still worse than its parent when both are built clean.
 */
static bool confirm_clean(Search *search, bool *held, GError **error)
{
	Runner *runner = search->runner;
	runner->builds.clean = true;
	array_each (Blame, blame, search->journal.record->culprits) {
		int node = history_node(search->history, blame->commit);
		const char *parent =
			search_commit(search, graph_parent(search->history->graph, node, 0));
		session_say(runner->session, SAY_NOTICE,
			    "confirming " SHORT_ID " from clean builds", blame->commit);
		g_auto(Contrast) contrast = { search->subject, .any_change = true };
		if (!comparing_run(runner,
				   &(ComparingRequest){ parent, blame->commit,
							search->request->rules.confidence },
				   &contrast, 1, error))
			return false;
		double change = fabs(contrast.result.head - contrast.result.base);
		bool hangs = isinf(blame->after) && contrast.head_failed &&
			     error_is(contrast.failure, ERROR_TIMEOUT);
		*held &= hangs || (contrast.result.verdict == CHANGE_WORSE &&
				   change >= fabs(blame->after - blame->before) / 2);
		if (*held && search->subject->exact &&
		    graph_parent_count(search->history->graph, node) == 1)
			*blame = (Blame){ blame->commit, contrast.result.base, contrast.result.head,
					  0, blame->confidence };
	}
	return true;
}

/* What this process measured in the range, just before, counts as the hunt's own. */
static void adopt_readings(Search *search)
{
	array_each (Taken, taken, search->runner->taken)
		if (taken->subject == search->subject &&
		    history_node(search->history, taken->commit) != NO_NODE)
			journal_add_run(&search->journal, taken->commit, taken->value, NULL);
	if (search->subject->benchmark)
		benchmark_drop_readings(search->subject->benchmark);
}

/* Brings `runs`, which are of the hunt `from`, into the subject's unit. */
static bool convert_runs(Search *search, const HuntRecord *from, GArray *runs, GError **error)
{
	array_each (RunRecord, run, runs) {
		if (!isfinite(run->value))
			continue;
		if (!subject_adopt_series(search->subject, &from->series, error))
			return false;
		run->value = quantity_in((Quantity){ run->value, from->series.unit },
					 search->subject->series.unit);
	}
	return true;
}

static bool resume(Search *search, const HuntRecord *resumed, GError **error)
{
	g_autofree char *runs = g_strdup_printf(", from %u run%s", resumed->runs->len,
						text_plural(resumed->runs->len));
	session_say(search->runner->session, SAY_NOTICE, "going on with the hunt %s%s", resumed->id,
		    search->playing ? "" : runs);
	return convert_runs(search, resumed, search->journal.record->runs, error);
}

/*
 * Exact values and games reach a hunt as measurements. What failed or hung elsewhere may work here,
 * so only the runs that finished are taken over.
 */
static bool inherit(Search *search, GError **error)
{
	Session *session = search->runner->session;
	if (search->subject->exact || search->playing)
		return true;
	g_autoptr(GPtrArray) hunts =
		journal_find_foreign(session->repo, search->ledger, search->journal.record);
	int sittings = 0;
	ptr_array_each (const HuntRecord, hunt, hunts) {
		g_autoptr(GArray) runs = array_new(RunRecord);
		int latest = 0;
		array_each (RunRecord, run, hunt->runs) {
			sittings += run->sitting != latest;
			latest = run->sitting;
			if (isfinite(run->value))
				g_array_append_val(
					runs, ((RunRecord){ run->commit, run->value, sittings }));
		}
		if (!convert_runs(search, hunt, runs, error))
			return false;
		g_array_append_vals(search->inherited, runs->data, runs->len);
		session_say(session, SAY_NOTICE,
			    "taking over %u run%s from the hunt %s of another clone", runs->len,
			    text_plural(runs->len), hunt->id);
	}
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

static const HuntRecord *find_resumable(const Search *search, const HuntRecord *wanted)
{
	const HuntRules *rules = &search->request->rules;
	bool asks_more = rules->thorough || rules->confidence > DEFAULT_CONFIDENCE;
	const HuntRecord *hunt = journal_find_resumable(search->runner->session->repo,
							search->ledger, wanted, asks_more);
	/* One that got no further than its ends may not have found a good one yet. */
	bool doubtful = hunt && !wanted->good && !ledger_get(search->ledger, hunt->regression) &&
			!ran_inside(hunt);
	return doubtful ? NULL : hunt;
}

static bool begin(Search *search, bool afresh, GError **error)
{
	const HuntRequest *request = search->request;
	Runner *runner = search->runner;
	Session *session = runner->session;
	g_autoptr(HuntRecord) record = hunt_record_new();
	record->series = search->subject->series;
	record->good = text_intern_string(request->good);
	record->bad = text_intern_string(request->bad);
	record->first_parent = request->rules.first_parent;
	record->strategy = strategy_names[request->rules.strategy];
	record->cpu = runner->launcher ? NULL : machine_cpu();
	record->command = text_intern_string(request->command);
	search->ledger = ledger_load(session->store, error);
	if (!search->ledger)
		return false;
	const HuntRecord *resumed = afresh ? NULL : find_resumable(search, record);
	if (!record->good)
		record->good = resumed ? text_intern_string(resumed->good)
				       : range_seek_good(runner, search->subject, record->bad,
							 request->rules.confidence, request->budget,
							 error);
	search->history =
		record->good ? range_load(session->repo, record->good, record->bad, error) : NULL;
	if (!search->history ||
	    !priors_load(&search->priors, session, search->subject, search->history, record->good,
			 record->bad, error) ||
	    !journal_open(&search->journal, runner, search->ledger, g_steal_pointer(&record),
			  resumed, error) ||
	    (search->subject->openings &&
	     !(search->playing = playing_new(runner, search->subject, error))) ||
	    (resumed && !resume(search, resumed, error)) || (!afresh && !inherit(search, error)))
		return false;
	if (afresh) {
		priors_forget_values(&search->priors);
		runner_forget(runner, search->subject);
	}
	adopt_readings(search);
	runner->builds.owner = search->journal.record->id;
	return true;
}

static HuntReport *hunt_once(Runner *runner, const HuntRequest *request, Cost start, bool *held,
			     GError **error)
{
	g_auto(Search) search = { runner,
				  request,
				  request->subject,
				  .start = start,
				  .failures = g_hash_table_new_full(NULL, NULL, NULL, g_free),
				  .inherited = array_new(RunRecord) };
	if (!begin(&search, !*held, error))
		return NULL;
	g_autoptr(GError) failure = NULL;
	HuntRecord *record = search.journal.record;
	search_run(&search, &failure);
	session_say(runner->session, SAY_STATUS, "%s", "");
	g_autoptr(HuntReport) report = conclude(&search);
	*held = true;
	if (!failure && request->subject->blueprint->experiment->incremental &&
	    !runner->builds.clean)
		confirm_clean(&search, held, &failure);
	if (failure || !*held) {
		record->state = *held ? HUNT_CANCELLED : HUNT_FAILED;
		g_array_set_size(record->culprits, 0);
	}
	record->cost = runner_cost(runner, start);
	if (!journal_close(&search.journal, error))
		return NULL;
	if (failure && !error_is(failure, ERROR_INTERRUPTED)) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return NULL;
	}
	report->record = g_steal_pointer(&search.journal.record);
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

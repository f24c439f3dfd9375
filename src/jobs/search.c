#include "jobs/search.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "jobs/delegating.h"
#include "jobs/search_games.h"
#include "measure/executor.h"

/* Further runs of commits that are already built are written together, this often. */
#define WRITE_SECONDS 2
#define LEADERS_SHOWN 2
#define SUSPECTS_PUBLISHED 256

void search_release(Search *search)
{
	search->runner->builds.owner = NULL;
	playing_free(search->playing);
	hunt_free(search->hunt);
	journal_release(&search->journal);
	priors_release(&search->priors);
	history_free(search->history);
	ledger_free(search->ledger);
	g_hash_table_unref(search->failures);
	g_array_unref(search->inherited);
}

const char *search_commit(const Search *search, int node)
{
	return text_intern_string(history_id(search->history, node));
}

/* `earlier` is the number of sittings that go before the run's own hunt. */
static void tell(Search *search, const RunRecord *run, int earlier)
{
	int node = history_node(search->history, run->commit);
	if (node != NO_NODE && isnan(run->value))
		hunt_skip(search->hunt, node);
	else if (node != NO_NODE && !search->playing)
		hunt_observe(search->hunt, (Reading){ node, run->value, earlier + run->sitting });
}

static int inherited_sittings(const Search *search)
{
	const GArray *runs = search->inherited;
	return runs->len ? array_data(RunRecord, runs)[runs->len - 1].sitting : 0;
}

/* Makes the hunt from the journal. It is made again if only a run could tell the unit. */
static void replay(Search *search)
{
	HuntRecord *record = search->journal.record;
	const Subject *subject = search->subject;
	HuntRules rules = search->request->rules;
	rules.criterion = subject->criterion;
	rules.exact = subject->exact;
	rules.automatic |= !subject->threshold;
	rules.paired = search->playing;
	record->series = subject->series;
	search->hunt_unit = subject->unit_known ? subject->series.unit : NULL;
	hunt_free(search->hunt);
	search->hunt = hunt_new(search->history->graph, history_node(search->history, record->good),
				history_node(search->history, record->bad), &rules);
	priors_apply(&search->priors, search->hunt, subject->series.unit);
	array_each (RunRecord, run, search->inherited)
		tell(search, run, 0);
	array_each (RunRecord, run, record->runs)
		tell(search, run, inherited_sittings(search));
}

static bool is_built(const Search *search, const char *commit)
{
	if (search->runner->launcher)
		return g_hash_table_contains(search->journal.jobs, commit);
	return builds_find(&search->runner->builds, search->subject->blueprint, commit) != NULL;
}

static void decide(Search *search)
{
	Runner *runner = search->runner;
	if (!search->hunt || (search->subject->unit_known && !search->hunt_unit))
		replay(search);
	if (runner->builds.count && runner->runs)
		hunt_set_costs(search->hunt, runner->builds.seconds / runner->builds.count,
			       runner->run_seconds / runner->runs *
				       subject_runs_per_reading(search->subject));
	if (search->playing)
		search_games_tell(search);
	/* A worker keeps its builds, as far as we can tell. */
	for (int node = 0; !runner->launcher && node < search->history->graph->count; node++)
		hunt_set_built(search->hunt, node, false);
	for (const GList *link = runner->builds.kept.head; link; link = link->next) {
		const Build *build = link->data;
		int node = history_node(search->history, build->job->commit);
		if (node != NO_NODE && build->blueprint == search->subject->blueprint)
			hunt_set_built(search->hunt, node, true);
	}
	search->status = hunt_decide(search->hunt);
}

Move search_move(const Search *search)
{
	const HuntRecord *record = search->journal.record;
	const HuntStatus *status = search->status;
	return (Move){ record->series,
		       status->criterion,
		       { record->good, status->good },
		       { record->bad, status->bad } };
}

/* Brings the record up to the hunt's status, and raises the regression once the ends differ. */
static void update_record(Search *search)
{
	HuntRecord *record = search->journal.record;
	g_array_set_size(record->probes, 0);
	array_each (Probe, probe, search->status->probes)
		g_array_append_val(record->probes,
				   ((ProbeRecord){ search_commit(search, probe->node),
						   probe->verdict, probe->value, probe->runs }));
	if (!search->status->ends_differ || search->raised)
		return;
	Move move = search_move(search);
	if (!ledger_get(search->ledger, record->regression))
		regression_add(search->runner->session->store, &move);
	search->raised = true;
}

/* For whoever is watching the job. */
static void publish(const Search *search, Job *job)
{
	const GArray *suspects = search->status->suspects;
	g_free(job->hunt);
	job->hunt = g_strdup(search->journal.record->id);
	cJSON_Delete(job->progress);
	job->progress = cJSON_CreateObject();
	json_put_string(job->progress, "phase", hunt_phase_names[search->status->phase]);
	json_put_number(job->progress, "left", suspects->len);
	cJSON *list = json_put(job->progress, "suspects", cJSON_CreateArray());
	for (guint i = 0; i < MIN(suspects->len, SUSPECTS_PUBLISHED); i++) {
		const Suspect *suspect = &array_data(Suspect, suspects)[i];
		cJSON *entry = json_append_object(list);
		json_put_string(entry, "commit", history_id(search->history, suspect->node));
		json_put_number(entry, "probability", suspect->probability);
	}
}

static void say_status(const Search *search)
{
	const HuntStatus *status = search->status;
	g_autoptr(GString) text = g_string_new(hunt_phase_names[status->phase]);
	const Suspect *suspects = array_data(Suspect, status->suspects);
	if (!status->noisy)
		g_string_append_printf(text, ", %u commit%s left", status->suspects->len,
				       text_plural(status->suspects->len));
	for (guint i = 0; status->noisy && i < MIN(status->suspects->len, LEADERS_SHOWN) &&
			  suspects[i].probability >= 0.01;
	     i++)
		g_string_append_printf(text, ", " SHORT_ID " %.0f%%",
				       search_commit(search, suspects[i].node),
				       floor(100 * suspects[i].probability));
	if (search->playing)
		search_games_describe(search, text);
	else if (isfinite(status->steps_left))
		g_string_append_printf(text, ", about %.0f %s%s to go", ceil(status->steps_left),
				       status->noisy ? "run" : "step",
				       text_plural((size_t)ceil(status->steps_left)));
	if (search->runner->session->job)
		publish(search, search->runner->session->job);
	session_say(search->runner->session, SAY_STATUS, "%s", text->str);
}

static void drop_needless_builds(Search *search)
{
	Builds *builds = &search->runner->builds;
	g_autoptr(GPtrArray) needless = g_ptr_array_new();
	for (const GList *link = builds->kept.head; link; link = link->next) {
		const char *commit = text_intern_string(((Build *)link->data)->job->commit);
		int node = history_node(search->history, commit);
		if (node == NO_NODE ||
		    (node != search->status->next && !hunt_may_revisit(search->hunt, node)))
			g_ptr_array_add(needless, (char *)commit);
	}
	ptr_array_each (const char, commit, needless)
		builds_drop(builds, commit);
}

static void note_run(Search *search, const char *commit, double value, const char *job)
{
	journal_add_run(&search->journal, commit, value, job);
	const GArray *runs = search->journal.record->runs;
	tell(search, &array_data(RunRecord, runs)[runs->len - 1], inherited_sittings(search));
}

/* Takes `failure`, and passes it on unless it is the commit's own. */
static bool note_failure(Search *search, const char *commit, GError *failure, GError **error)
{
	const char *job = search->runner->builds.last_job;
	if (!error_is_commits(failure)) {
		g_propagate_error(error, failure);
		return false;
	}
	g_hash_table_insert(search->failures, (char *)commit, g_strdup(failure->message));
	session_say(search->runner->session, SAY_NOTICE, "%.*s%s%s%s",
		    (int)strcspn(failure->message, "\n"), failure->message, job ? " (job " : "",
		    job ? job : "", job ? ")" : "");
	note_run(search, commit, error_is(failure, ERROR_TIMEOUT) ? INFINITY : NAN, job);
	search->probed = true;
	g_error_free(failure);
	return true;
}

static bool probe(Search *search, int node, GError **error)
{
	Runner *runner = search->runner;
	const char *commit = search_commit(search, node);
	bool was_built = is_built(search, commit);
	GError *failure = NULL;
	double value;
	bool was_clean = runner->builds.clean;
	/* Stale outputs at an end could hide the whole change. */
	runner->builds.clean |=
		commit == search->journal.record->good || commit == search->journal.record->bad;
	bool measured = runner_read(runner, search->subject, commit, &value, &failure);
	runner->builds.clean = was_clean;
	if (!measured)
		return note_failure(search, commit, failure, error);
	const Build *build = builds_find(&runner->builds, search->subject->blueprint, commit);
	note_run(search, commit, value, build ? build->job->id : NULL);
	if (build && !was_built && executor_needs_quiet(search->subject->summary))
		priors_note_build(&search->priors, search->hunt, node, build);
	search->probed |= !was_built;
	return true;
}

static bool probe_side_by_side(Search *search, const GArray *nodes, GError **error)
{
	Runner *runner = search->runner;
	session_say(runner->session, SAY_ACTIVITY, "building %u commit%s", nodes->len,
		    text_plural(nodes->len));
	array_each (int, node, nodes)
		if (!delegating_submit(runner, search->subject, search_commit(search, *node),
				       error))
			return false;
	g_autoptr(GArray) sample = g_array_set_size(array_new(double), 1);
	for (guint left = nodes->len; left; left--) {
		GError *failure = NULL;
		const char *commit = NULL;
		if (delegating_collect(runner, search->subject, &commit, array_data(double, sample),
				       &failure))
			note_run(search, commit,
				 runner_keep(runner, search->subject, commit, true, sample), NULL);
		else if (!note_failure(search, commit, failure, error))
			return false;
	}
	search->probed = true;
	return true;
}

static bool take_step(Search *search, GError **error)
{
	GError *failure = NULL;
	if (search->playing)
		return search_games_play(search, &failure) ||
		       note_failure(search, search->playing->venue->failed, failure, error);
	/* Workers build from nothing, which would cost an incremental experiment more than it
	 * saves. */
	bool spreads =
		search->subject->exact && !search->subject->blueprint->experiment->incremental;
	const Crew *crew = spreads ? delegating_crew(search->runner, error) : NULL;
	if (spreads && !crew)
		return false;
	g_autoptr(GArray) nodes = hunt_spread(search->hunt, crew ? crew_size(crew) : 1);
	if (nodes->len > 1)
		return probe_side_by_side(search, nodes, error);
	drop_needless_builds(search);
	return probe(search, search->status->next, error);
}

/* A build may take long, so nothing is left unwritten before one. */
static bool write_if_due(Search *search, GError **error)
{
	bool due = search->probed ||
		   !is_built(search, search_commit(search, search->status->next)) ||
		   (search->playing ? playing_is_due(search->playing)
				    : runner_unrecorded_seconds(search->runner) >= WRITE_SECONDS);
	search->probed = false;
	if (!due || !journal_is_behind(&search->journal))
		return true;
	if (search->playing)
		playing_record(search->playing);
	return journal_write(&search->journal, error);
}

bool search_is_out_of_budget(const Search *search)
{
	Budget budget = search->request->budget;
	Cost cost = runner_cost(search->runner, search->start);
	if (!budget.runs && !(budget.seconds > 0) && search->status->noisy)
		budget.runs = search->playing
				      ? MOST_GAMES
				      : MOST_RUNS * subject_runs_per_reading(search->subject);
	return budget_is_spent(&budget, &cost);
}

bool search_run(Search *search, GError **error)
{
	HuntRecord *record = search->journal.record;
	bool sound = true;
	for (;;) {
		decide(search);
		update_record(search);
		record->state = search->status->state;
		if (record->state == HUNT_RUNNING && search_is_out_of_budget(search))
			record->state = HUNT_INCONCLUSIVE;
		if (!sound || record->state != HUNT_RUNNING)
			break;
		say_status(search);
		sound = write_if_due(search, error) && interrupt_check(error) &&
			take_step(search, error);
	}
	if (search->playing) {
		venue_stop(search->playing->venue);
		playing_record(search->playing);
	}
	return sound;
}

#include "jobs/standing.h"

#include "base/containers.h"
#include "base/text.h"
#include "jobs/contest.h"
#include "notes/rating.h"

/* A drop is confirmed by playing on, to a bound that equal commits reach this rarely. */
#define FALSE_ALARMS 0.002
#define MISSES 0.05

/* Slow losses are looked for against so many rated ancestors, and tried at so many errors. */
#define LOOK_BACK 50
#define SUSPICIOUS 2.0

typedef struct {
	Playing *playing;
	SurveyResult *result;
	Ledger *ledger;
	History *history;
	int *baselines; /* by node: its closest rated ancestor */
	Cost start;
} Standing;

static void standing_release(Standing *standing)
{
	ledger_free(standing->ledger);
	history_free(standing->history);
	g_free(standing->baselines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standing, standing_release)

static bool is_rated(const Playing *playing, const char *commit)
{
	return g_hash_table_contains(playing->matches->records, text_intern_string(commit));
}

typedef struct {
	const Playing *playing;
	int rated, seen;
} Walk;

static bool visit(const char *id, const char *first_parent G_GNUC_UNUSED, void *data)
{
	Walk *walk = data;
	walk->rated += is_rated(walk->playing, id);
	return ++walk->seen < 2 || (walk->playing->matches->all->len && walk->rated <= LOOK_BACK);
}

static bool load(Standing *standing, GError **error)
{
	const Playing *playing = standing->playing;
	standing->ledger = ledger_load(playing->runner->session->store, error);
	standing->history = standing->ledger ? history_walk(GIT_ARGS(standing->result->commit),
							    visit, &(Walk){ playing }, error)
					     : NULL;
	if (!standing->history)
		return false;
	const Graph *graph = standing->history->graph;
	g_autofree bool *rated = g_new(bool, graph->count);
	for (int node = 0; node < graph->count; node++)
		rated[node] = is_rated(playing, history_id(standing->history, node));
	standing->baselines = graph_closest_marked(graph, rated);
	return true;
}

static const char *commit_at(const Standing *standing, int node)
{
	return node == NO_NODE ? NULL : text_intern_string(history_id(standing->history, node));
}

/* The ratings of all players beside the commit's own. */
static GHashTable *fit_around(const Standing *standing)
{
	return ratings_fit(standing->playing->matches->all, standing->result->commit);
}

/* Takes the baseline's value from the timeline, and the commit's as `lead` beside that. */
static void assess(Standing *standing, const char *baseline, double lead, bool worse)
{
	const Subject *subject = standing->result->subject;
	g_autoptr(GHashTable) strengths = ratings_fit(standing->playing->matches->all, NULL);
	const Strength *base = g_hash_table_lookup(strengths, baseline);
	double value = base ? base->value : 0;
	standing->result->assessment =
		(Assessment){ { subject->series,
				subject->criterion,
				{ baseline, value },
				{ standing->result->commit, value + lead } },
			      .detection = worse ? DETECT_REGRESSION : DETECT_STEADY };
}

/* Leaves in `*worse` whether the commit surely is. A commit that fails is no error. */
static bool play(Standing *standing, const char *baseline, bool *worse, GError **error)
{
	Playing *playing = standing->playing;
	SurveyResult *result = standing->result;
	const Summary *summary = result->subject->summary;
	Runner *runner = playing->runner;
	Cost cost = runner_cost(runner, standing->start);
	ContestRequest request = { baseline,
				   result->commit,
				   { { NAN, NAN, MISSES, FALSE_ALARMS } },
				   budget_left(&(Budget){ summary->budget }, &cost) };
	session_say(runner->session, SAY_NOTICE, "%s: playing " SHORT_ID " against " SHORT_ID,
		    summary->name, result->commit, baseline);
	g_auto(Contest) contest = { 0 };
	if (!contest_run(playing, &request, &contest, &result->failure)) {
		if (!error_is_commits(result->failure))
			g_propagate_error(error, g_steal_pointer(&result->failure));
		return result->failure != NULL;
	}
	const Match *match = array_data(Match, contest.matches);
	g_autofree char *score = match_describe(match);
	g_autofree char *remark = match_remark(match, &summary->conditions);
	session_say(runner->session, SAY_NOTICE, "%s%s%s%s", score,
		    contest.accepted ? "" : "; the budget is spent, and the same command goes on",
		    remark ? "\n" : "", remark ? remark : "");
	*worse = contest.result.verdict == CHANGE_WORSE;
	if (*worse || !result->measured)
		assess(standing, baseline, contest.result.head, *worse);
	result->measured = true;
	return true;
}

static bool ends_regression(const Standing *standing, const char *commit)
{
	ptr_array_each (const Regression, known, standing->ledger->all)
		if (series_same(&known->move.series, &standing->result->subject->series) &&
		    g_str_equal(known->move.detected.commit, commit))
			return true;
	return false;
}

/* The earlier ancestor that the commit has most surely fallen behind, little by little; or NULL. */
static const char *find_creep(const Standing *standing)
{
	g_autoptr(GHashTable) strengths = fit_around(standing);
	const char *found = NULL;
	double surest = SUSPICIOUS;
	for (int node = standing->baselines[0];
	     node != NO_NODE && !ends_regression(standing, commit_at(standing, node));) {
		node = standing->baselines[node];
		const Strength *strength =
			g_hash_table_lookup(strengths, commit_at(standing, node));
		if (strength && strength->anchor == standing->result->commit &&
		    strength->value >= standing->result->subject->criterion.threshold &&
		    strength->value > surest * sqrt(strength->variance)) {
			surest = strength->value / sqrt(strength->variance);
			found = commit_at(standing, node);
		}
	}
	return found;
}

static bool judge(Standing *standing, const char *baseline, bool skip_rated, GError **error)
{
	SurveyResult *result = standing->result;
	Store *store = standing->playing->runner->session->store;
	g_autoptr(GHashTable) strengths = fit_around(standing);
	const Strength *known = g_hash_table_lookup(strengths, baseline);
	bool worse = false, was_raised = ends_regression(standing, result->commit);
	/* A drop whose match was cut short would otherwise never be raised. */
	if (known && known->anchor == result->commit &&
	    (was_raised || (skip_rated && known->value < SUSPICIOUS * sqrt(known->variance)))) {
		assess(standing, baseline, -known->value, false);
		return assessment_recall(&result->assessment, store, &standing->ledger, error);
	}
	if (!play(standing, baseline, &worse, error))
		return false;
	const char *earlier = worse || result->failure ? NULL : find_creep(standing);
	if ((earlier && !play(standing, earlier, &worse, error)) ||
	    !assessment_look_up(&result->assessment, store, &standing->ledger, error))
		return false;
	if (assessment_is_news(&result->assessment))
		assessment_raise(&result->assessment, store);
	return playing_commit(standing->playing, error);
}

static bool survey_commit(Playing *playing, const char *commit, bool skip_rated, GArray *results,
			  GError **error)
{
	Runner *runner = playing->runner;
	SurveyResult result = { playing->subject, text_intern_string(commit) };
	g_auto(Standing) standing = { playing, &result, .start = runner_cost(runner, (Cost){ 0 }) };
	if (!load(&standing, error))
		return false;
	int baseline = standing.baselines[0] != NO_NODE
			       ? standing.baselines[0]
			       : graph_parent(standing.history->graph, 0, 0);
	if (baseline == NO_NODE) {
		session_say(runner->session, SAY_NOTICE,
			    "%s: there is no commit before " SHORT_ID " for it to play",
			    result.subject->series.name, commit);
		return true;
	}
	bool judged = judge(&standing, commit_at(&standing, baseline), skip_rated, error);
	g_array_append_val(results, result);
	return judged;
}

bool standing_survey(Runner *runner, const SurveyRequest *request, Subject *subject,
		     GArray *results, GError **error)
{
	g_autoptr(Playing) playing = playing_new(runner, subject, error);
	bool sound = playing != NULL;
	ptr_array_each (const char, commit, request->commits)
		sound = sound &&
			survey_commit(playing, commit, request->skip_measured, results, error);
	return sound;
}

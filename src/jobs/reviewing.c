#include "jobs/reviewing.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "git/remote.h"
#include "git/shallow.h"
#include "jobs/campaign.h"
#include "jobs/comparing.h"
#include "jobs/delegating.h"
#include "jobs/sharing.h"
#include "jobs/suite.h"
#include "jobs/survey.h"

void reviewing_release(Reviewing *reviewing)
{
	config_free(reviewing->policy);
	g_clear_pointer(&reviewing->query.rechecked, g_hash_table_unref);
	g_clear_error(&reviewing->failure);
}

static const char *resolve(const Repo *repo, const char *revision, GError **error)
{
	g_autofree char *commit = repo_resolve(repo, revision, error);
	return text_intern_string(commit);
}

static void warn_of(const Session *session, const GError *failure)
{
	if (failure)
		session_say(session, SAY_WARNING, "%s", failure->message);
}

/* Deepening never reaches a commit that is on another branch, so that is asked for by its id. */
static const char *reach(const Session *session, const char *revision, bool deepen, GError **error)
{
	Repo *repo = session->repo;
	g_autoptr(GError) failure = NULL;
	Remote remote;
	if (deepen && id_is_valid(revision) && !resolve(repo, revision, NULL) &&
	    remote_find(repo, "origin", &remote, NULL)) {
		session_say(session, SAY_NOTICE, "fetching " SHORT_ID " from %s", revision,
			    remote.label);
		remote_fetch(&remote, GIT_ARGS("--no-prune", repo->shallow ? "--depth=1" : NULL),
			     revision, NULL);
	}
	if (deepen)
		shallow_reach(repo, revision, &failure);
	warn_of(session, failure);
	return resolve(repo, revision, error);
}

/* Interned; NULL if the two share no history. */
static const char *fork_of(const char *base, const char *head)
{
	g_autofree char *fork =
		git_output(GIT_ARGS("--no-replace-objects", "merge-base", base, head), NULL, NULL);
	return text_intern_string(fork);
}

static void reach_fork(const Session *session, const char *base, const char *head)
{
	enum { FIRST_STEP = 64, LONGEST_STEP = 1 << 20 };
	Repo *repo = session->repo;
	g_autoptr(GError) failure = NULL;
	for (int step = FIRST_STEP; repo->shallow && !failure && !fork_of(base, head);
	     step = MIN(2 * step, LONGEST_STEP))
		shallow_deepen(repo, step, "find where the range begins", &failure);
	if (!failure)
		shallow_fill(repo, base, head, &failure);
	warn_of(session, failure);
}

/* The first likely main branch that lacks `head`, or else its parent. Interned. */
static const char *guess_base(const Session *session, const char *head)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_ptr_array_extend(names, session->config->branches, NULL, NULL);
	for (const char *const *name = GIT_ARGS("HEAD", "main", "master"); *name; name++)
		g_ptr_array_add(names, (char *)*name);
	ptr_array_each (const char, name, names) {
		for (const char *const *prefix = GIT_ARGS("refs/remotes/origin/", "refs/heads/");
		     *prefix; prefix++) {
			g_autofree char *ref = g_strconcat(*prefix, name, NULL);
			const char *base = resolve(session->repo, ref, NULL);
			if (base && fork_of(base, head) != head)
				return base;
		}
	}
	g_autofree char *parent = g_strconcat(head, "^", NULL);
	return text_intern_string(parent);
}

/* Sets the revisions that `range` spells, interned. */
static void split_range(const char *range, const char **base, const char **head)
{
	const char *dots = *range == ':' ? NULL : strstr(range, "..");
	g_autofree char *left = dots ? g_strndup(range, (gsize)(dots - range)) : g_strdup(range);
	const char *right = dots ? dots + strspn(dots, ".") : "";
	*base = text_intern_string(*left ? left : "HEAD");
	*head = text_intern_string(*right ? right : "HEAD");
}

/* The config as `commit` has it; not `present` if it has none. */
static Config *config_at(const char *commit, GError **error)
{
	g_autofree char *blob =
		git_output(GIT_ARGS("--no-replace-objects", "ls-tree", "--full-tree",
				    "--object-only", commit, CONFIG_FILE),
			   NULL, error);
	if (!blob || !*blob)
		return blob ? config_new() : NULL;
	g_autofree char *text = git_output(GIT_ARGS("cat-file", "blob", blob), NULL, error);
	g_autofree char *path = NULL;
	int fd = text ? g_file_open_tmp("crucible-XXXXXX", &path, error) : -1;
	if (fd < 0)
		return NULL;
	close(fd);
	Config *config = files_write(path, text, error) ? config_load_file(path, error) : NULL;
	unlink(path);
	return config;
}

/* A config that was never committed is no part of the change, and can stand in for the base's. */
static Config *load_policy(const Session *session, const char *base, const char *head,
			   GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(Config) policy = config_at(base, &failure);
	if (error_is(failure, ERROR_INPUT)) {
		session_say(session, SAY_WARNING,
			    "the default thresholds apply, since the base has a faulty %s",
			    failure->message);
		return config_new();
	}
	if (failure)
		g_propagate_error(error, g_steal_pointer(&failure));
	if (!policy || policy->present || !session->config->present)
		return g_steal_pointer(&policy);
	g_autoptr(Config) own = config_at(head, NULL);
	return own && !own->present ? config_load(session->repo, error) : g_steal_pointer(&policy);
}

bool reviewing_begin(Reviewing *reviewing, Session *session, const char *range, const Ci *ci,
		     bool deepen, GError **error)
{
	Repo *repo = session->repo;
	const char *base = ci->base, *head = ci->head ? ci->head : "HEAD";
	if (range)
		split_range(range, &base, &head);
	if (!(head = reach(session, head, deepen, error)) ||
	    !(base = reach(session, base ? base : guess_base(session, head), deepen, error)))
		return false;
	if (deepen)
		reach_fork(session, base, head);
	const char *fork = fork_of(base, head);
	if (!fork && !repo->shallow)
		return error_fail(error, ERROR_INPUT,
				  SHORT_ID " and " SHORT_ID " share no history; name a base from "
					   "'git --no-replace-objects log' of the head",
				  base, head);
	if (fork == head)
		return error_fail(error, ERROR_INPUT,
				  "the range " SHORT_ID ".." SHORT_ID
				  " holds no commits; write it as BASE..HEAD",
				  base, head);
	reviewing->query.base = fork ? fork : base;
	reviewing->query.head = head;
	reviewing->query.policy = reviewing->policy = load_policy(session, base, head, error);
	return reviewing->policy != NULL;
}

static GPtrArray *prepare_subjects(Runner *runner, GError **error)
{
	g_autoptr(GError) nothing = NULL;
	g_autoptr(GPtrArray) summaries =
		config_select(runner->session->config, (const char *[]){ NULL }, &nothing);
	if (summaries)
		return runner_prepare_all(runner, summaries, error);
	session_say(runner->session, SAY_NOTICE, "%s", nothing->message);
	return g_ptr_array_new();
}

/* The names of the report's benchmarks that the base has and the head lacks. */
static GPtrArray *list_missing(const ReviewQuery *query, const GArray *results,
			       const Subject *suite)
{
	g_autoptr(GHashTable) at_head = g_hash_table_new(NULL, NULL);
	array_each (SurveyResult, result, results)
		if (result->commit == query->head)
			g_hash_table_add(at_head, result->subject);
	GPtrArray *names = g_ptr_array_new();
	array_each (SurveyResult, result, results)
		if (result->commit == query->base && result->subject->benchmark &&
		    subject_whole(result->subject) == suite &&
		    !g_hash_table_contains(at_head, result->subject))
			g_ptr_array_add(names, (char *)result->subject->series.name);
	return names;
}

/* A series' name may go on with a metric, a variant, a case, or Go's number of processors. */
static bool is_of_benchmark(const char *series, const char *benchmark)
{
	return g_str_has_prefix(series, benchmark) && strchr(": /-", series[strlen(benchmark)]);
}

/*
 * A harness may exit with 0 though a benchmark has failed. The notes cannot tell that one from one
 * that the change removes, so the harness is asked.
 */
static bool check_missing(const ReviewQuery *query, Runner *runner, const GArray *results,
			  Subject *suite, GError **error)
{
	g_autoptr(GPtrArray) missing = list_missing(query, results, suite);
	if (!missing->len)
		return true;
	g_autoptr(GPtrArray) failed = delegating_list_failures(runner, suite, query->head, error);
	if (!failed)
		return false;
	ptr_array_each (const char, benchmark, failed)
		ptr_array_each (const char, series, missing)
			if (is_of_benchmark(series, benchmark))
				return error_fail(error, ERROR_RUN,
						  SHORT_ID " fails to run: its harness says that "
							   "'%s' failed, which runs at the base; "
							   "mend that benchmark, or remove it",
						  query->head, benchmark);
	return true;
}

static bool measure_ends(Reviewing *reviewing, Runner *runner, const GPtrArray *subjects,
			 GError **error)
{
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_ptr_array_add(ends, (char *)reviewing->query.base);
	g_ptr_array_add(ends, (char *)reviewing->query.head);
	g_autoptr(GArray) results = survey_run(
		runner, &(SurveyRequest){ subjects, ends, true, reviewing->query.base }, error);
	if (!results)
		return false;
	const char *said = NULL;
	array_each (SurveyResult, result, results) {
		if (!result->failure || !g_strcmp0(said, result->failure->message))
			continue;
		said = result->failure->message;
		/* A change that mends the build, or adds a benchmark, is not at fault. */
		if (result->commit == reviewing->query.head && !reviewing->failure)
			reviewing->failure = g_error_copy(result->failure);
		else
			warn_of(runner->session, result->failure);
	}
	ptr_array_each (Subject, subject, subjects) {
		if (reviewing->failure || !subject->benchmarks ||
		    check_missing(&reviewing->query, runner, results, subject,
				  &reviewing->failure) ||
		    error_is_commits(reviewing->failure))
			continue;
		g_propagate_error(error, g_steal_pointer(&reviewing->failure));
		return false;
	}
	reviewing->query.head_failed = reviewing->failure != NULL;
	return true;
}

/* What measures the series here, or NULL. */
static Subject *find_subject(Runner *runner, const GPtrArray *subjects, const Series *series)
{
	const Summary *report = config_report(runner->session->config, series->name);
	ptr_array_each (Subject, subject, subjects) {
		if (series_same(&subject->series, series) && !subject->benchmarks)
			return subject;
		if (subject->summary == report && subject->series.platform == series->platform)
			return suite_find(runner, subject, series->name);
	}
	return NULL;
}

/* The same, judging as the policy does: under its own threshold, the head might pass. */
static Subject *find_judge(Runner *runner, const GPtrArray *subjects, const Move *move)
{
	Subject *subject = find_subject(runner, subjects, &move->series);
	if (!subject || !subject_adopt_series(subject, &move->series, NULL) ||
	    subject->series.unit != move->series.unit)
		return NULL;
	subject->criterion = move->criterion;
	subject->series.better = move->series.better;
	return subject;
}

/* Stored samples may be of other days and machines, so a noisy number is measured in turn. */
static bool recheck(const Reviewing *reviewing, Runner *runner, Subject *subject, Move move,
		    GError **error)
{
	g_auto(Contrast) contrast = { subject };
	ComparingRequest request = { move.baseline.commit, move.detected.commit,
				     DEFAULT_CONFIDENCE };
	if (!comparing_run(runner, &request, &contrast, 1, error))
		return false;
	warn_of(runner->session, contrast.failure);
	move.baseline.value = contrast.result.base;
	move.detected.value = contrast.result.head;
	Outcome outcome =
		contrast.result.verdict == CHANGE_UNSURE ? OUTCOME_SUSPECTED : OUTCOME_STEADY;
	if (contrast.result.verdict == CHANGE_WORSE)
		regression_add(runner->session->store, &move);
	else if (!contrast.failure)
		g_hash_table_insert(reviewing->query.rechecked,
				    g_memdup2(&move.series, sizeof(Series)),
				    GINT_TO_POINTER(outcome));
	return true;
}

/* Steps that are small by themselves, or passed under another threshold, have no record yet. */
static bool record_findings(Reviewing *reviewing, Runner *runner, const GPtrArray *subjects,
			    GError **error)
{
	const Session *session = runner->session;
	g_autoptr(Review) review =
		review_load(session->repo, session->store, &reviewing->query, error);
	if (!review)
		return false;
	reviewing->query.rechecked =
		g_hash_table_new_full(series_hash, series_key_same, g_free, NULL);
	ptr_array_each (const Effect, effect, review->effects) {
		if (review->cut || effect->outcome > OUTCOME_SUSPECTED ||
		    effect_has_open_record(effect))
			continue;
		bool noisy = !effect->exact && !effect->rating && *effect->move.series.recipe;
		Subject *subject = noisy ? find_judge(runner, subjects, &effect->move) : NULL;
		if (subject && !recheck(reviewing, runner, subject, effect->move, error))
			return false;
		if (!subject && effect->outcome == OUTCOME_REGRESSED)
			regression_add(session->store, &effect->move);
	}
	return runner_record(runner, "Record a regression", error);
}

static void plan_hunts(GArray *campaign, const Repo *repo, Subject *subject, const Effect *effect)
{
	ptr_array_each (const Regression, lead, effect->regressions) {
		HuntRequest request = campaign_request(subject, lead);
		if (hunting_is_due(repo, lead))
			g_array_append_val(campaign, request);
	}
}

static bool go_on(const HuntReport *report G_GNUC_UNUSED, void *data G_GNUC_UNUSED,
		  GError **error G_GNUC_UNUSED)
{
	return true;
}

static bool hunt_all(const Reviewing *reviewing, Runner *runner, const GPtrArray *subjects,
		     GError **error)
{
	const Session *session = runner->session;
	g_autoptr(Review) review =
		review_load(session->repo, session->store, &reviewing->query, error);
	if (!review)
		return false;
	g_autoptr(GArray) campaign = array_new(HuntRequest);
	ptr_array_each (const Effect, effect, review->effects) {
		Subject *subject = effect_has_open_record(effect)
					   ? find_judge(runner, subjects, &effect->move)
					   : NULL;
		if (subject && subject->summary->bisect)
			plan_hunts(campaign, session->repo, subject, effect);
	}
	/* A regression is worth telling without its culprit. */
	g_autoptr(GError) failure = NULL;
	if (!campaign_run(runner, campaign, go_on, NULL, &failure) && interrupt_check(NULL))
		warn_of(session, failure);
	return interrupt_check(error);
}

bool reviewing_run(Reviewing *reviewing, Runner *runner, GError **error)
{
	g_autoptr(GPtrArray) subjects = prepare_subjects(runner, error);
	return subjects && measure_ends(reviewing, runner, subjects, error) &&
	       record_findings(reviewing, runner, subjects, error) &&
	       hunt_all(reviewing, runner, subjects, error);
}

void reviewing_share(Session *session, bool push)
{
	g_autoptr(GError) failure = NULL;
	g_auto(Sharing) sharing = sharing_begin(session);
	Remote remote;
	if (remote_find(session->repo, NULL, &remote, &failure) &&
	    (push ? sharing_is_pushed(&sharing, &remote) ||
			     sharing_push(&sharing, &remote, &failure)
		  : sharing_fetch(&sharing, &remote, &failure)))
		return;
	session_say(session, SAY_WARNING, "%s: %s",
		    push ? "the notes stay in this clone" : "others' notes are missing",
		    failure->message);
}

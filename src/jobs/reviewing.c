#include "jobs/reviewing.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "jobs/campaign.h"
#include "jobs/suite.h"
#include "jobs/survey.h"

void reviewing_release(Reviewing *reviewing)
{
	config_free(reviewing->policy);
	g_clear_error(&reviewing->failure);
}

static const char *resolve(const Repo *repo, const char *revision, GError **error)
{
	g_autofree char *commit = repo_resolve(repo, revision, error);
	return g_intern_string(commit);
}

static const char *reach(const Session *session, const char *revision, bool deepen, GError **error)
{
	(void)deepen;
	return resolve(session->repo, revision, error);
}

/* Interned; NULL if the two share no history. */
static const char *fork_of(const char *base, const char *head)
{
	g_autofree char *fork =
		git_output(GIT_ARGS("--no-replace-objects", "merge-base", base, head), NULL, NULL);
	return g_intern_string(fork);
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
	return g_intern_string(parent);
}

/* Sets the revisions that `range` spells, interned. */
static void split_range(const char *range, const char **base, const char **head)
{
	const char *dots = *range == ':' ? NULL : strstr(range, "..");
	g_autofree char *left = dots ? g_strndup(range, (gsize)(dots - range)) : g_strdup(range);
	const char *right = dots ? dots + strspn(dots, ".") : "";
	*base = g_intern_string(*left ? left : "HEAD");
	*head = g_intern_string(*right ? right : "HEAD");
}

/* The config as `commit` has it; not `present` if it has none. */
static Config *config_at(const char *commit, GError **error)
{
	g_autofree char *blob = git_output(
		GIT_ARGS("--no-replace-objects", "ls-tree", "--full-tree", "--object-only", commit,
			 CONFIG_FILE),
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
	const char *fork = fork_of(base, head);
	if (!fork && !repo->shallow)
		return error_fail(error, ERROR_INPUT,
				  SHORT_ID " and " SHORT_ID " share no history; name a base from "
					   "'git log' of the head",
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

static bool measure_ends(Reviewing *reviewing, Runner *runner, const GPtrArray *subjects,
			 GError **error)
{
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_ptr_array_add(ends, (char *)reviewing->query.base);
	g_ptr_array_add(ends, (char *)reviewing->query.head);
	g_autoptr(GArray) results = survey_run(runner, &(SurveyRequest){ subjects, ends, true }, error);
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
			session_say(runner->session, SAY_WARNING, "%s", said);
	}
	return true;
}

/* Steps that are small by themselves, or passed under another threshold, have no record yet. */
static bool record_findings(const Reviewing *reviewing, Session *session, GError **error)
{
	g_autoptr(Review) review = review_load(session->repo, session->store, &reviewing->query, error);
	if (!review)
		return false;
	ptr_array_each (const Effect, effect, review->effects)
		if (effect->outcome == OUTCOME_REGRESSED && !effect_has_open_record(effect))
			regression_add(session->store, &effect->move);
	return store_commit(session->store, "Record a regression", error);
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

/* Under the head's own threshold, a hunt might see no change to explain. */
static void plan_hunts(GArray *campaign, const Repo *repo, Subject *subject, const Effect *effect)
{
	const Move *move = &effect->move;
	if (!subject_adopt_series(subject, &move->series, NULL))
		return;
	if (subject->series.unit == move->series.unit) {
		subject->criterion = move->criterion;
		subject->series.better = move->series.better;
	}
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
	g_autoptr(Review) review = review_load(session->repo, session->store, &reviewing->query, error);
	if (!review)
		return false;
	g_autoptr(GArray) campaign = array_new(HuntRequest);
	ptr_array_each (const Effect, effect, review->effects) {
		Subject *subject = effect_has_open_record(effect)
					   ? find_subject(runner, subjects, &effect->move.series)
					   : NULL;
		if (subject && subject->summary->bisect)
			plan_hunts(campaign, session->repo, subject, effect);
	}
	/* A regression is worth telling without its culprit. */
	g_autoptr(GError) failure = NULL;
	if (!campaign_run(runner, campaign, go_on, NULL, &failure) && interrupt_check(NULL))
		session_say(session, SAY_WARNING, "%s", failure->message);
	return interrupt_check(error);
}

bool reviewing_run(Reviewing *reviewing, Runner *runner, GError **error)
{
	g_autoptr(GPtrArray) subjects = prepare_subjects(runner, error);
	return subjects && measure_ends(reviewing, runner, subjects, error) &&
	       record_findings(reviewing, runner->session, error) &&
	       hunt_all(reviewing, runner, subjects, error);
}

#include "jobs/survey.h"

#include "base/containers.h"
#include "base/text.h"
#include "hunt/hunt.h"
#include "jobs/comparing.h"
#include "jobs/standing.h"
#include "jobs/suite.h"

/* A run makes one notes commit, unless more work than this would be lost to a crash. */
#define MOST_UNRECORDED_SECONDS 10

#define MESSAGE "Record measurements"

static void result_clear(void *result)
{
	g_clear_error(&((SurveyResult *)result)->failure);
}

/*
 * A value is marked from before it is recorded until it has been checked. Otherwise one whose check
 * was cut short would become the next run's baseline, and its regression would never be raised.
 */
static char *unchecked_path(const Runner *runner, const Subject *subject, const char *commit)
{
	const Series *series = &subject->series;
	g_autofree char *name = text_digest(
		12, (const char *[]){ series->name, series->platform, series->recipe, NULL });
	return g_build_filename(runner->session->repo->state_dir, "unchecked", name, commit, NULL);
}

static bool mark_unchecked(const Runner *runner, const SurveyResult *result, GError **error)
{
	g_autofree char *path = unchecked_path(runner, result->subject, result->commit);
	g_autofree char *folder = g_path_get_dirname(path);
	return files_make_directory(folder, 0777, error) && files_write(path, "", error);
}

static GHashTable *list_unchecked(const Runner *runner, const Subject *subject)
{
	g_autofree char *folder = unchecked_path(runner, subject, NULL);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	GHashTable *commits = string_table_owning(NULL);
	for (const char *name; dir && (name = g_dir_read_name(dir));)
		g_hash_table_add(commits, g_strdup(name));
	return commits;
}

static bool take_stored(const Runner *runner, SurveyResult *result, bool *found, GError **error)
{
	Subject *subject = result->subject;
	g_autoptr(GPtrArray) stored =
		measurements_read(runner->session->store, result->commit,
				  (const char *[]){ subject->series.name, NULL }, error);
	if (!stored)
		return false;
	const Measurement *measurement = measurements_find_recipe(stored, &subject->series);
	if (!measurement)
		return true;
	if (!subject_adopt_unit(subject, measurement->series.unit, error))
		return false;
	result->assessment.move.detected.value = measurement_in(measurement, subject->series.unit);
	*found = !isnan(result->assessment.move.detected.value);
	return true;
}

/* A build that has just failed for one summary would fail for its siblings. */
static const GError *sibling_failure(const GArray *results, const SurveyResult *result)
{
	for (const SurveyResult *other = result;
	     other-- > array_data(SurveyResult, results) && other->commit == result->commit;)
		if (other->subject->blueprint == result->subject->blueprint &&
		    error_is(other->failure, ERROR_BUILD))
			return other->failure;
	return NULL;
}

static bool measure_one(Runner *runner, const SurveyRequest *request, const GArray *results,
			SurveyResult *result, GError **error)
{
	bool stored = false;
	if (request->skip_measured && !take_stored(runner, result, &stored, error))
		return false;
	if (stored)
		return true;
	const GError *failure = sibling_failure(results, result);
	if (failure) {
		result->failure = g_error_copy(failure);
		return true;
	}
	result->measured =
		runner_measure(runner, result->subject, result->commit,
			       &result->assessment.move.detected.value, &result->failure);
	if (result->failure && !error_is_commits(result->failure)) {
		g_propagate_error(error, g_steal_pointer(&result->failure));
		return false;
	}
	if (result->measured && !mark_unchecked(runner, result, error))
		return false;
	return runner_unrecorded_seconds(runner) < MOST_UNRECORDED_SECONDS ||
	       runner_record(runner, MESSAGE, error);
}

static SurveyResult *add_result(GArray *results, Subject *subject, const char *commit)
{
	g_array_append_val(results, ((SurveyResult){ subject, text_intern_string(commit) }));
	return &array_data(SurveyResult, results)[results->len - 1];
}

static bool measure_suite(Runner *runner, const SurveyRequest *request, GArray *results,
			  Subject *suite, const char *commit, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GPtrArray) benchmarks =
		suite_list(runner, suite, commit, request->skip_measured, &failure);
	if (!benchmarks && !error_is_commits(failure)) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return false;
	}
	if (!benchmarks) {
		add_result(results, suite, commit)->failure = g_steal_pointer(&failure);
		return true;
	}
	/* Readings that have just been taken are not to be mistaken for stored ones. */
	SurveyRequest own = *request;
	ptr_array_each (Subject, subject, benchmarks) {
		own.skip_measured = request->skip_measured && !subject->benchmark->readings.length;
		if (!measure_one(runner, &own, results, add_result(results, subject, commit),
				 error))
			return false;
	}
	return true;
}

static bool measure_all(Runner *runner, const SurveyRequest *request, GArray *results,
			GError **error)
{
	for (guint i = 0; i < request->commits->len; i++) {
		builds_drop(&runner->builds, NULL);
		if (request->commits->len > 1)
			session_say(runner->session, SAY_STATUS, "commit %u of %u", i + 1,
				    request->commits->len);
		const char *commit = request->commits->pdata[i];
		ptr_array_each (Subject, subject, request->subjects) {
			if (subject->openings)
				continue;
			if (subject->benchmarks
				    ? !measure_suite(runner, request, results, subject, commit,
						     error)
				    : !measure_one(runner, request, results,
						   add_result(results, subject, commit), error))
				return false;
		}
	}
	session_say(runner->session, SAY_STATUS, "%s", "");
	return true;
}

/* The detection of one subject's regressions. */
typedef struct {
	Runner *runner;
	const char *unjudged;
	Measured *measured;
	int *baselines;
	const Trend *trend; /* NULL if nothing is stored */
	GArray *recorded;   /* Move */
	Ledger *ledger;
} Review;

/* Whether the stored baseline may not be what this machine would measure, or in its unit. */
static bool baseline_is_foreign(const Review *review, const SurveyResult *result)
{
	const Move *move = &result->assessment.move;
	int node = history_node(review->measured->history, move->baseline.commit);
	const Measurement *stored = measured_find(review->measured, node, &move->series, true);
	return !stored || stored->series.unit != move->series.unit ||
	       (!result->subject->exact && stored->cpu != runner_cpu(review->runner));
}

/* Measures both commits here and now, in turn, and lets that decide. */
static bool reproduce(const Review *review, SurveyResult *result, GError **error)
{
	Assessment *assessment = &result->assessment;
	Move *move = &assessment->move;
	Runner *runner = review->runner;
	g_auto(Contrast) contrast = { result->subject, .any_change = assessment->beyond_limit };
	session_say(runner->session, SAY_NOTICE, "%s: measuring the baseline " SHORT_ID " again%s",
		    move->series.name, move->baseline.commit,
		    assessment->recipe_changed ? ", since the recipe has changed" : "");
	if (!comparing_run(runner,
			   &(ComparingRequest){ move->baseline.commit, result->commit,
						DEFAULT_CONFIDENCE },
			   &contrast, 1, error))
		return false;
	if (contrast.failure) {
		session_say(runner->session, SAY_WARNING,
			    "%s cannot be checked against its baseline, so no regression is "
			    "recorded: %s",
			    move->series.name, contrast.failure->message);
	} else {
		move->baseline.value = contrast.result.base;
		move->detected.value = contrast.result.head;
		assessment->recipe_changed = false;
		assessment_revise(assessment);
	}
	if (contrast.result.verdict != CHANGE_WORSE) {
		assessment->beyond_limit = false;
		assessment->detection = assessment->detection == DETECT_STEADY || contrast.failure
						? DETECT_STEADY
						: DETECT_WITHIN_NOISE;
	}
	return true;
}

static const Shift *latest_unrecorded(const GArray *shifts, int *count)
{
	const Shift *latest = NULL;
	array_each (Shift, shift, shifts) {
		if (shift->movement.detection == DETECT_REGRESSION && !shift->regression &&
		    shift->movement.ground != GROUND_LIMIT) {
			latest = shift;
			*count += shift->movement.parts;
		}
	}
	return latest;
}

/*
 * If this is the value that bears out a creep, or a step that noise hid, its baseline becomes the
 * commit before that. One that earlier values bore out has had its check.
 */
static void look_back(const Review *review, Assessment *assessment)
{
	const Trend *trend = review->trend;
	int point = trend ? trend_point(trend, assessment->move.detected.commit) : -1;
	int baseline = point < 0 ? -1 : array_data(TrendPoint, trend->points)[point].baseline;
	if (baseline < 0 || assessment->detection == DETECT_REGRESSION)
		return;
	g_autoptr(GArray) now = trend_shifts_until(trend, point, review->recorded);
	g_autoptr(GArray) before = trend_shifts_until(trend, baseline, review->recorded);
	int found = 0, checked = 0;
	const Shift *shift = latest_unrecorded(now, &found);
	latest_unrecorded(before, &checked);
	if (found > checked) {
		assessment->move.baseline =
			(End){ move_after(&shift->move), shift->move.baseline.value };
		assessment->continues = shift->continues;
		assessment_revise(assessment);
		assessment_overrule(assessment, DETECT_REGRESSION);
	}
}

static bool review_result(Review *review, SurveyResult *result, GError **error)
{
	Assessment *assessment = &result->assessment;
	Store *store = review->runner->session->store;
	assessment->move.series = result->subject->series;
	assessment->move.criterion = result->subject->criterion;
	assessment->move.detected.commit = result->commit;
	/* What crosses the threshold is measured again, which settles more than waiting would. */
	assessment_make(assessment, review->measured, review->baselines);
	if (!assessment->move.baseline.commit)
		return true;
	look_back(review, assessment);
	if (!assessment_look_up(assessment, store, &review->ledger, error))
		return false;
	bool in_doubt =
		assessment_is_news(assessment) || (!assessment->regression && result->measured &&
						   baseline_is_foreign(review, result));
	if (!in_doubt)
		return assessment_recall(assessment, store, &review->ledger, error);
	if (!reproduce(review, result, error) ||
	    !assessment_look_up(assessment, store, &review->ledger, error))
		return false;
	if (assessment_is_news(assessment)) {
		assessment_raise(assessment, store);
		g_array_append_val(review->recorded, assessment->move);
		g_clear_pointer(&review->ledger, ledger_free);
	}
	return runner_record(review->runner, MESSAGE, error);
}

/* Puts before `results` the ancestors that an earlier run measured, and left `unchecked`. */
static void add_unchecked(const Measured *measured, Subject *subject, GHashTable *unchecked,
			  GArray *results)
{
	array_each (SurveyResult, result, results)
		if (result->subject == subject)
			g_hash_table_remove(unchecked, result->commit);
	for (int node = 0; node < measured->history->graph->count; node++) {
		const char *commit = history_id(measured->history, node);
		const Measurement *stored = measured_find(measured, node, &subject->series, true);
		if (!stored || !g_hash_table_contains(unchecked, commit))
			continue;
		SurveyResult result = { subject, text_intern_string(commit) };
		result.assessment.move.detected.value =
			measurement_in(stored, subject->series.unit);
		g_array_prepend_val(results, result);
	}
}

static bool review_subject(Review *review, const GPtrArray *trends, Subject *subject,
			   GArray *results, GError **error)
{
	Runner *runner = review->runner;
	g_autofree int *baselines = measured_baselines(review->measured, &subject->series);
	const Trend *trend = trends_find(trends, &subject->series, &subject->criterion);
	g_autoptr(GArray) recorded =
		trend ? trend_recorded(trend, runner->session->store, error) : array_new(Move);
	*review = (Review){ runner, review->unjudged, review->measured, baselines,
			    trend,  recorded,         review->ledger };
	bool sound = recorded != NULL;
	array_each (SurveyResult, result, results) {
		if (result->subject != subject || result->failure ||
		    result->commit == review->unjudged)
			continue;
		g_autofree char *mark = unchecked_path(runner, subject, result->commit);
		sound = sound && review_result(review, result, error) && files_remove(mark, error);
	}
	return sound;
}

/* The benchmarks that have moved are measured again together. */
static void want_moved(const Review *review, const Subject *suite, GArray *results)
{
	array_each (SurveyResult, result, results) {
		Subject *subject = result->subject;
		if (result->failure || !subject->benchmark || subject->benchmark->suite != suite)
			continue;
		g_autofree int *baselines = measured_baselines(review->measured, &subject->series);
		Assessment glance = { { subject->series, subject->criterion,
					.detected = { result->commit,
						      result->assessment.move.detected.value } } };
		assessment_make(&glance, review->measured, baselines);
		subject->benchmark->wanted |= assessment_is_news(&glance) || glance.recipe_changed;
	}
}

/* One walk of history serves all the benchmarks of a report. */
static bool review_summary(Runner *runner, const SurveyRequest *request, Subject *whole,
			   GArray *results, GError **error)
{
	g_autoptr(GPtrArray) subjects =
		whole->benchmarks ? subject_list_benchmarks(whole) : g_ptr_array_new();
	if (!whole->benchmarks)
		g_ptr_array_add(subjects, whole);
	g_autoptr(GPtrArray) unchecked = ptr_array_owning(g_hash_table_unref);
	guint most = 0;
	ptr_array_each (const Subject, subject, subjects) {
		g_ptr_array_add(unchecked, list_unchecked(runner, subject));
		most = MAX(most, g_hash_table_size(unchecked->pdata[unchecked->len - 1]));
	}
	MeasuredQuery query = { GIT_ARGS(request->commits->pdata[request->commits->len - 1]),
				(const char *[]){ whole->series.name, NULL },
				whole->series.platform, request->commits->len + most + 1 };
	g_autoptr(Measured) measured =
		trends_walk(runner->session->store, &query, query.enough + DETECT_HISTORY, error);
	if (!measured)
		return false;
	g_autoptr(GPtrArray) trends = trends_split(measured);
	Review review = { runner, request->unjudged, measured };
	bool sound = true;
	want_moved(&review, whole, results);
	for (guint i = 0; sound && i < subjects->len; i++) {
		Benchmark *benchmark = ((Subject *)subjects->pdata[i])->benchmark;
		add_unchecked(measured, subjects->pdata[i], unchecked->pdata[i], results);
		sound = review_subject(&review, trends, subjects->pdata[i], results, error);
		if (benchmark)
			benchmark->wanted = false;
	}
	ledger_free(review.ledger);
	return sound;
}

GArray *survey_run(Runner *runner, const SurveyRequest *request, GError **error)
{
	g_autoptr(GArray) results = array_new(SurveyResult);
	g_array_set_clear_func(results, result_clear);
	bool sound = measure_all(runner, request, results, error) &&
		     runner_record(runner, MESSAGE, error);
	ptr_array_each (Subject, subject, request->subjects)
		sound = sound && (subject->openings ||
				  review_summary(runner, request, subject, results, error));
	/* Games come last, since they take longest. */
	ptr_array_each (Subject, subject, request->subjects)
		sound = sound && (!subject->openings ||
				  standing_survey(runner, request, subject, results, error));
	if (sound)
		return g_steal_pointer(&results);
	runner_record(runner, MESSAGE, NULL);
	return NULL;
}

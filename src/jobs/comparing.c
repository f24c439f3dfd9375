#include "jobs/comparing.h"

#include "base/containers.h"
#include "jobs/suite.h"

#define GLANCE_ROUNDS 12

/* At a glance, an engine is tested for a loss of this many thresholds. */
#define GLANCE_THRESHOLDS 2

enum { BASE, HEAD };

typedef struct {
	Runner *runner;
	const ComparingRequest *request;
	int count;
} Comparing;

void contrast_release(Contrast *contrast)
{
	g_clear_error(&contrast->failure);
	contest_release(&contrast->contest);
}

GArray *contrasts_new(void)
{
	GArray *contrasts = array_new(Contrast);
	g_array_set_clear_func(contrasts, (GDestroyNotify)contrast_release);
	return contrasts;
}

bool contrasts_add(GArray *contrasts, Runner *runner, Subject *subject,
		   const ComparingRequest *request, GError **error)
{
	if (!subject->benchmarks) {
		g_array_append_val(contrasts, ((Contrast){ subject }));
		return true;
	}
	g_autoptr(GPtrArray) before = suite_list(runner, subject, request->base, false, error);
	g_autoptr(GPtrArray) after =
		before ? suite_list(runner, subject, request->head, false, error) : NULL;
	if (!after)
		return false;
	guint common = 0;
	ptr_array_each (Subject, benchmark, after) {
		if (!g_ptr_array_find(before, benchmark, NULL))
			continue;
		g_array_append_val(contrasts, ((Contrast){ benchmark }));
		common++;
	}
	if (common && common < MAX(before->len, after->len))
		session_say(runner->session, SAY_NOTICE,
			    "%s: leaving out the benchmarks that only one side has: %u",
			    subject->series.name, before->len + after->len - 2 * common);
	return common ||
	       error_fail(
		       error, ERROR_INPUT,
		       "the two commits share no benchmark of '%s'; 'overlay' gives both today's",
		       subject->series.name);
}

const char *contrast_verdict(const Contrast *contrast)
{
	return contrast->failure ? "failed" : change_verdict_names[contrast->result.verdict];
}

static bool read_side(const Comparing *comparing, Contrast *contrast, int side, GArray *values,
		      GError **error)
{
	const char *commit = side == HEAD ? comparing->request->head : comparing->request->base;
	g_autoptr(GArray) known =
		contrast->subject->exact
			? runner_readings(comparing->runner, contrast->subject, commit)
			: NULL;
	double value;
	if (known && known->len) {
		value = array_data(double, known)[known->len - 1];
	} else if (!runner_read(comparing->runner, contrast->subject, commit, &value,
				&contrast->failure)) {
		contrast->head_failed = side == HEAD;
		if (error_is_commits(contrast->failure))
			return true;
		g_propagate_error(error, g_steal_pointer(&contrast->failure));
		return false;
	}
	g_array_append_val(values, value);
	return true;
}

static bool play_round(const Comparing *comparing, Contrast *contrast, GArray **values,
		       GError **error)
{
	int first = g_random_boolean();
	if (!read_side(comparing, contrast, first, values[first], error) ||
	    (!contrast->failure && !read_side(comparing, contrast, !first, values[!first], error)))
		return false;
	if (contrast->failure)
		return true;
	Criterion criterion = contrast->subject->criterion;
	if (contrast->any_change)
		criterion.threshold = 0;
	contrast->result =
		compare_pairs(array_data(double, values[BASE]), array_data(double, values[HEAD]),
			      ++contrast->rounds, &criterion, contrast->subject->exact,
			      comparing->request->confidence, comparing->count);
	return true;
}

/* Whether the head leans the wrong way by half the interval's reach. */
static bool looks_worse(const Contrast *contrast)
{
	const Comparison *result = &contrast->result;
	return criterion_worsening(&contrast->subject->criterion, result->base, result->head) >
	       (result->high - result->low) / 4;
}

static bool is_open(const Contrast *contrast, const ComparingRequest *request)
{
	bool bounded = !request->glance && (request->budget.runs || request->budget.seconds > 0);
	if (request->glance && contrast->rounds >= GLANCE_ROUNDS && !looks_worse(contrast))
		return false;
	return !contrast->failure && contrast->result.verdict == CHANGE_UNSURE &&
	       (bounded || contrast->rounds < MOST_ROUNDS);
}

static bool settle_by_games(const Comparing *comparing, Contrast *contrast, Budget budget,
			    GError **error)
{
	const ComparingRequest *request = comparing->request;
	double risk = 1 - request->confidence;
	double loss =
		contrast->subject->criterion.threshold * (request->glance ? GLANCE_THRESHOLDS : 1);
	ContestRules rules =
		request->games ? *request->games : (ContestRules){ { -loss, 0, risk, risk } };
	g_autoptr(Playing) playing = playing_new(comparing->runner, contrast->subject, error);
	if (!playing)
		return false;
	contest_run(playing, &(ContestRequest){ request->base, request->head, rules, budget },
		    &contrast->contest, &contrast->failure);
	contrast->result = contrast->contest.result;
	contrast->head_failed = contrast->contest.head_failed;
	array_each (Match, match, contrast->contest.matches)
		contrast->rounds += (int)score_pairs(&match->score);
	if (!contrast->failure || error_is_commits(contrast->failure))
		return true;
	g_propagate_error(error, g_steal_pointer(&contrast->failure));
	return false;
}

/* `budget` counts from `start`. */
static bool settle(const Comparing *comparing, Contrast *contrast, Budget budget, Cost start,
		   GError **error)
{
	Runner *runner = comparing->runner;
	g_autoptr(GArray) base = array_new(double);
	g_autoptr(GArray) head = array_new(double);
	contrast->result = (Comparison){ CHANGE_UNSURE, NAN, NAN, -INFINITY, INFINITY };
	while (is_open(contrast, comparing->request)) {
		Cost cost = runner_cost(runner, start);
		if (contrast->rounds && budget_is_spent(&budget, &cost))
			break;
		if (contrast->rounds)
			session_say(runner->session, SAY_STATUS, "comparing %s, round %d",
				    contrast->subject->series.name, contrast->rounds + 1);
		if (!play_round(comparing, contrast, (GArray *[]){ base, head }, error))
			return false;
	}
	return true;
}

bool comparing_run(Runner *runner, const ComparingRequest *request, Contrast *contrasts, int count,
		   GError **error)
{
	Comparing comparing = { runner, request, count };
	Cost start = runner_cost(runner, (Cost){ 0 });
	bool sound = true, was_clean = runner->builds.clean;
	runner->builds.clean = true;
	/* One series after another: the two builds that it needs are sure to be kept. */
	for (int i = 0; sound && i < count; i++) {
		/* Each series gets its share, and what those before it did not use. */
		double share = (i + 1.0) / count;
		Budget budget = { request->budget.seconds * share,
				  (int)ceil(request->budget.runs * share) };
		Cost cost = runner_cost(runner, start);
		sound = contrasts[i].subject->openings
				? settle_by_games(&comparing, &contrasts[i],
						  budget_left(&budget, &cost), error)
				: settle(&comparing, &contrasts[i], budget, start, error);
		session_say(runner->session, SAY_STATUS, "%s", "");
	}
	runner->builds.clean = was_clean;
	return sound;
}

#include "jobs/campaign.h"

#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "jobs/comparing.h"
#include "jobs/suite.h"
#include "jobs/survey.h"

HuntRequest campaign_request(Subject *subject, const Regression *regression)
{
	const Move *move = &regression->move;
	return (HuntRequest){ subject,
			      text_intern_string(move_after(move)),
			      text_intern_string(move_until(move)),
			      { .automatic = hunting_is_for_limit(move),
				.confidence = DEFAULT_CONFIDENCE },
			      { subject->openings ? subject->summary->budget : 0 } };
}

GArray *campaign_for_results(Runner *runner, const GArray *results, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(runner->session->store, error);
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	if (!ledger)
		return NULL;
	GArray *campaign = array_new(HuntRequest);
	array_each (SurveyResult, result, results) {
		const char *id = result->assessment.regression;
		const Regression *regression = id ? ledger_get(ledger, id) : NULL;
		if (regression && result->subject->summary->bisect &&
		    hunting_is_due(runner->session->repo, regression) &&
		    g_hash_table_add(listed, (void *)regression))
			g_array_append_vals(
				campaign,
				(HuntRequest[]){ campaign_request(result->subject, regression) },
				1);
	}
	return campaign;
}

static void add_like(GArray *campaign, const HuntRequest *request, Subject *subject)
{
	g_array_append_vals(campaign, request, 1);
	array_data(HuntRequest, campaign)[campaign->len - 1].subject = subject;
}

static bool add_siblings(GArray *campaign, Runner *runner, const HuntRequest *request,
			 GError **error)
{
	Subject *suite = request->subject->benchmark->suite;
	g_autoptr(Ledger) ledger = ledger_load(runner->session->store, error);
	if (!ledger)
		return false;
	ptr_array_each (const Regression, regression, ledger->all) {
		const Series *series = &regression->move.series;
		HuntRequest own = campaign_request(suite, regression);
		if (own.good == request->good && own.bad == request->bad &&
		    series->name != request->subject->series.name &&
		    series->platform == suite->series.platform &&
		    series->recipe == suite->series.recipe &&
		    series_selected((const char *[]){ suite->series.name, NULL }, series->name) &&
		    hunting_is_due(runner->session->repo, regression))
			add_like(campaign, request, suite_find(runner, suite, series->name));
	}
	return true;
}

static double relative_worsening(const Contrast *contrast)
{
	const Comparison *result = &contrast->result;
	return criterion_worsening(&contrast->subject->criterion, result->base, result->head) /
	       fabs(result->base);
}

static bool add_worse(GArray *campaign, Runner *runner, const HuntRequest *request, GError **error)
{
	if (!request->good)
		return error_fail(error, ERROR_INPUT,
				  "'%s' is many series; give --good, or name one benchmark, as in "
				  "'%s/NAME'",
				  request->subject->series.name, request->subject->series.name);
	g_autoptr(GArray) contrasts = contrasts_new();
	ComparingRequest comparing = { request->good, request->bad, request->rules.confidence,
				       request->budget, true };
	if (!contrasts_add(contrasts, runner, request->subject, &comparing, error) ||
	    !comparing_run(runner, &comparing, array_data(Contrast, contrasts), (int)contrasts->len,
			   error))
		return false;
	const Contrast *nearest = array_data(Contrast, contrasts);
	array_each (Contrast, contrast, contrasts) {
		if (contrast->result.verdict == CHANGE_WORSE)
			add_like(campaign, request, contrast->subject);
		if (relative_worsening(contrast) > relative_worsening(nearest))
			nearest = contrast;
	}
	if (!campaign->len)
		add_like(campaign, request, nearest->subject);
	return true;
}

GArray *campaign_around(Runner *runner, const HuntRequest *request, GError **error)
{
	g_autoptr(GArray) campaign = array_new(HuntRequest);
	const Subject *subject = request->subject;
	if (!subject->benchmarks)
		g_array_append_vals(campaign, request, 1);
	bool sound = subject->benchmarks ? add_worse(campaign, runner, request, error)
					 : !subject->benchmark ||
						   add_siblings(campaign, runner, request, error);
	return sound ? g_steal_pointer(&campaign) : NULL;
}

/* The benchmarks that are still to be hunted over the same range are run along. */
static void want_later(const GArray *campaign, const HuntRequest *now, bool wanted)
{
	array_each (HuntRequest, later, campaign)
		if (later > now && later->subject->benchmark && later->good == now->good &&
		    later->bad == now->bad)
			later->subject->benchmark->wanted = wanted;
}

bool campaign_run(Runner *runner, const GArray *campaign, HuntVisitor visit, void *data,
		  GError **error)
{
	array_each (HuntRequest, request, campaign) {
		if (campaign->len > 1)
			session_say(runner->session, SAY_NOTICE, "hunting %s",
				    request->subject->series.name);
		want_later(campaign, request, true);
		g_autoptr(HuntReport) report = hunting_run(runner, request, error);
		want_later(campaign, request, false);
		if (!report || !visit(report, data, error))
			return false;
		if (!interrupt_check(NULL))
			break;
	}
	return true;
}

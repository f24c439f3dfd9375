/* The Regressions tab: the list, and the page of one. */
#include "base/containers.h"
#include "base/text.h"
#include "jobs/journal.h"
#include "tui/page.h"
#include "tui/phrases.h"
#include "view/reasons.h"
#include "view/wording.h"

typedef struct {
	Page page;
	bool platforms;               /* of the list: there are several */
	const Regression *regression; /* of the page of one */
} RegressionPage;

static bool load_list(Page *page, GError **error G_GNUC_UNUSED)
{
	const Model *model = page->model;
	RegressionPage *own = (RegressionPage *)page;
	own->platforms = false;
	ptr_array_each (Regression, lead, model->regressions) {
		g_ptr_array_add(page->items, lead);
		own->platforms |= lead->move.series.platform !=
				  ((Regression *)page->items->pdata[0])->move.series.platform;
	}
	guint elsewhere = model->ledger->regressions->len - model->regressions->len;
	if (elsewhere)
		page->remark = g_strdup_printf("%u more on other branches; a shows all", elsewhere);
	return true;
}

static Target regression_target(const Page *page, const void *item)
{
	const Regression *regression = item;
	const HuntRecord *hunt = regression_group_hunt(regression);
	const Job *job = model_hunter(page->model, regression);
	if (!job && hunt)
		job = hunt->job ? model_job(page->model, hunt->job)
				: model_hunt_job(page->model, hunt);
	return (Target){ &regression->move.series, regression->move.detected.commit, regression,
			 job };
}

static void add_finding(const Page *page, const Regression *lead, GString *row)
{
	const HuntRecord *hunt = regression_group_hunt(lead);
	const Job *hunter = model_hunter(page->model, lead);
	const char *culprit =
		lead->culprits->len ? array_data(Blame, lead->culprits)->commit : NULL;
	if (hunter)
		line_cell(row, INK_GOOD, "hunt %s", job_state_names[hunter->state]);
	else if (lead->culprits->len > 1)
		line_cell(row, INK_PLAIN, "%u culprits", lead->culprits->len);
	else if (culprit)
		line_cell(row, INK_PLAIN, SHORT_ID " %s", culprit,
			  model_commit(page->model, culprit)->subject);
	else if (hunt)
		line_cell(row, INK_DIM, "hunt: %s",
			  journal_state_name(page->model->session->repo, hunt));
	else
		line_cell(row, INK_DIM, "not hunted");
}

static void regression_row(const Page *page, const void *item, GString *row)
{
	const Regression *lead = item;
	const Move *move = &lead->move;
	bool resolved = lead->decision.resolved;
	line_cell(row, INK_ID, "%s", lead->id);
	line_cell(row, resolved ? INK_DIM : INK_BAD, "%s", resolved ? lead->decision.how : "open");
	line_cell(row, resolved ? INK_PLAIN : INK_BOLD, "%s", move->series.name);
	line_cell(row, INK_DIM, "%s",
		  ((const RegressionPage *)page)->platforms ? move->series.platform : "");
	cell_change(page->model, row, &move->series, move->baseline.value, move->detected.value);
	add_finding(page, lead, row);
}

static char *regression_name(const void *item)
{
	return g_strdup(((const Regression *)item)->id);
}

static void regression_details(const Page *page, const void *item, Box box)
{
	const Regression *lead = item;
	g_auto(Sheet) sheet = sheet_new(box.width);
	sheet_regression(&sheet, page->model, lead, NULL);
	array_each (Blame, blame, lead->culprits)
		sheet_culprit(&sheet, page->model, blame, lead->move.series.unit);
	const HuntRecord *hunt = regression_group_hunt(lead);
	if (hunt)
		sheet_probes(&sheet, page->model, hunt, (guint)box.height);
	box_draw_sheet(&box, &sheet, 0, 0);
}

static const char *why_empty(const Page *page)
{
	return page->model->ledger->regressions->len
		       ? "No regression is on HEAD or a tracked branch."
		       : "No regressions are recorded. 'git crucible run' checks each new value, "
			 "and 'git crucible detect' scans whole histories.";
}

Page *regressions_page(Model *model)
{
	static const Request hints[] = { REQUEST_SERIES, REQUEST_LOG, REQUEST_FILTER, REQUEST_ALL,
					 0 };
	static const PageKind kind = {
		sizeof(RegressionPage),
		CHANGE_LEDGER,
		load_list,
		regression_target,
		.hints = hints,
		.align = "llffrl",
		.heading = "ID\tSTATE\tSERIES\tPLATFORM\tCHANGE\tCULPRIT",
		.enter = REQUEST_REGRESSION,
		.list_share = 50,
		.row = regression_row,
		.name = regression_name,
		.details = regression_details,
		.why_empty = why_empty,
	};
	return page_new(&kind, model, g_strdup("Regressions"));
}

static void add_range(Sheet *sheet, Model *model, const RegressionView *view)
{
	sheet_line(sheet);
	if (view->range_known)
		sheet_field(sheet, NULL, INK_BOLD, "Suspect range, %u commit%s, newest first",
			    view->rows->len, text_plural(view->rows->len));
	else
		sheet_field(
			sheet, NULL, INK_BOLD,
			"This clone lacks the suspect range; fetch it to see more than the probes");
	guint first = sheet->lines->len;
	array_each (RangeRow, range, view->rows) {
		GString *row = sheet_line(sheet);
		line_cell(row, INK_ID, SHORT_ID, range->commit);
		line_cell(row, INK_PLAIN, "%s",
			  phrase_value(model, range->value, view->regression->move.series.unit));
		line_cell(row, verdict_ink(range->verdict), "%s",
			  range->probed ? verdict_names[range->verdict] : "");
		line_cell(row, INK_BOLD, "%s", range_row_role(range));
		line_cell(row, INK_PLAIN, "%s",
			  phrase_subject(model, commits_find(view->commits, range->commit)));
	}
	sheet_align(sheet, first, "lrlll");
}

static void add_facts(Sheet *sheet, Model *model, const RegressionView *view, bool whole)
{
	const Session *session = model->session;
	const Regression *regression = view->regression, *lead = regression->lead;
	g_autofree char *reason =
		whole && view->range_known && session->config
			? move_reason(session->store, session->config, &regression->move)
			: NULL;
	g_ptr_array_set_size(sheet->lines, 0);
	sheet_field(sheet, "state", lead->decision.resolved ? INK_GOOD : INK_BAD, "%s",
		    regression_state(lead));
	sheet_regression(sheet, model, regression, reason);
	array_each (Blame, blame, lead->culprits) {
		sheet_line(sheet);
		sheet_culprit(sheet, model, blame, lead->move.series.unit);
		g_autofree char *diffstat = whole ? commit_diffstat(blame->commit, NULL) : NULL;
		sheet_output(sheet, diffstat);
	}
}

static bool load_one(Page *page, GError **error)
{
	Model *model = page->model;
	const Regression *regression = ledger_find(model->ledger, page->title, error);
	g_autoptr(RegressionView) view =
		regression ? regression_view_load(model->session->store, regression, error) : NULL;
	if (!view)
		return false;
	((RegressionPage *)page)->regression = regression;
	/* The first time only asks for the commits that the facts name. */
	add_facts(&page->sheet, model, view, false);
	model_describe(model);
	add_facts(&page->sheet, model, view, true);
	add_range(&page->sheet, model, view);
	return true;
}

static Target one_target(const Page *page, const void *item G_GNUC_UNUSED)
{
	return regression_target(page, ((const RegressionPage *)page)->regression);
}

Page *regression_page(Model *model, const char *id)
{
	static const Request hints[] = { REQUEST_SERIES, REQUEST_LOG, 0 };
	static const PageKind kind = { sizeof(RegressionPage), CHANGE_NOTES | CHANGE_ACTIVE,
				       load_one, one_target, .hints = hints };
	return page_new(&kind, model, g_strdup(id));
}

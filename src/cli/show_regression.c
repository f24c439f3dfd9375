#include "cli/show.h"

#include "base/containers.h"
#include "base/text.h"
#include "cli/present.h"
#include "jobs/journal.h"
#include "view/reasons.h"
#include "view/wording.h"

static void print_hunt(Cli *cli, const RegressionView *view)
{
	Output *out = &cli->out;
	const HuntRecord *hunt = view->hunt;
	const char *id = view->regression->id;
	if (!hunt)
		out_line(out, "  hunt       none yet; to start one: git crucible bisect %s", id);
	else if (hunt->state == HUNT_RUNNING && !journal_is_live(cli->session.repo, hunt))
		out_line(out, "  hunt       unfinished; to go on: git crucible bisect %s", id);
	else
		out_line(out, "  hunt       %s, %u probe%s", hunt_state_names[hunt->state],
			 hunt->probes->len, text_plural(hunt->probes->len));
	if (hunt && hunt->job)
		out_line(out, "  failure    git crucible show %s", hunt->job);
	if (hunt && hunt->command)
		out_line(out, "  recipe     %s", hunt->command);
}

static void print_facts(Cli *cli, const RegressionView *view)
{
	Output *out = &cli->out;
	const Regression *regression = view->regression;
	const Move *move = &regression->move;
	out_text(out, STYLE_BOLD, "regression %s  ", regression->id);
	out_text(out, regression->lead->decision.resolved ? STYLE_GOOD : STYLE_BAD, "%s",
		 regression_state(regression));
	out_blank(out);
	const Config *config = view->range_known ? config_if_sound(&cli->session) : NULL;
	g_autofree char *reason = config ? move_reason(cli->session.store, config, move) : NULL;
	g_autoptr(GArray) facts =
		regression_facts(regression, commits_find(view->commits, move->baseline.commit),
				 commits_find(view->commits, move->detected.commit), reason);
	array_each (Fact, fact, facts)
		out_line(out, "  %-10s %s", fact->label, fact->text);
	print_hunt(cli, view);
}

static void print_range(Output *out, const RegressionView *view)
{
	static const Style styles[] = { STYLE_DIM, STYLE_GOOD, STYLE_BAD, STYLE_DIM };
	if (view->range_known)
		out_line(out, "suspect range, %u commit%s, newest first:", view->rows->len,
			 text_plural(view->rows->len));
	else
		out_line(out, "this clone lacks the suspect range, so fetch its commits to see it "
			      "whole; the probes:");
	Table table = table_new("lrlll");
	array_each (RangeRow, row, view->rows) {
		table_cell(&table, STYLE_ID, SHORT_ID, row->commit);
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_value(out, row->value, view->regression->move.series.unit));
		table_cell(&table, styles[row->verdict], "%s",
			   row->probed ? verdict_names[row->verdict] : "");
		table_cell(&table, STYLE_BOLD, "%s", range_row_role(row));
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_subject(out, commits_find(view->commits, row->commit)));
	}
	out_table(out, "  ", &table);
}

bool show_regression(Cli *cli, const char *name, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(cli->session.store, error);
	const Regression *regression = ledger ? ledger_find(ledger, name, error) : NULL;
	g_autoptr(RegressionView) view =
		regression ? regression_view_load(cli->session.store, regression, error) : NULL;
	if (!view)
		return false;
	if (cli->json) {
		out_json(&cli->out, document_regression_view(view));
		return true;
	}
	print_facts(cli, view);
	out_blank(&cli->out);
	array_each (Blame, blame, regression->lead->culprits) {
		present_culprit(&cli->out, blame, commits_find(view->commits, blame->commit),
				regression->lead->move.series.unit,
				regression->move.detected.value - regression->move.baseline.value);
		out_blank(&cli->out);
	}
	print_range(&cli->out, view);
	return true;
}

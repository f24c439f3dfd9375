#include "cli/show.h"

#include "base/containers.h"
#include "base/text.h"
#include "cli/present.h"
#include "jobs/journal.h"
#include "view/reasons.h"

static void print_end(Output *out, const RegressionView *view, const char *label, End end)
{
	out_line(out, "  %-10s %s at " SHORT_ID "  %s", label,
		 present_value(out, end.value, view->regression->move.series.unit), end.commit,
		 present_subject(out, commits_find(view->commits, end.commit)));
}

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

static void print_member(Output *out, const Regression *member)
{
	const Move *move = &member->move;
	Decision own = regression_own_decision(member);
	out_line(out, "  same as    %s, " SHORT_ID ".." SHORT_ID ", %s%s%s", member->id,
		 move->baseline.commit, move->detected.commit,
		 present_change(out, move->baseline.value, move->detected.value, move->series.unit),
		 own.resolved ? ", " : "", own.resolved ? own.how : "");
}

/* Why it counts, if today's values show it at the same commit; else NULL. */
static char *find_reason(Cli *cli, const RegressionView *view)
{
	const Move *move = &view->regression->move;
	const Config *config = view->range_known ? config_if_sound(&cli->session) : NULL;
	g_autoptr(GArray) shifts =
		config ? reasons_load(cli->session.store, config, move->detected.commit,
				      (const char *[]){ move->series.name, NULL }, NULL)
		       : NULL;
	for (guint i = 0; shifts && i < shifts->len; i++) {
		const Shift *shift = &array_data(Shift, shifts)[i];
		if (series_comparable(&shift->move.series, &move->series) &&
		    shift->movement.detection == DETECT_REGRESSION)
			return shift_reason(shift);
	}
	return NULL;
}

static void print_facts(Cli *cli, const RegressionView *view)
{
	Output *out = &cli->out;
	const Regression *regression = view->regression;
	const Move *move = &regression->move;
	const Decision *decision = &regression->lead->decision;
	const char *unit = move->series.unit;
	out_text(out, STYLE_BOLD, "regression %s  ", regression->id);
	out_text(out, decision->resolved ? STYLE_GOOD : STYLE_BAD, "%s",
		 decision->resolved ? "resolved" : "open");
	out_blank(out);
	out_line(out, "  series     %s on %s", move->series.name, move->series.platform);
	print_end(out, view, "baseline", move->baseline);
	print_end(out, view, "detected", move->detected);
	out_line(out, "  change     %s",
		 present_change(out, move->baseline.value, move->detected.value, unit));
	out_line(out, "  threshold  %s, %s is better",
		 out_keep(out, criterion_format_threshold(&move->criterion, unit)),
		 direction_names[move->series.better]);
	if (!isnan(move->criterion.limit))
		out_line(out, "  limit      %s", present_value(out, move->criterion.limit, unit));
	g_autofree char *reason = find_reason(cli, view);
	if (reason)
		out_line(out, "  reason     %s", reason);
	if (move->after)
		out_line(out, "  range      %s, since noise blurs where the step began",
			 present_range(out, move));
	ptr_array_each (const Regression, member, regression->lead->members)
		if (member != regression)
			print_member(out, member);
	if (decision->who)
		out_line(out, "  %-10s by %s on %.10s%s%s",
			 decision->resolved ? decision->how : "reopened", decision->who,
			 decision->when, *decision->why ? ": " : "", decision->why);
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
		table_cell(&table, STYLE_BOLD, "%s",
			   row->culprit   ? "culprit"
			   : row->suspect ? "suspect"
					  : "");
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

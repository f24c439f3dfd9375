#include "cli/present.h"

#include "base/containers.h"
#include "base/text.h"
#include "view/documents.h"

#define SUSPECTS_SHOWN 10
#define LEAST_SHOWN 0.001 /* probability */
#define ROUNDING 1e-12

typedef struct {
	Output *out;
	const HuntReport *report;
	const char *unit;
	GHashTable *commits;
} Page;

/* Rounded down to two digits, so that the difference still reaches it. */
static const char *threshold_below(const Page *page)
{
	const Move *move = &page->report->move;
	double percent = 100 * fabs(relative_change(move->baseline.value, move->detected.value));
	double amount =
		isfinite(percent) ? percent : fabs(move->detected.value - move->baseline.value);
	double step = pow(10, floor(log10(amount)) - 1);
	return out_keep(page->out, g_strdup_printf("%g%s", floor(amount / step) * step,
						   isfinite(percent) ? "%" : ""));
}

static void print_no_change(const Page *page)
{
	const Move *move = &page->report->move;
	double worsening =
		criterion_worsening(&move->criterion, move->baseline.value, move->detected.value);
	const char *change =
		present_change(page->out, move->baseline.value, move->detected.value, page->unit);
	const char *threshold =
		out_keep(page->out, criterion_format_threshold(&move->criterion, page->unit));
	bool reaches = criterion_reaches(&move->criterion, move->baseline.value, worsening);
	if (worsening == 0 && !page->report->noisy)
		out_line(page->out, "no change: the two ends measure the same");
	else if (page->report->noisy && (!reaches || worsening > 0))
		out_line(page->out,
			 "no change: the ends differ by %s, and no threshold's worth (%s) stands "
			 "out from the noise",
			 change, threshold);
	else if (worsening < 0)
		out_line(page->out,
			 "no change for the worse: %s is an improvement; to hunt it, pass --better "
			 "%s",
			 change, direction_names[!move->series.better]);
	else
		out_line(page->out,
			 "no change: the ends differ by %s, less than the threshold of %s; to hunt "
			 "that, pass --threshold %s",
			 change, threshold, threshold_below(page));
}

static void print_slope(const Page *page)
{
	const Move *move = &page->report->move;
	out_line(page->out,
		 "gradual: no one commit accounts for a threshold's worth (%s). Along the range:",
		 out_keep(page->out, criterion_format_threshold(&move->criterion, page->unit)));
	Table table = table_new("lrll");
	array_each (ProbeRecord, probe, page->report->record->probes) {
		if (probe->verdict == VERDICT_SKIPPED)
			continue;
		table_cell(&table, STYLE_ID, SHORT_ID, probe->commit);
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_value(page->out, probe->value, page->unit));
		table_cell(
			&table, STYLE_DIM, "%s",
			present_change(page->out, move->baseline.value, probe->value, page->unit));
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_subject(page->out, commits_find(page->commits, probe->commit)));
	}
	out_table(page->out, "  ", &table);
	out_line(page->out, "a lower --threshold names the largest contributors");
}

static void print_suspects(const Page *page)
{
	const GPtrArray *suspects = page->report->record->suspects;
	const double *probabilities = array_data(double, page->report->probabilities);
	guint shown = 0;
	while (shown < MIN(suspects->len, SUSPECTS_SHOWN) && !(probabilities[shown] < LEAST_SHOWN))
		shown++;
	if (!shown)
		return;
	out_line(page->out, "suspect%s:", text_plural(shown));
	Table table = table_new("lrl");
	for (guint i = 0; i < shown; i++) {
		double probability = probabilities[i];
		table_cell(&table, STYLE_ID, SHORT_ID, (char *)suspects->pdata[i]);
		g_autofree char *percent = g_strdup_printf("%.1f%%", 100 * probability);
		table_cell(&table, STYLE_PLAIN, "%s", isnan(probability) ? "" : percent);
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_subject(page->out,
					   commits_find(page->commits, suspects->pdata[i])));
	}
	out_table(page->out, "  ", &table);
	if (suspects->len > shown)
		out_line(page->out, "  and %u %s", suspects->len - shown,
			 isnan(probabilities[shown]) ? "more" : "less likely");
}

static void print_remainder(const Page *page)
{
	const Move *move = &page->report->move;
	double rest = move->detected.value - move->baseline.value;
	array_each (Blame, blame, page->report->record->culprits)
		rest -= blame->after - blame->before;
	if (!page->report->noisy && fabs(rest) > ROUNDING * fabs(move->detected.value))
		out_line(page->out, "the other commits together: %s",
			 out_keep(page->out, unit_format_signed(rest, page->unit)));
}

static void print_ending(const Page *page)
{
	const HuntReport *report = page->report;
	switch (report->record->state) {
	case HUNT_NO_CHANGE:
		print_no_change(page);
		return;
	case HUNT_GRADUAL:
		print_slope(page);
		return;
	case HUNT_FAILED:
		out_line(page->out, "failed: %s",
			 report->ends_differ ? "commits that cannot be measured hide the answer"
					     : "both ends must be measurable");
		if (report->failure)
			out_block(page->out, "  ", report->failure);
		break;
	case HUNT_INCONCLUSIVE:
		out_line(
			page->out,
			"inconclusive: the budget is spent; the same command adds to the evidence");
		break;
	case HUNT_CANCELLED:
		out_line(page->out, "cancelled; the same command goes on from here");
		break;
	default:
		print_remainder(page);
		return;
	}
	if (report->ends_differ || (report->noisy && report->record->state != HUNT_FAILED))
		print_suspects(page);
}

static void print_footer(const Page *page)
{
	const HuntReport *report = page->report;
	const Cost *cost = &report->record->cost;
	HuntState state = report->record->state;
	double baseline = report->move.baseline.value;
	if (report->noisy && isfinite(report->noise))
		out_line(page->out, "one run is noisy by about %.2g%%", 100 * report->noise);
	g_autofree char *percent =
		g_strdup_printf(" (%.2g%%)", 100 * report->hiding / fabs(baseline));
	ptr_array_each (const char, remark, report->remarks)
		out_block(page->out, "", remark);
	if (report->noisy && isfinite(report->hiding) && report->hiding > 0 &&
	    (state == HUNT_FOUND || state == HUNT_NO_CHANGE))
		out_line(page->out,
			 "a %schange of up to %s%s could still be hiding, or two that "
			 "cancel out%s",
			 state == HUNT_FOUND ? "further " : "",
			 present_value(page->out, report->hiding, page->unit),
			 baseline != 0 ? percent : "",
			 criterion_reaches(&report->move.criterion, baseline, report->hiding)
				 ? "; --thorough goes on"
				 : "");
	out_text(page->out, STYLE_DIM, "%d build%s, %d %s%s, %s", cost->builds,
		 text_plural((size_t)cost->builds), cost->runs + cost->games,
		 report->engine ? "game" : "run",
		 text_plural((size_t)cost->runs + (size_t)cost->games),
		 present_value(page->out, cost->seconds, "s"));
	if (report->ends_differ)
		out_text(page->out, STYLE_DIM, "; in full: git crucible show %s",
			 report->record->regression);
	out_blank(page->out);
}

static GHashTable *describe(const HuntRecord *record, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	array_each (Blame, blame, record->culprits)
		g_ptr_array_add(ids, (char *)blame->commit);
	array_each (ProbeRecord, probe, record->probes)
		g_ptr_array_add(ids, (char *)probe->commit);
	for (guint i = 0; i < MIN(record->suspects->len, SUSPECTS_SHOWN); i++)
		g_ptr_array_add(ids, record->suspects->pdata[i]);
	return commits_describe(ids, error);
}

bool present_hunt(Output *out, const HuntReport *report, GError **error)
{
	const Move *move = &report->move;
	g_autoptr(GHashTable) commits = describe(report->record, error);
	if (!commits)
		return false;
	Page page = { out, report, move->series.unit, commits };
	out_text(out, STYLE_BOLD, "%s", move->series.name);
	out_line(out, ": %s at " SHORT_ID ", %s at " SHORT_ID ", %d commit%s later",
		 present_value(out, move->baseline.value, page.unit), move->baseline.commit,
		 present_value(out, move->detected.value, page.unit), move->detected.commit,
		 report->commits, text_plural((size_t)report->commits));
	out_blank(out);
	array_each (Blame, blame, report->record->culprits) {
		present_culprit(out, blame, commits_find(commits, blame->commit), page.unit,
				move->detected.value - move->baseline.value);
		out_blank(out);
	}
	print_ending(&page);
	print_footer(&page);
	return true;
}

cJSON *hunt_report_document(const HuntReport *report)
{
	const Move *move = &report->move;
	cJSON *object = document_hunt(report->record, move->detected.value - move->baseline.value);
	json_put_string(object, "regression",
			report->ends_differ ? report->record->regression : NULL);
	threshold_put(object, &move->criterion, move->series.unit);
	end_put(object, "good", move->baseline);
	end_put(object, "bad", move->detected);
	json_put(object, "probabilities", json_numbers(report->probabilities));
	json_put_number(object, "confidence", report->confidence);
	json_put_number(object, "noise", report->noise);
	json_put(object, "remarks", json_strings(report->remarks));
	json_put_number(object, "hiding", report->hiding);
	return object;
}

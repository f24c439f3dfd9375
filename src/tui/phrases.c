#include "tui/phrases.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/journal.h"
#include "view/wording.h"

const char *phrase_value(Model *model, double value, const char *unit)
{
	return model_keep(model, unit_format(value, unit));
}

const char *phrase_measurement(Model *model, const Measurement *measurement)
{
	return model_keep(model, measurement_describe(measurement));
}

const char *phrase_subject(Model *model, const Commit *commit)
{
	return model_keep(model, commit_describe(commit));
}

static const char *first_line(Model *model, const char *text)
{
	return text ? model_keep(model, g_strndup(text, strcspn(text, "\n"))) : "";
}

const char *phrase_job_news(Model *model, const Job *job)
{
	return model_keep(model, job_news(job));
}

void cell_change(Model *model, GString *row, const Series *series, double before, double after)
{
	double worsening = criterion_worsening(&(Criterion){ series->better }, before, after);
	double ratio = unit_relative_change(before, after, series->unit);
	const char *text =
		isnan(before)     ? ""
		: before == after ? "="
		: isinf(after)    ? "hangs"
		: isfinite(ratio)
			? model_keep(model, unit_format_percent(ratio))
			: model_keep(model, unit_format_signed(after - before, series->unit));
	line_cell(row, worsening > 0 ? INK_BAD : worsening < 0 ? INK_GOOD : INK_DIM, "%s", text);
}

Ink verdict_ink(Verdict verdict)
{
	return verdict == VERDICT_GOOD ? INK_GOOD : verdict == VERDICT_BAD ? INK_BAD : INK_DIM;
}

Ink job_ink(const Job *job)
{
	return job->state == JOB_FAILED    ? INK_BAD
	       : job->state == JOB_RUNNING ? INK_GOOD
	       : job->state == JOB_QUEUED  ? INK_PLAIN
					   : INK_DIM;
}

void sheet_culprit(Sheet *sheet, Model *model, const Blame *blame, const char *unit)
{
	const Commit *commit = model_commit(model, blame->commit);
	sheet_field(sheet, "culprit", INK_BOLD, SHORT_ID "  %s", blame->commit,
		    phrase_subject(model, commit));
	g_autoptr(GString) text = g_string_new(model_keep(model, blame_describe(blame, unit)));
	g_string_append(text, model_keep(model, blame_qualify(blame, unit, NAN)));
	if (*commit->id)
		g_string_append_printf(text, ", by %s on %s", commit->author, commit->date);
	sheet_field(sheet, "", INK_PLAIN, "%s", text->str);
}

static void add_hunt(Sheet *sheet, const Model *model, const Regression *regression)
{
	const HuntRecord *hunt = regression_group_hunt(regression);
	const Job *hunter = model_hunter(model, regression);
	if (hunter)
		sheet_field(sheet, "hunt", INK_GOOD, "%s as job %s; the Bisect tab follows it",
			    job_state_names[hunter->state], hunter->id);
	else if (hunt)
		sheet_field(sheet, "hunt", INK_PLAIN, "%s, %u probe%s",
			    journal_state_name(model->session->repo, hunt), hunt->probes->len,
			    text_plural(hunt->probes->len));
	else
		sheet_field(sheet, "hunt", INK_PLAIN, "none yet; b starts one");
}

void sheet_regression(Sheet *sheet, Model *model, const Regression *regression, const char *reason)
{
	static const Ink inks[] = {
		[STRESS_NONE] = INK_PLAIN, [STRESS_SUBJECT] = INK_BOLD, [STRESS_BAD] = INK_BAD
	};
	const Move *move = &regression->move;
	g_autoptr(GArray) facts =
		regression_facts(regression, model_commit(model, move->baseline.commit),
				 model_commit(model, move->detected.commit), reason);
	array_each (Fact, fact, facts)
		sheet_field(sheet, fact->label, inks[fact->stress], "%s", fact->text);
	add_hunt(sheet, model, regression);
}

void sheet_job(Sheet *sheet, Model *model, const Job *job)
{
	sheet_field(sheet, "job", INK_PLAIN, "%s, %s: %s", job->id, job_state_names[job->state],
		    model_keep(model, job_describe(job)));
	sheet_field(sheet, "status", INK_BOLD, "%s", first_line(model, job->status));
	sheet_field(sheet, "failure", INK_BAD, "%s", first_line(model, job->failure));
}

void sheet_probes(Sheet *sheet, Model *model, const HuntRecord *hunt, guint height)
{
	if (!hunt->probes->len || sheet->lines->len + 1 >= height)
		return;
	guint first = sheet->lines->len + 1, shown = MIN(hunt->probes->len, height - first);
	sheet_field(sheet, "probes", INK_PLAIN, "%u%s", hunt->probes->len,
		    shown < hunt->probes->len ? "; Enter shows them all" : "");
	for (guint i = 0; i < shown; i++) {
		const ProbeRecord *probe = &array_data(ProbeRecord, hunt->probes)[i];
		GString *cells = sheet_line(sheet);
		line_cell(cells, INK_ID, SHORT_ID, probe->commit);
		line_cell(cells, INK_PLAIN, "%s",
			  phrase_value(model, probe->value, hunt->series.unit));
		line_cell(cells, verdict_ink(probe->verdict), "%s", verdict_names[probe->verdict]);
		line_cell(cells, INK_PLAIN, "%s",
			  phrase_subject(model, model_commit(model, probe->commit)));
	}
	sheet_align(sheet, first, "lrll");
}

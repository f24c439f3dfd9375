#include "cli/present.h"

#include "base/containers.h"
#include "base/text.h"
#include "view/reasons.h"
#include "view/wording.h"

const char *present_value(Output *out, double value, const char *unit)
{
	return out_keep(out, unit_format(value, unit));
}

const char *present_measurement(Output *out, const Measurement *measurement)
{
	return out_keep(out, measurement_describe(measurement));
}

const char *present_change(Output *out, double before, double after, const char *unit)
{
	return isnan(before) ? "" : out_keep(out, unit_format_change(before, after, unit));
}

Style change_style(Direction better, double before, double after)
{
	double worsening = criterion_worsening(&(Criterion){ better }, before, after);
	return worsening > 0 ? STYLE_BAD : worsening < 0 ? STYLE_GOOD : STYLE_DIM;
}

const char *present_subject(Output *out, const Commit *commit)
{
	return out_keep(out, commit_describe(commit));
}

void present_culprit(Output *out, const Blame *blame, const Commit *commit, const char *unit,
		     double whole)
{
	out_text(out, STYLE_BOLD, "culprit ");
	out_text(out, STYLE_ID, "%s", blame->commit);
	out_blank(out);
	if (*commit->id)
		out_line(out, "  author   %s, %s", commit->author, commit->date);
	out_line(out, "  subject  %s", present_subject(out, commit));
	out_text(out, STYLE_PLAIN, "  change   ");
	out_text(out, STYLE_BAD, "%s", out_keep(out, blame_describe(blame, unit)));
	out_line(out, "%s", out_keep(out, blame_qualify(blame, unit, whole)));
	/* The culprit matters more than its diffstat, which a partial clone may be unable to give.
	 */
	g_autofree char *diffstat = *commit->id ? commit_diffstat(blame->commit, NULL) : NULL;
	if (diffstat)
		out_block(out, " ", diffstat);
}

static const char *assessment_remark(Output *out, const Assessment *assessment)
{
	const Move *move = &assessment->move;
	GString *remark = g_string_new("");
	if (assessment->regression)
		g_string_printf(remark, "%sregression %s", assessment->is_new ? "" : "known ",
				assessment->regression);
	else if (assessment->detection == DETECT_WITHIN_NOISE)
		g_string_assign(remark, "within the noise");
	else if (assessment->detection != DETECT_STEADY)
		g_string_assign(remark, detection_names[assessment->detection]);
	else if (assessment->recipe_changed)
		g_string_assign(remark, "the recipe has changed");
	else if (!move->baseline.commit)
		g_string_assign(remark, "no earlier measurement");
	const Move *earlier = &assessment->earlier;
	if (earlier->detected.commit)
		g_string_append_printf(remark, ": %s in %s",
				       present_change(out, earlier->baseline.value,
						      earlier->detected.value,
						      earlier->series.unit),
				       present_range(out, earlier));
	if (criterion_over_limit(&move->criterion, move->detected.value))
		g_string_append_printf(
			remark, "%spast its limit of %s", remark->len ? ", " : "",
			present_value(out, move->criterion.limit, move->series.unit));
	return out_keep(out, g_string_free(remark, FALSE));
}

void present_assessment(Output *out, Table *table, const Assessment *assessment)
{
	const Move *move = &assessment->move;
	const char *change =
		present_change(out, move->baseline.value, move->detected.value, move->series.unit);
	table_cell(table, STYLE_ID, SHORT_ID, move->detected.commit);
	table_cell(table, STYLE_BOLD, "%s", move->series.name);
	table_cell(table, STYLE_PLAIN, "%s",
		   present_value(out, move->detected.value, move->series.unit));
	table_cell(table,
		   change_style(move->series.better, move->baseline.value, move->detected.value),
		   "%s%s" SHORT_ID, change, *change ? " since " : "",
		   *change ? move->baseline.commit : "");
	table_cell(table, assessment->regression ? STYLE_BAD : STYLE_DIM, "%s",
		   assessment_remark(out, assessment));
}

cJSON *assessment_document(const Assessment *assessment)
{
	const Move *move = &assessment->move;
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "commit", move->detected.commit);
	series_put(object, &move->series);
	json_put_number(object, "value", move->detected.value);
	if (move->baseline.commit)
		end_put(object, "baseline", move->baseline);
	else
		json_put(object, "baseline", cJSON_CreateNull());
	json_put_string(object, "regression", assessment->regression);
	json_put_bool(object, "suspected",
		      assessment->detection == DETECT_SUSPECTED && !assessment->regression);
	json_put_bool(object, "over_limit",
		      criterion_over_limit(&move->criterion, move->detected.value));
	return object;
}

const char *present_range(Output *out, const Move *move)
{
	return out_keep(out, move_describe_range(move));
}

static void add_shift(Output *out, Table *table, const Shift *shift, bool with_platform)
{
	const Move *move = &shift->move;
	Detection detection = shift->movement.detection;
	table_cell(table,
		   detection == DETECT_REGRESSION    ? STYLE_BAD
		   : detection == DETECT_IMPROVEMENT ? STYLE_GOOD
						     : STYLE_PLAIN,
		   "%s", detection_names[detection]);
	table_cell(table, STYLE_ID, "%s", shift->regression ? shift->regression : "");
	table_cell(table, STYLE_BOLD, "%s", move->series.name);
	table_cell(table, STYLE_DIM, "%s", with_platform ? move->series.platform : "");
	table_cell(
		table, STYLE_PLAIN, "%s",
		present_change(out, move->baseline.value, move->detected.value, move->series.unit));
	table_cell(table, STYLE_PLAIN, "%s", present_range(out, move));
	table_cell(table, STYLE_DIM, "%s", shift->movement.ground == GROUND_CREEP ? "creep" : "");
}

void present_shifts(Output *out, const GArray *const *lists)
{
	const char *first = NULL;
	bool several = false;
	for (const GArray *const *list = lists; *list; list++) {
		array_each (Shift, shift, *list) {
			first = first ? first : shift->move.series.platform;
			several |= shift->move.series.platform != first;
		}
	}
	Table table = table_new("lllllll");
	for (; *lists; lists++)
		array_each (Shift, shift, *lists)
			add_shift(out, &table, shift, several);
	out_table(out, "", &table);
}

void present_scan(Output *out, const Scan *scan)
{
	present_shifts(out,
		       (const GArray *[]){ scan->raised, scan->suspected, scan->improved, NULL });
	out_line(out,
		 "scanned %zu value%s of %zu series: %u new regression%s, %zu known, %u suspected",
		 scan->values, text_plural(scan->values), scan->series, scan->raised->len,
		 text_plural(scan->raised->len), scan->known, scan->suspected->len);
}

const Config *config_if_sound(Session *session)
{
	g_autoptr(GError) unsound = NULL;
	if (!session->config && !session_load_config(session, &unsound))
		session_say(session, SAY_WARNING, "moves are not judged: %s", unsound->message);
	return session->config;
}

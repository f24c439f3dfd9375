#include "view/wording.h"

#include "base/containers.h"

/* A share that would print as more than 100% says nothing. */
#define GREATEST_SHARE 1.005

char *measurement_describe(const Measurement *measurement)
{
	g_autofree char *value = unit_format(measurement->value, measurement->series.unit);
	return measurement->anchor ? g_strdup_printf("%s ± %.1f", value, measurement->margin)
				   : g_steal_pointer(&value);
}

char *commit_describe(const Commit *commit)
{
	g_autofree char *tags = g_strjoinv(", ", commit->tags);
	return *tags ? g_strdup_printf("(%s) %s", tags, commit->subject)
		     : g_strdup(commit->subject);
}

char *move_describe_range(const Move *move)
{
	return g_strdup_printf(SHORT_ID ".." SHORT_ID, move_after(move), move_until(move));
}

const char *regression_state(const Regression *regression)
{
	return regression->lead->decision.resolved ? "resolved" : "open";
}

const char *range_row_role(const RangeRow *row)
{
	return row->culprit ? "culprit" : row->suspect ? "suspect" : "";
}

char *blame_describe(const Blame *blame, const char *unit)
{
	return isinf(blame->after)    ? g_strdup("its run hangs")
	       : isnan(blame->before) ? g_strdup("")
				      : unit_format_change(blame->before, blame->after, unit);
}

char *blame_qualify(const Blame *blame, const char *unit, double whole)
{
	GString *text = g_string_new("");
	g_autofree char *margin = unit_format(blame->margin, unit);
	double share = (blame->after - blame->before) / whole;
	if (blame->margin > 0)
		g_string_append_printf(text, " ± %s", margin);
	else if (share < GREATEST_SHARE)
		g_string_append_printf(text, ", %.0f%% of the whole", 100 * share);
	if (blame->confidence < 1)
		g_string_append_printf(text, ", confidence %.1f%%",
				       floor(1000 * blame->confidence) / 10);
	return g_string_free(text, FALSE);
}

static void fact_clear(void *fact)
{
	g_free(((Fact *)fact)->text);
}

/* Takes the text. */
static void add_fact(GArray *facts, const char *label, Stress stress, char *text)
{
	g_array_append_val(facts, ((Fact){ label, text, stress }));
}

static char *describe_end(End end, const char *unit, const Commit *commit)
{
	g_autofree char *value = unit_format(end.value, unit), *subject = commit_describe(commit);
	return g_strdup_printf("%s at " SHORT_ID "  %s", value, end.commit, subject);
}

static char *describe_change(const Move *move)
{
	return unit_format_change(move->baseline.value, move->detected.value, move->series.unit);
}

static char *describe_member(const Regression *member)
{
	const Move *move = &member->move;
	Decision own = regression_own_decision(member);
	g_autofree char *change = describe_change(move);
	return g_strdup_printf("%s, " SHORT_ID ".." SHORT_ID ", %s%s%s", member->id,
			       move->baseline.commit, move->detected.commit, change,
			       own.resolved ? ", " : "", own.resolved ? own.how : "");
}

static void add_grounds(GArray *facts, const Move *move, const char *reason)
{
	const char *unit = move->series.unit;
	g_autofree char *threshold = criterion_format_threshold(&move->criterion, unit);
	g_autofree char *range = move_describe_range(move);
	add_fact(facts, "threshold", STRESS_NONE,
		 g_strdup_printf("%s, %s is better", threshold,
				 direction_names[move->series.better]));
	if (!isnan(move->criterion.limit))
		add_fact(facts, "limit", STRESS_NONE, unit_format(move->criterion.limit, unit));
	if (reason)
		add_fact(facts, "reason", STRESS_NONE, g_strdup(reason));
	if (move->after)
		add_fact(facts, "range", STRESS_NONE,
			 g_strdup_printf("%s, since noise blurs where the step began", range));
}

GArray *regression_facts(const Regression *regression, const Commit *baseline,
			 const Commit *detected, const char *reason)
{
	const Move *move = &regression->move;
	const Decision *decision = &regression->lead->decision;
	const char *unit = move->series.unit;
	GArray *facts = array_new(Fact);
	g_array_set_clear_func(facts, fact_clear);
	add_fact(facts, "series", STRESS_SUBJECT,
		 g_strdup_printf("%s on %s", move->series.name, move->series.platform));
	add_fact(facts, "baseline", STRESS_NONE, describe_end(move->baseline, unit, baseline));
	add_fact(facts, "detected", STRESS_NONE, describe_end(move->detected, unit, detected));
	add_fact(facts, "change", STRESS_BAD, describe_change(move));
	add_grounds(facts, move, reason);
	ptr_array_each (const Regression, member, regression->lead->members)
		if (member != regression)
			add_fact(facts, "same as", STRESS_NONE, describe_member(member));
	if (decision->who)
		add_fact(facts, decision->resolved ? decision->how : "reopened", STRESS_NONE,
			 g_strdup_printf("by %s on %.10s%s%s", decision->who, decision->when,
					 *decision->why ? ": " : "", decision->why));
	return facts;
}

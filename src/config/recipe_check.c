/* The part of recipe.h that checks whether a summary's keys fit together. */
#include "config/recipe.h"

#include <string.h>

#include "config/engine.h"

#define DEFAULT_TIME_SAMPLES 5

static bool applies(const Key *key, const Summary *summary)
{
	return !key->executors || key->executors >> summary->executor & 1;
}

static bool check_keys_apply(const Summary *summary, GError **error)
{
	g_autofree char *all = g_strjoinv(", ", (char **)executor_names);
	for (const Key *key = keys; key->name; key++) {
		if (applies(key, summary) || !summary_has(summary, key->name))
			continue;
		if (summary->executor == EXECUTOR_NONE)
			return error_fail(error, ERROR_INPUT,
					  "'executor' is missing; set it to one of %s", all);
		return error_fail(error, ERROR_INPUT,
				  "'%s' does not go with the %s executor; remove it", key->name,
				  executor_names[summary->executor]);
	}
	if (summary->executor == EXECUTOR_FILESIZE && !summary->file->len)
		return error_fail(error, ERROR_INPUT,
				  "'file' is missing; add 'file = PATH' for what to weigh");
	if (applies(key_find(SCOPE_SUMMARY, "run", NULL), summary) && !summary->run)
		return error_fail(error, ERROR_INPUT, "'run' is missing; add 'run = COMMAND'");
	return true;
}

static bool check_report(const Summary *summary, GError **error)
{
	const char *filter = summary->filter;
	if (!summary_has(summary, "format") || summary->format >= FORMAT_JSONL)
		return error_fail(
			error, ERROR_INPUT,
			"'format' must name the harness, as in 'format = google-benchmark'");
	return !filter ||
	       (!strstr(filter, FILTER_REGEX) != !strstr(filter, FILTER_NAMES) &&
		!strpbrk(filter, "'\"")) ||
	       error_fail(error, ERROR_INPUT,
			  "'filter' needs either " FILTER_REGEX " or " FILTER_NAMES
			  ", and no quotes, as in '--benchmark_filter=" FILTER_REGEX "'");
}

static bool check_pattern(const char *pattern, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, &failure);
	if (!regex)
		return error_fail(error, ERROR_INPUT, "'pattern' needs mending: %s",
				  failure->message);
	return g_regex_get_capture_count(regex) > 0 ||
	       error_fail(error, ERROR_INPUT,
			  "'pattern' has no group; put brackets around the number, as in 'took "
			  "([0-9.]+)'");
}

/* Where only a run can tell the unit, an amount is checked against its own. */
static bool check_amounts(const Summary *summary, GError **error)
{
	const char *amounts[] = { summary->threshold, summary->limit };
	for (int i = 0; i < 2; i++) {
		Quantity own = { 0, "" };
		Criterion criterion;
		if (amounts[i])
			quantity_parse(amounts[i], &own, NULL);
		if (!criterion_parse(&criterion, summary->better, i ? NULL : amounts[i],
				     i ? amounts[i] : NULL,
				     summary_unit(summary) ? summary_unit(summary) : own.unit,
				     error))
			return false;
	}
	return true;
}

bool summary_finish(Summary *summary, GError **error)
{
	if (!summary_has(summary, "samples"))
		summary->samples = summary->executor == EXECUTOR_TIME ? DEFAULT_TIME_SAMPLES : 1;
	return check_keys_apply(summary, error) &&
	       (summary->executor != EXECUTOR_UCI || engine_finish(summary, error)) &&
	       (summary->executor != EXECUTOR_REPORT || check_report(summary, error)) &&
	       (!summary->pattern || check_pattern(summary->pattern, error)) &&
	       (!summary->unit || unit_check(summary->unit, error)) &&
	       check_amounts(summary, error);
}

bool summary_check_units(const Summary *summary, const char *one, const char *other, GError **error)
{
	const char *amounts[] = { summary->threshold, summary->limit };
	if (summary_unit(summary) || !(fabs(quantity_in((Quantity){ 1, one }, other) - 1) > 0))
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
		Quantity amount;
		if (amounts[i] && quantity_parse(amounts[i], &amount, NULL) && !*amount.unit &&
		    amount.value != 0)
			return error_fail(error, ERROR_INPUT,
					  "'%s' comes in both %s and %s, so its %s of '%s' is "
					  "ambiguous; give it a unit",
					  summary->name, one, other, i ? "limit" : "threshold",
					  amounts[i]);
	}
	return true;
}

#include "stats/criterion.h"

#include <string.h>

/* 100 to 105 is 5%, however the last bit of a conversion falls. */
#define ROUNDING 1e-12

const char *const direction_names[] = { "lower", "higher", NULL };

static bool parse_threshold(Criterion *out, const char *text, const char *unit, GError **error)
{
	Quantity quantity;
	if (!quantity_parse(text, &quantity, error))
		return false;
	if (quantity.value < 0)
		return error_fail(error, ERROR_INPUT,
				  "'%s' is negative; drop the sign, and give the direction with "
				  "'better'",
				  text);
	out->relative = !strcmp(quantity.unit, "%");
	out->threshold = quantity.value / 100;
	return out->relative || quantity_parse_in(text, unit, &out->threshold, error);
}

bool criterion_parse(Criterion *out, Direction better, const char *threshold, const char *limit,
		     const char *unit, GError **error)
{
	*out = (Criterion){ .better = better, .limit = NAN };
	if (threshold && !parse_threshold(out, threshold, unit, error)) {
		g_prefix_error(error, "threshold ");
		return false;
	}
	if (limit && !quantity_parse_in(limit, unit, &out->limit, error)) {
		g_prefix_error(error, "limit ");
		return false;
	}
	return true;
}

void criterion_set_amount(Criterion *criterion, double amount)
{
	criterion->relative = false;
	criterion->threshold = amount;
}

char *criterion_format_threshold(const Criterion *criterion, const char *unit)
{
	return criterion->relative ? g_strdup_printf("%.6g%%", 100 * criterion->threshold)
				   : unit_format(criterion->threshold, unit);
}

double criterion_worsening(const Criterion *criterion, double before, double after)
{
	return criterion->better == BETTER_LOWER ? after - before : before - after;
}

double criterion_amount(const Criterion *criterion, double before)
{
	return criterion->relative ? criterion->threshold * fabs(before) : criterion->threshold;
}

bool criterion_reaches(const Criterion *criterion, double before, double size)
{
	double blur = fabs(before) * 4 * DBL_EPSILON;
	return fabs(size) > blur &&
	       fabs(size) + blur >= criterion_amount(criterion, before) * (1 - ROUNDING);
}

bool criterion_over_limit(const Criterion *criterion, double value)
{
	return criterion_worsening(criterion, criterion->limit, value) > 0;
}

bool criterion_regressed(const Criterion *criterion, double before, double after)
{
	double worsening = criterion_worsening(criterion, before, after);
	bool crosses =
		criterion_over_limit(criterion, after) && !criterion_over_limit(criterion, before);
	return crosses || (worsening > 0 && criterion_reaches(criterion, before, worsening));
}

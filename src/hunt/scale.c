#include "hunt/scale.h"

#include "base/containers.h"
#include "stats/sequential.h"

/* A fall to zero or below has no logarithm; a fall to this share stands in for it. */
#define NEARLY_NOTHING 1e-3

Scale scale_choose(const Evidence *evidence, Direction better)
{
	Scale scale = { !evidence->differences->len, better == BETTER_LOWER ? 1 : -1, 0 };
	array_each (Reading, reading, evidence->readings)
		scale.logarithmic &= reading->value > 0;
	if (evidence->readings->len) {
		double first = array_data(Reading, evidence->readings)->value;
		scale.origin = scale.logarithmic ? log(first) : first;
	}
	return scale;
}

double scale_height(const Scale *scale, double value)
{
	return scale->sign * ((scale->logarithmic ? log(value) : value) - scale->origin);
}

double scale_value(const Scale *scale, double height)
{
	double plain = scale->sign * height + scale->origin;
	return scale->logarithmic ? exp(plain) : plain;
}

double scale_share(const Scale *scale, double rise, double value)
{
	return value == 0 ? NAN : scale->logarithmic ? rise : rise / fabs(value);
}

double scale_smallest(const Scale *scale, double noise, double value)
{
	return smallest_real_change(noise, scale->logarithmic ? 1 : value);
}

static double rise_by(const Scale *scale, double value, double amount)
{
	if (!scale->logarithmic)
		return amount;
	return scale->sign * log(fmax(1 + scale->sign * amount / value, NEARLY_NOTHING));
}

double scale_threshold(const Scale *scale, const Criterion *criterion, double height)
{
	double value = scale_value(scale, height);
	return rise_by(scale, value, criterion_amount(criterion, value));
}

double scale_within_limit(const Scale *scale, const Criterion *criterion, double height,
			  double rise, double smallest)
{
	if (isnan(criterion->limit))
		return rise;
	double value = scale_value(scale, height);
	double room = criterion_worsening(criterion, value, criterion->limit);
	return room >= 0 ? fmin(rise, fmax(rise_by(scale, value, room), smallest)) : rise;
}

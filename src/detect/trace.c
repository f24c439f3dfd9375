#include "detect/trace.h"

#include "detect/machines.h"
#include "stats/estimate.h"

/* Up to this many values in a row that leave the level and come back are noise. */
#define LONGEST_STRAY 2

/* A stray one way says this much about strays the other way. */
#define OTHER_WAY 0.25

/* A size is taken to jitter once this many values show it. */
#define FEWEST_TO_JITTER 12
/* Over JITTER_LAG commits, a number that keeps its changes moves this much more than over one. */
#define JITTER_LAG 6
#define KEPT_GROWTH 1.7

/*
 * Noise wanders if it moves further over WANDER_LAG commits than over one. The factor is worked out
 * once for each block, and only counts beyond what chance and a few real steps make of it.
 */
#define WANDER_LAG 4
#define WANDER_BLOCK 16
#define WANDER_BY_CHANCE 1.0 /* over the root of the count */
#define WANDER_FLOOR 0.1     /* of the threshold: smaller moves tell nothing */
#define MOST_WANDER 3

/* Going through logarithms and back can change a value by this share. */
#define LOG_ROUNDING 1e-12

static double sign_of(const Trace *trace)
{
	return trace->course->criterion.better == BETTER_LOWER ? 1 : -1;
}

double trace_height(const Trace *trace, double value)
{
	return sign_of(trace) * (trace->logarithmic ? log(value) : value);
}

static double usual_move(const double *values, Span span, int lag)
{
	int count = span.end - span.start - lag;
	g_autofree double *moves = g_new(double, count);
	for (int i = 0; i < count; i++)
		moves[i] = fabs(values[span.start + i + lag] - values[span.start + i]);
	return estimate(AGGREGATE_MEDIAN, moves, count);
}

/* Noise is forgotten by the next value, while a change in the code stays. */
static bool jitters(const Course *course)
{
	g_autofree double *values = g_new(double, course->count);
	Span all = { 0, course->count };
	int repeats = 0, varied = 0;
	for (int i = 0; i < course->count; i++) {
		varied += course->readings[i].error > 0;
		values[i] = course->readings[i].value;
		repeats += i && values[i] == values[i - 1];
	}
	if (2 * varied > course->count)
		return true;
	return course->count >= FEWEST_TO_JITTER && 3 * repeats < course->count &&
	       usual_move(values, all, JITTER_LAG) < KEPT_GROWTH * usual_move(values, all, 1);
}

static double median_around(const Trace *trace, int at, int reach)
{
	int half = MIN(reach, MIN(at, trace->count - 1 - at));
	double sorted[2 * LONGEST_STRAY + 1] = { 0 };
	for (int count = 0; count <= 2 * half; count++) {
		double height = trace->heights[at - half + count];
		int place = count;
		for (; place && sorted[place - 1] > height; place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = height;
	}
	return sorted[half];
}

/* Noise does not repeat to the last digit, and three different levels show no way back. */
static bool may_stray(const Trace *trace, int at)
{
	const Observation *readings = trace->course->readings;
	if (trace->exact || !at || at == trace->count - 1)
		return false;
	if (trace->count == 3 && trace_reaches(trace, readings[0].value, readings[2].value))
		return false;
	return readings[at].value != readings[at - 1].value &&
	       readings[at].value != readings[at + 1].value;
}

/* Values that go up and down by turns are each the median of five, so three are tried too. */
static void find_stray(const Trace *trace, int at)
{
	double height = trace->heights[at];
	int reach = may_stray(trace, at) ? LONGEST_STRAY : 0;
	trace->smooth[at] = median_around(trace, at, reach);
	double wide = height - trace->smooth[at];
	double narrow = height - median_around(trace, at, MIN(reach, 1));
	trace->strays[at] = fabs(narrow) > fabs(wide) ? narrow : wide;
}

void trace_init(Trace *trace, const Course *course)
{
	size_t count = course->count;
	bool exact = course->noise == NOISE_NONE ||
		     (course->noise == NOISE_UNLIKELY && !jitters(course));
	*trace = (Trace){ .course = course,
			  .count = course->count,
			  .exact = exact,
			  .logarithmic = !exact,
			  .heights = g_new(double, count),
			  .offsets = g_new0(double, count),
			  .smooth = g_new(double, count),
			  .strays = g_new(double, count),
			  .errors = g_new(double, count),
			  .wander = g_new0(double, count / WANDER_BLOCK + 1) };
	for (size_t i = 0; i < count; i++)
		trace->logarithmic &= course->readings[i].value > 0;
	for (size_t i = 0; i < count; i++) {
		double value = course->readings[i].value;
		trace->heights[i] = trace_height(trace, value);
		trace->errors[i] =
			exact ? 0 : course->readings[i].error / (trace->logarithmic ? value : 1);
	}
	if (!exact)
		machines_even_out(course, trace->heights, trace->offsets);
	for (int i = 0; i < trace->count; i++)
		find_stray(trace, i);
}

void trace_release(Trace *trace)
{
	g_free(trace->heights);
	g_free(trace->offsets);
	g_free(trace->smooth);
	g_free(trace->strays);
	g_free(trace->errors);
	g_free(trace->wander);
}

double trace_value(const Trace *trace, double height, int at)
{
	double plain = sign_of(trace) * (height + trace->offsets[at]);
	return trace->logarithmic ? exp(plain) : plain;
}

double trace_convert(const Trace *trace, double value, int from, int to)
{
	return trace->offsets[from] == trace->offsets[to]
		       ? value
		       : trace_value(trace, trace_height(trace, value) - trace->offsets[from], to);
}

double trace_reading(const Trace *trace, int which, int at)
{
	return trace_convert(trace, trace->course->readings[which].value, which, at);
}

Movement movement_between(Ground ground, int baseline, int detected)
{
	return (Movement){
		DETECT_REGRESSION, ground,    baseline,       detected,        baseline,
		detected,          .held = 1, .recorded = -1, .continues = -1, .parts = 1
	};
}

bool trace_reaches(const Trace *trace, double from, double to)
{
	return criterion_reaches(&trace->course->criterion, from, to - from) &&
	       (!trace->logarithmic || fabs(to - from) > LOG_ROUNDING * from);
}

double trace_threshold(const Trace *trace, double height)
{
	const Criterion *criterion = &trace->course->criterion;
	if (!trace->logarithmic)
		return criterion_amount(criterion, height);
	return log1p(criterion->threshold /
		     (criterion->relative ? 1 : exp(sign_of(trace) * height)));
}

double trace_level(const Trace *trace, Span span)
{
	return estimate(AGGREGATE_MEDIAN, trace->heights + span.start, span.end - span.start);
}

Span span_around(Span within, int at)
{
	return (Span){ MAX(within.start, at - DETECT_REACH), MIN(within.end, at + DETECT_REACH) };
}

double trace_worst_stray(const Trace *trace, Span span)
{
	double worst = 0;
	for (int i = span.start; i < span.end; i++)
		worst = MAX(worst, fabs(trace->strays[i]));
	return worst;
}

double trace_usual_stray(const Trace *trace, Span span, double share)
{
	int count = span.end - span.start;
	g_autofree double *distances = g_new(double, count);
	for (int i = 0; i < count; i++)
		distances[i] =
			fmax(fabs(trace->strays[span.start + i]), trace->errors[span.start + i]);
	return estimate_quantile(share, distances, count);
}

/* From 1: how much wider the noise near `at` is than its strays, since it moves slowly. */
static double wander_near(const Trace *trace, int at)
{
	double *known = &trace->wander[at / WANDER_BLOCK];
	if (*known > 0)
		return *known;
	at -= at % WANDER_BLOCK;
	Span span = span_around((Span){ 0, trace->count }, at);
	int count = span.end - span.start;
	if (count < 4 * WANDER_LAG)
		return 1;
	double least = WANDER_FLOOR * trace_threshold(trace, trace->smooth[at]) + DBL_MIN;
	double growth = (usual_move(trace->heights, span, WANDER_LAG) + least) /
			(usual_move(trace->heights, span, 1) + least) /
			(1 + WANDER_BY_CHANCE / sqrt(count));
	return *known = CLAMP(growth * growth, 1, MOST_WANDER);
}

/* A stray counts in full if it went as far, and else by a power: real tails are that heavy. */
double trace_chance(const Trace *trace, int at, double distance)
{
	Span span = span_around((Span){ 0, trace->count }, at);
	double sum = 0, scale = wander_near(trace, at) / distance;
	for (int i = span.start; i < span.end; i++) {
		double stray = trace->strays[i] * scale, error = trace->errors[i] * scale;
		double square = MAX(stray * stray, error * error);
		sum += MIN(1, square * square) * (stray < 0 ? OTHER_WAY : 1);
	}
	return sum / (span.end - span.start);
}

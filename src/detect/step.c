#include "detect/step.h"

#include "stats/estimate.h"
#include "stats/ranks.h"

#define MOST_WEIGHED (2 * DETECT_REACH)

/* By ranks, a step must be this many deviations above this share of the threshold. */
#define SURE_Z 3.4
#define SURE_SHARE 0.15

/* By distance, the values on each side must be this surprising, in nats, from the other level. */
#define SURE_SURPRISE 12
#define MOST_SURPRISE 11.0 /* of one value, so that one is never enough */
#define USUAL_SURPRISE 1.0 /* which any value has */
#define NEAREST 12
/* Bad spells last, so each value after the first counts for this much. */
#define FURTHER_WEIGHT 0.6

/* A slope must fit better than a step by this many mean errors. */
#define SURE_SLOPE 7

/* The noise's density is blurred by this share of its usual size, and of the step. */
#define BLUR_OF_NOISE 0.2
#define BLUR_OF_STEP 0.04
/* Values are not quite independent, so what each says of the place counts for this much. */
#define TEMPER 0.7
/* The chance that is left outside the suspect range, on each side. */
#define OUTSIDE 0.01
/* A recorded regression is this step unless its place is less likely by this many nats. */
#define SAME_STEP 7

static Step step_between(const Trace *trace, Span span, int at)
{
	return (Step){ at, span, trace_level(trace, (Span){ span.start, at }),
		       trace_level(trace, (Span){ at, span.end }) };
}

static double level_at(const Step *step, int i)
{
	return i < step->at ? step->from : step->to;
}

/* Many values that are mostly worse. Noise that wanders makes them count as fewer. */
static double strength_by_rank(const Trace *trace, const Step *step, double threshold)
{
	int start = step->span.start, count = step->span.end - start, split = step->at - start;
	double values[MOST_WEIGHED], rest[MOST_WEIGHED], way = step->to > step->from ? 1 : -1;
	for (int i = 0; i < count; i++) {
		values[i] = way * trace->heights[start + i];
		rest[i] = trace->heights[start + i] - level_at(step, start + i);
	}
	double z = ranks_shift(values, count, split, SURE_SHARE * threshold);
	double persistence = z < SURE_Z ? 0 : fmax(0, ranks_persistence(rest, count));
	return z * sqrt((1 - persistence) / (1 + persistence)) / SURE_Z;
}

/* How hard it is to see the values nearest to the step, on one side, as strays from the other. */
static double side_surprise(const Trace *trace, const Step *step, bool later)
{
	int count = MIN(NEAREST, later ? step->span.end - step->at : step->at - step->span.start);
	double other = later ? step->from : step->to;
	double size = (later ? step->to : step->from) - other, sum = 0;
	double whole = trace_chance(trace, step->at, size);
	for (int i = 0; i < count; i++) {
		double share =
			(trace->heights[later ? step->at + i : step->at - 1 - i] - other) / size;
		double chance = share >= 1  ? whole
				: share > 0 ? trace_chance(trace, step->at, share * size)
					    : 1;
		sum += fmin(-log(chance), MOST_SURPRISE) - USUAL_SURPRISE;
	}
	return sum / count * (1 + FURTHER_WEIGHT * (count - 1));
}

/* A few values that are far out. The shorter side is the one that could be a bad spell. */
static double strength_by_distance(const Trace *trace, const Step *step)
{
	bool later = step->span.end - step->at <= step->at - step->span.start;
	double surprise = side_surprise(trace, step, later);
	if (surprise >= SURE_SURPRISE)
		surprise = fmin(surprise, side_surprise(trace, step, !later));
	return surprise / SURE_SURPRISE;
}

Step step_weigh(const Trace *trace, Span within, int at)
{
	Step step = step_between(trace, span_around(within, at), at);
	double size = fabs(step.to - step.from), threshold = trace_threshold(trace, step.from);
	if (!trace_reaches(trace, trace_value(trace, step.from, at),
			   trace_value(trace, step.to, at))) {
		/* Below all that reach the threshold, and in order of size. */
		step.strength = (size > 0 ? fmin(size / threshold, 1) : 0) - 2;
		return step;
	}
	step.strength = fmax(0, fmax(strength_by_rank(trace, &step, threshold),
				     strength_by_distance(trace, &step)));
	return step;
}

/* The place that leaves the values closest to their levels. */
static int closest_place(const Trace *trace, const Step *step)
{
	double cost = 0, least = INFINITY;
	int best = step->at;
	for (int at = step->span.start + 1; at < step->span.end; at++) {
		double height = trace->heights[at - 1];
		cost += fabs(height - step->from) - fabs(height - step->to);
		if (cost < least) {
			least = cost;
			best = at;
		}
	}
	return best;
}

Step step_fit(const Trace *trace, Span within, int at)
{
	Span span = span_around(within, at);
	Step near = step_between(trace, span, at);
	Step step = step_weigh(trace, within, closest_place(trace, &near));
	if (step.strength >= 1)
		return step;
	at = span.start + ranks_best_split(trace->heights + span.start, span.end - span.start);
	Step ranked = at == step.at ? step : step_weigh(trace, within, at);
	return ranked.strength > step.strength ? ranked : step;
}

/* The summed error of going from one level to the other over `width` commits. */
static double slope_error(const Trace *trace, const Step *step, double width)
{
	double sum = 0;
	for (int i = step->span.start; i < step->span.end; i++) {
		double share = CLAMP(0.5 + (i + 0.5 - step->at) / width, 0, 1);
		sum += fabs(trace->heights[i] - step->from - share * (step->to - step->from));
	}
	return sum;
}

/* The same for one even slope, on which each level is the height at the middle of its side. */
static double line_error(const Trace *trace, const Step *step)
{
	Span span = step->span;
	double sum = 0;
	for (int i = span.start; i < span.end; i++) {
		double share = (2.0 * i + 1 - span.start - step->at) / (span.end - span.start);
		sum += fabs(trace->heights[i] - step->from - share * (step->to - step->from));
	}
	return sum;
}

bool step_is_slope(const Trace *trace, const Step *step)
{
	int count = step->span.end - step->span.start;
	double sharp = slope_error(trace, step, 1), least = fmin(sharp, line_error(trace, step));
	for (int width = 3; width <= count; width += width / 2)
		least = fmin(least, slope_error(trace, step, width));
	return sharp - least > SURE_SLOPE * least / count;
}

/* The density, up to a factor, of the other readings' distances from their levels. */
static double density(const Trace *trace, const Step *step, int own, double distance, double blur)
{
	double sum = DBL_MIN;
	for (int i = step->span.start; i < step->span.end; i++) {
		double apart = (trace->heights[i] - level_at(step, i) - distance) / blur;
		sum += i == own ? 0 : 1 / ((1 + apart * apart) * (1 + apart * apart));
	}
	return sum;
}

/* The chance of each place in the span being the first of the new level. */
static void weigh_places(const Trace *trace, const Step *step, double chances[MOST_WEIGHED])
{
	int start = step->span.start, count = step->span.end - start;
	double blur = BLUR_OF_NOISE * trace_usual_stray(trace, step->span, 0.75) +
		      BLUR_OF_STEP * fabs(step->to - step->from);
	double score = 0, most = -INFINITY, sum = 0;
	chances[0] = -INFINITY;
	for (int i = 1; i < count; i++) {
		int own = start + i - 1;
		double height = trace->heights[own];
		score += TEMPER * log(density(trace, step, own, height - step->from, blur) /
				      density(trace, step, own, height - step->to, blur));
		most = fmax(most, chances[i] = score);
	}
	for (int i = 0; i < count; i++)
		sum += chances[i] = exp(chances[i] - most);
	for (int i = 0; i < count; i++)
		chances[i] /= sum;
}

void step_locate(const Trace *trace, const Step *step, Movement *movement)
{
	double chances[MOST_WEIGHED], below = 0, likeliest = exp(-SAME_STEP);
	/* Values on the wrong side of the step would pass for noise, and so excuse each other. */
	Step centred = step_between(trace, step->span, closest_place(trace, step));
	weigh_places(trace, centred.from != centred.to ? &centred : step, chances);
	movement->recorded = -1;
	for (int at = step->span.start + 1; at < step->span.end; at++) {
		double chance = chances[at - step->span.start];
		if (below < OUTSIDE)
			movement->after = at - 1;
		if (below < 0.5)
			movement->detected = at;
		if (below < 1 - OUTSIDE)
			movement->until = at;
		below += chance;
		if (trace->course->readings[at].recorded && chance > likeliest) {
			likeliest = chance;
			movement->recorded = at;
		}
	}
	movement->baseline = movement->detected - 1;
}

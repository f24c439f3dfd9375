#include "detect/detect.h"

#include "base/containers.h"
#include "detect/creep.h"
#include "detect/cuts.h"
#include "detect/join.h"

/* A move among the latest values is suspected from this strength on. */
#define SUSPECT_AMONG 24
#define SUSPECT_STRENGTH 0.6
/* So is one that noise matches no more often than this, or did just once in a short course. */
#define SUSPECT_CHANCE 0.03
#define JUST_ONCE 1.5

#define NOISE_SHARE 0.9

/* The move from the reading before `at`, as it stands. */
static Movement single_move(const Trace *trace, int at, Ground ground)
{
	Movement movement = movement_between(ground, at - 1, at);
	movement.from = trace_reading(trace, at - 1, at);
	movement.to = trace_reading(trace, at, at);
	movement.recorded = trace->course->readings[at].recorded ? at : -1;
	return movement;
}

static Movement located_step(const Trace *trace, const Step *step, Ground ground)
{
	Movement movement = movement_between(ground, step->at - 1, step->at);
	step_locate(trace, step, &movement);
	movement.from = trace_value(trace, step->from, movement.detected);
	movement.to = trace_value(trace, step->to, movement.detected);
	movement.held = MIN(DETECT_REACH, step->span.end - movement.detected);
	return movement;
}

static void add_cut(const Trace *trace, const Cut *cut, GArray *movements)
{
	Movement movement = !cut->plain ? located_step(trace, &cut->step, GROUND_LASTING)
					: single_move(trace, cut->step.at,
						      trace->exact ? GROUND_EXACT : GROUND_STEADY);
	if (criterion_worsening(&trace->course->criterion, movement.from, movement.to) < 0) {
		movement.detection = DETECT_IMPROVEMENT;
		movement.recorded = -1;
	}
	g_array_append_val(movements, movement);
}

/* The strongest step towards the end of the last stretch, if the latest value bears it out. */
static void add_suspected(const Trace *trace, Span stretch, GArray *movements)
{
	int last = stretch.end - 1;
	double rare = fmax(SUSPECT_CHANCE, JUST_ONCE / trace->count);
	Step best = { 0 };
	for (int at = last; !trace->exact && at > MAX(stretch.start, last - SUSPECT_AMONG); at--) {
		double threshold = trace_threshold(trace, trace->heights[at]);
		if (trace->heights[at] - trace->smooth[at - 1] < threshold / 2)
			continue;
		Step step = step_weigh(trace, stretch, at);
		double size = step.to - step.from;
		bool stands_out = step.strength >= SUSPECT_STRENGTH ||
				  (step.strength > 0 && trace_chance(trace, at, size) <= rare);
		if (size > 0 && stands_out && trace->heights[last] - step.from > size / 2 &&
		    step.strength > best.strength && !step_is_slope(trace, &step))
			best = step;
	}
	if (!best.at)
		return;
	Movement movement = located_step(trace, &best, GROUND_RECENT);
	movement.detection = DETECT_SUSPECTED;
	g_array_append_val(movements, movement);
}

/*
 * The level going past the limit, or further past it, counts once. It counts again after the
 * level was back within it, by a threshold's worth if there is noise.
 */
static void add_limits(const Trace *trace, GArray *movements)
{
	const Criterion *criterion = &trace->course->criterion;
	g_autofree bool *covered = g_new0(bool, trace->count);
	array_each (Movement, movement, movements)
		for (int at = movement->after + 1; at <= movement->until; at++)
			covered[at] |=
				movement->detection == DETECT_REGRESSION && movement->continues < 0;
	bool armed = true;
	for (int at = 1; at < trace->count; at++) {
		double level = trace->strays[at] == 0 ? trace_reading(trace, at, at)
						      : trace_value(trace, trace->smooth[at], at);
		if (!criterion_over_limit(criterion, level)) {
			armed |= trace->exact || trace_reaches(trace, criterion->limit, level);
			continue;
		}
		Movement movement = single_move(trace, at, GROUND_LIMIT);
		bool worse = criterion_worsening(criterion, movement.from, movement.to) > 0 &&
			     criterion_over_limit(criterion, movement.to);
		if (armed && worse && !covered[at])
			g_array_append_val(movements, movement);
		armed &= !worse && !covered[at] && movement.recorded < 0;
	}
}

static int oldest_first(const void *a, const void *b)
{
	return ((const Movement *)a)->detected - ((const Movement *)b)->detected;
}

static double noise_around(const Trace *trace, int at)
{
	Span span = span_around((Span){ 0, trace->count }, at);
	double stray = trace->exact ? 0 : trace_usual_stray(trace, span, NOISE_SHARE);
	return trace->logarithmic ? stray * trace_value(trace, trace->smooth[at - 1], at) : stray;
}

static GArray *find_all(const Trace *trace, bool joined)
{
	g_autoptr(GArray) cuts = cuts_find(trace);
	g_autoptr(GArray) movements = array_new(Movement);
	for (guint i = 0; i <= cuts->len; i++) {
		if (i)
			add_cut(trace, &array_data(Cut, cuts)[i - 1], movements);
		creep_find(trace, cuts_stretch(trace, cuts, i), movements);
	}
	if (joined)
		join_creeps(trace, movements);
	if (!isnan(trace->course->criterion.limit))
		add_limits(trace, movements);
	Span last = cuts_stretch(trace, cuts, cuts->len);
	array_each (Movement, movement, movements)
		last.start = MAX(last.start, movement->until);
	add_suspected(trace, last, movements);
	g_array_sort(movements, oldest_first);
	GArray *wanted = array_new(Movement);
	array_each (Movement, movement, movements) {
		movement->noise = noise_around(trace, movement->detected);
		/* Machines whose values are worlds apart can take the levels beyond a double. */
		bool sound =
			isfinite(movement->to - movement->from) && movement->to != movement->from;
		if (sound && movement->detected >= trace->course->context)
			g_array_append_val(wanted, *movement);
	}
	return wanted;
}

GArray *detect(const Course *course)
{
	if (course->count < 2)
		return array_new(Movement);
	g_auto(Trace) trace;
	trace_init(&trace, course);
	return find_all(&trace, true);
}

Movement detect_at(const Course *course, int at)
{
	g_auto(Trace) trace;
	trace_init(&trace, course);
	g_autoptr(GArray) movements = find_all(&trace, false);
	array_each (Movement, movement, movements)
		if (movement->detected == at)
			return *movement;
	Movement movement = single_move(&trace, at, GROUND_NOISE);
	if (!trace_reaches(&trace, movement.from, movement.to))
		movement.ground = GROUND_MACHINE;
	movement.from = course->readings[at - 1].value;
	if (!trace_reaches(&trace, movement.from, movement.to))
		movement.ground = GROUND_SMALL;
	movement.detection = movement.ground == GROUND_SMALL ? DETECT_STEADY : DETECT_WITHIN_NOISE;
	movement.noise = noise_around(&trace, at);
	return movement;
}

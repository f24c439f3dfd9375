#include "detect/creep.h"

#include <string.h>

#include "stats/ranks.h"

/* While no stray is over this share of the threshold, each value is its own level. */
#define QUIET_SHARE 0.25

/* Otherwise a level is the median of this many; more if usual strays are over that share. */
#define NARROW 16
#define WIDE 40
#define STRIDES 4 /* in one window */

/* The best of many windows flatters, so the ranks must be surer than for a step. */
#define SURE_Z 4.3
#define SURE_SHARE 0.4

typedef struct {
	Span span;
	double level;
} Window;

static int choose_width(const Trace *trace, Span stretch)
{
	Span span = { MAX(0, stretch.start - DETECT_REACH),
		      MIN(trace->count, stretch.end + DETECT_REACH) };
	double quiet = QUIET_SHARE * trace_threshold(trace, trace->smooth[stretch.start]);
	int loud = 0;
	for (int i = span.start; i < span.end; i++)
		loud += fabs(trace->strays[i]) > quiet || trace->errors[i] > quiet;
	return !loud ? 1 : 2 * loud < span.end - span.start ? NARROW : WIDE;
}

static int middle(Span span)
{
	return (span.start + span.end) / 2;
}

static bool holds_record(const Trace *trace, Span span)
{
	for (int i = span.start; i < span.end; i++)
		if (trace->course->readings[i].recorded)
			return true;
	return false;
}

static bool is_sure(const Trace *trace, const Window *best, const Window *now)
{
	int width = now->span.end - now->span.start;
	if (width == 1)
		return true;
	double values[2 * WIDE];
	memcpy(values, trace->heights + best->span.start, width * sizeof *values);
	memcpy(values + width, trace->heights + now->span.start, width * sizeof *values);
	double margin = SURE_SHARE * trace_threshold(trace, best->level);
	return ranks_shift(values, 2 * width, width, margin) >= SURE_Z;
}

static bool add_if_crept(const Trace *trace, const Window *best, const Window *now,
			 GArray *movements)
{
	int baseline = middle(best->span), at = middle(now->span);
	bool single = now->span.end - now->span.start == 1;
	double from =
		single ? trace_reading(trace, baseline, at) : trace_value(trace, best->level, at);
	double to = single ? trace_reading(trace, at, at) : trace_value(trace, now->level, at);
	if (!trace_reaches(trace, from, to) || !is_sure(trace, best, now))
		return false;
	Movement movement = movement_between(GROUND_CREEP, baseline, at);
	movement.from = from;
	movement.to = to;
	movement.held = now->span.end - at;
	g_array_append_val(movements, movement);
	return true;
}

void creep_find(const Trace *trace, Span stretch, GArray *movements)
{
	int width = choose_width(trace, stretch), stride = MAX(1, width / STRIDES);
	Window best = { .level = INFINITY };
	/* The last window ends with the stretch. */
	for (int start = stretch.start + (stretch.end - stretch.start) % stride;
	     start + width <= stretch.end; start += stride) {
		Span span = { start, start + width };
		Window now = { span,
			       width == 1 ? trace->heights[start] : trace_level(trace, span) };
		if (now.level <= best.level ||
		    holds_record(trace, (Span){ middle(span), middle(span) + stride }) ||
		    add_if_crept(trace, &best, &now, movements))
			best = now;
	}
}

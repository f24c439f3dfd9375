#include "detect/cuts.h"

#include "base/containers.h"

/*
 * A steady series never strays by more than this share of the threshold. A short one has had less
 * chance to, so its share is smaller in proportion.
 */
#define STEADY_SHARE 0.5
#define STEADY_COUNT 20
/* Its step is this many times its worst stray, and the error of the two values. */
#define PLAIN_FACTOR 4

/* A step is tried wherever the smoothed trace moves by this share of the threshold. */
#define TRIED_SHARE 0.6
#define TRIED_REACH 3

static bool is_plain(const Trace *trace, int at)
{
	if (!trace_reaches(trace, trace_reading(trace, at - 1, at), trace_reading(trace, at, at)))
		return false;
	if (trace->exact)
		return true;
	Span span = span_around((Span){ 0, trace->count }, at);
	double size = fabs(trace->heights[at] - trace->heights[at - 1]);
	double worst = trace_worst_stray(trace, span);
	double share = STEADY_SHARE * MIN(1, (double)(span.end - span.start) / STEADY_COUNT);
	return worst <= share * trace_threshold(trace, trace->heights[at - 1]) &&
	       size >= PLAIN_FACTOR * fmax(worst, hypot(trace->errors[at - 1], trace->errors[at]));
}

static double jump_at(const Trace *trace, int at)
{
	return at > 0 && at < trace->count ? fabs(trace->smooth[at] - trace->smooth[at - 1]) : 0;
}

static bool is_worth_trying(const Trace *trace, int at)
{
	double jump = jump_at(trace, at);
	if (trace->exact || jump <= jump_at(trace, at - 1) || jump < jump_at(trace, at + 1))
		return false;
	double wider = trace->smooth[MIN(at + TRIED_REACH, trace->count) - 1] -
		       trace->smooth[MAX(at - TRIED_REACH, 0)];
	return fmax(jump, fabs(wider)) >= TRIED_SHARE * trace_threshold(trace, trace->smooth[at]);
}

Span cuts_stretch(const Trace *trace, const GArray *cuts, guint index)
{
	const Cut *all = array_data(Cut, cuts);
	return (Span){ index ? all[index - 1].step.at : 0,
		       index < cuts->len ? all[index].step.at : trace->count };
}

static void refit(const Trace *trace, GArray *cuts)
{
	for (guint i = 0; i < cuts->len; i++) {
		Cut *cut = &array_data(Cut, cuts)[i];
		if (cut->plain || !cut->stale)
			continue;
		Span within = { cuts_stretch(trace, cuts, i).start,
				cuts_stretch(trace, cuts, i + 1).end };
		cut->step = step_fit(trace, within, cut->step.at);
		cut->stale = false;
		if (cut->step.strength >= 1 && step_is_slope(trace, &cut->step))
			cut->step.strength = 0;
	}
}

/* Drops each cut that is unsure and no stronger than its neighbours, which then get its values. */
static bool drop_weakest(GArray *cuts)
{
	Cut *all = array_data(Cut, cuts);
	guint count = cuts->len, kept = 0;
	bool dropped_last = false;
	for (guint i = 0; i < count; i++) {
		double strength = all[i].step.strength;
		bool drop = strength < 1 && !dropped_last &&
			    (!kept || strength <= all[kept - 1].step.strength) &&
			    (i + 1 == count || strength <= all[i + 1].step.strength);
		all[i].stale |= dropped_last;
		if (!drop)
			all[kept++] = all[i];
		else if (kept)
			all[kept - 1].stale = true;
		dropped_last = drop;
	}
	g_array_set_size(cuts, kept);
	return kept < count;
}

GArray *cuts_find(const Trace *trace)
{
	GArray *cuts = array_new(Cut);
	for (int at = 1; at < trace->count; at++) {
		bool plain = is_plain(trace, at);
		if (plain || is_worth_trying(trace, at))
			g_array_append_val(cuts,
					   ((Cut){ { at, .strength = INFINITY }, plain, true }));
	}
	do
		refit(trace, cuts);
	while (drop_weakest(cuts));
	return cuts;
}

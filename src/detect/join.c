#include "detect/join.h"

#include "base/containers.h"
#include "stats/ranks.h"

/*
 * Between two steps the level is flat. Between two parts of a creep, the second half lies above the
 * first by half a part. This share of a part tells the two apart.
 */
#define RISING_SHARE 0.25

/* A step with a range this narrow is no part of a creep unless the ranks show that rise too. */
#define SHARP_RANGE 8
#define RISING_Z 2.3

/* The latest part of a creep. */
typedef struct {
	int at;      /* -1 if there is none */
	double size; /* as a height; 0 if only its record is known */
	bool sharp;
	int record;     /* the latest recorded reading of the creep, or -1 */
	Movement *rest; /* all of the creep since then, or NULL */
} Part;

static const Part no_part = { -1, .record = -1 };

/* A creep that is recorded is not found again, so only its readings tell of it. */
static Part latest_record(const Trace *trace, Span span, Part otherwise)
{
	for (int at = span.end - 1; at >= span.start; at--)
		if (trace->course->readings[at].recorded)
			return (Part){ at, .record = at };
	return otherwise;
}

static Part part_of(const Trace *trace, const Movement *movement)
{
	if (movement->detection != DETECT_REGRESSION ||
	    (movement->ground != GROUND_CREEP && movement->ground != GROUND_LASTING))
		return no_part;
	return (Part){ movement->detected,
		       trace_height(trace, movement->to) - trace_height(trace, movement->from),
		       movement->ground == GROUND_LASTING &&
			       movement->until - movement->after <= SHARP_RANGE,
		       movement->recorded };
}

static bool rises_between(const Trace *trace, const Part *earlier, const Part *later)
{
	int start = earlier->at, end = later->at + 1, middle = (start + end) / 2;
	if (start < 0 || end - start < 2)
		return false;
	double rise = trace_level(trace, (Span){ middle, end }) -
		      trace_level(trace, (Span){ start, middle });
	return rise >= RISING_SHARE * fmax(earlier->size, later->size) &&
	       (!(earlier->sharp || later->sharp) ||
		ranks_shift(trace->heights + start, end - start, middle - start, 0) >= RISING_Z);
}

/* False if the two do not add up, since the level fell back between them. */
static bool append_part(const Trace *trace, Movement *creep, const Movement *part)
{
	double reached = trace_convert(trace, creep->to, creep->detected, part->detected);
	if (!(criterion_worsening(&trace->course->criterion, reached, part->to) > 0))
		return false;
	creep->ground = GROUND_CREEP;
	creep->from = trace_convert(trace, creep->from, creep->detected, part->detected);
	creep->to = part->to;
	creep->detected = part->detected;
	creep->until = part->until;
	creep->held = part->held;
	creep->parts++;
	return true;
}

void join_creeps(const Trace *trace, GArray *movements)
{
	Movement *kept = array_data(Movement, movements);
	Part last = no_part;
	int passed = 0;
	array_each (Movement, each, movements) {
		Movement movement = *each;
		Part part = part_of(trace, &movement);
		last = latest_record(trace, (Span){ passed + 1, movement.detected }, last);
		passed = movement.until;
		if (part.record < 0 && rises_between(trace, &last, &part)) {
			part.record = movement.continues = last.record;
			if (last.rest && append_part(trace, last.rest, &movement))
				part.rest = last.rest;
		}
		if (!part.rest) {
			part.rest = movement.recorded < 0 ? kept : NULL;
			*kept++ = movement;
		}
		last = part;
	}
	g_array_set_size(movements, (guint)(kept - array_data(Movement, movements)));
}

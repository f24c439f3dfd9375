/* A course made ready to judge: on one scale, with its machines evened out and its noise known. */
#ifndef CRUCIBLE_DETECT_TRACE_H
#define CRUCIBLE_DETECT_TRACE_H

#include "detect/detect.h"

/* The readings from `start` up to, but without, `end`. */
typedef struct {
	int start, end;
} Span;

/* Heights grow as values get worse. They are logarithms where they can be. */
typedef struct {
	const Course *course;
	int count;
	bool exact, logarithmic;
	double *heights;
	double *offsets; /* what each reading's machine added to its height, and was taken off */
	double *smooth;  /* the median of the heights around each: it keeps steps and slopes */
	double *strays;  /* how far each lies above that: the noise that the series has shown */
	double *errors;  /* of the readings, as heights */
	double *wander;  /* private */
} Trace;

void trace_init(Trace *trace, const Course *course);
void trace_release(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_release)

/* The height of a value, with what its machine adds. */
double trace_height(const Trace *trace, double value);

/* The value that a height stands for on the machine of reading `at`. */
double trace_value(const Trace *trace, double height, int at);

/* A value on the machine of reading `from`, as it would have been on that of reading `to`. */
double trace_convert(const Trace *trace, double value, int from, int to);

/* What reading `which` would have been on the machine of reading `at`. */
double trace_reading(const Trace *trace, int which, int at);

/* A regression between two readings, which is one part and not recorded. Its levels are unset. */
Movement movement_between(Ground ground, int baseline, int detected);

/* Whether going from one value to another, either way, is a threshold's worth. */
bool trace_reaches(const Trace *trace, double from, double to);

/* Nearly the threshold, as a difference in height from `height`. */
double trace_threshold(const Trace *trace, double height);

/* The median height of a span that is not empty. */
double trace_level(const Trace *trace, Span span);

/* The part of `within` that is no further than DETECT_REACH from the gap before `at`. */
Span span_around(Span within, int at);

double trace_worst_stray(const Trace *trace, Span span);

/* The distance that `share` of the span's strays stay within. */
double trace_usual_stray(const Trace *trace, Span span, double share);

/*
 * A generous estimate of the chance that noise near reading `at` carries a value as far as
 * `distance`, which is negative for the better way.
 */
double trace_chance(const Trace *trace, int at, double distance);

#endif

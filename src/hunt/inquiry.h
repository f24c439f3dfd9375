/* What the search of one line is given, and what it gives back. Private to src/hunt. */
#ifndef CRUCIBLE_HUNT_INQUIRY_H
#define CRUCIBLE_HUNT_INQUIRY_H

#include "hunt/line.h"

/* Paired runs that are asked for at once. */
#define SMALLEST_BATCH 4

/* The threshold of an exact number that was given none, from the values at the ends. */
double automatic_amount(double good, double bad);

/* What a search is asked about. */
typedef struct {
	const Line *line;
	const Evidence *evidence;
	const HuntRules *rules;
	bool automatic; /* the threshold is still to be worked out */
	bool noisy;
	double build_cost; /* in runs */
} Inquiry;

/* All that is known of the commit at a position. */
const NodeEvidence *inquiry_node(const Inquiry *inquiry, int position);

/* As evidence_value() and evidence_broken(), by position. */
double inquiry_value(const Inquiry *inquiry, int position);
bool inquiry_is_broken(const Inquiry *inquiry, int position);

bool inquiry_end_is_broken(const Inquiry *inquiry);

/* The paired runs of the two positions: the value at `to` less that at `from`. */
Difference inquiry_difference(const Inquiry *inquiry, int from, int to);

/*
 * The end to run when the two are being compared: they take turns, in the order ABBA. If paired, it
 * is the bad end.
 */
int inquiry_next_end(const Inquiry *inquiry);

/* A wrong-way change between `position` and the one before it. */
typedef struct {
	int position;
	double before, after, confidence, margin;
} Step;

/* The positions after `from`, up to `to`, which may hold a culprit that is not yet named. */
typedef struct {
	int from, to;
	double probability; /* NaN if there is none */
} Window;

/* A search's own estimate at a position. Without one, the value measured there stands. */
typedef struct {
	int position;
	double value;
	Verdict verdict;
} Level;

/* What the search of one line has come to. */
typedef struct {
	HuntState state;
	HuntPhase phase;
	int next; /* a position, while running */
	int against, batch;
	double steps_left, gradual;
	bool ends_differ;
	double good, bad;
	double margin;                    /* of their difference */
	double noise, hiding, confidence; /* as in HuntStatus */
	Criterion criterion;
	GArray *steps;   /* Step, oldest first */
	GArray *windows; /* Window */
	GArray *levels;  /* Level */
} Finding;

void finding_init(Finding *finding, const Criterion *criterion);
void finding_release(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_release)

/* Adds a Window. */
void finding_suspect(Finding *finding, int from, int to, double probability);

/* Suspects the whole line, and asks for a run of one end, or fails if one is broken. */
void finding_sample_ends(Finding *finding, const Inquiry *inquiry);

#endif

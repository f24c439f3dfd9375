#include "hunt/inquiry.h"

#include "base/containers.h"

double automatic_amount(double good, double bad)
{
	return AUTOMATIC_SHARE * fabs(bad - good);
}

const NodeEvidence *inquiry_node(const Inquiry *inquiry, int position)
{
	return &inquiry->evidence->nodes[inquiry->line->nodes[position]];
}

double inquiry_value(const Inquiry *inquiry, int position)
{
	return evidence_value(inquiry->evidence, inquiry->line->nodes[position]);
}

bool inquiry_is_broken(const Inquiry *inquiry, int position)
{
	return evidence_broken(inquiry->evidence, inquiry->line->nodes[position]);
}

bool inquiry_end_is_broken(const Inquiry *inquiry)
{
	return inquiry_is_broken(inquiry, 0) || inquiry_is_broken(inquiry, inquiry->line->last);
}

Difference inquiry_difference(const Inquiry *inquiry, int from, int to)
{
	const int *nodes = inquiry->line->nodes;
	return evidence_difference(inquiry->evidence, nodes[to], nodes[from]);
}

int inquiry_next_end(const Inquiry *inquiry)
{
	const Line *line = inquiry->line;
	if (inquiry->rules->paired)
		return line->last;
	const GArray *readings = inquiry->evidence->readings;
	int good = line->nodes[0], bad = line->nodes[line->last];
	/* Only the current series of turns counts: older runs saw another state of the machine. */
	int turns = 0, lead = 0;
	for (int i = (int)readings->len - 1; i >= 0; i--, turns++) {
		int node = array_data(Reading, readings)[i].node;
		if (node != good && node != bad)
			break;
		lead += node == bad ? 1 : -1;
	}
	if (lead)
		return lead > 0 ? 0 : line->last;
	return turns % 4 ? 0 : line->last;
}

void finding_suspect(Finding *finding, int from, int to, double probability)
{
	g_array_append_val(finding->windows, ((Window){ from, to, probability }));
}

void finding_sample_ends(Finding *finding, const Inquiry *inquiry)
{
	finding->state = inquiry_end_is_broken(inquiry) ? HUNT_FAILED : HUNT_RUNNING;
	finding->next = inquiry_next_end(inquiry);
	finding_suspect(finding, 0, inquiry->line->last, NAN);
}

void finding_init(Finding *finding, const Criterion *criterion)
{
	*finding = (Finding){ .batch = SMALLEST_BATCH,
			      .steps_left = NAN,
			      .gradual = NAN,
			      .good = NAN,
			      .bad = NAN,
			      .noise = NAN,
			      .hiding = NAN,
			      .confidence = 1,
			      .criterion = *criterion,
			      .steps = array_new(Step),
			      .windows = array_new(Window),
			      .levels = array_new(Level) };
}

void finding_release(Finding *finding)
{
	g_array_unref(finding->steps);
	g_array_unref(finding->windows);
	g_array_unref(finding->levels);
}

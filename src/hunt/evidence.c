#include "hunt/evidence.h"

#include "base/containers.h"
#include "stats/estimate.h"

void evidence_init(Evidence *evidence, int count)
{
	*evidence = (Evidence){ .count = count,
				.nodes = g_new(NodeEvidence, count),
				.readings = array_new(Reading),
				.differences = array_new(Difference) };
	for (int node = 0; node < count; node++)
		evidence->nodes[node] = (NodeEvidence){
			.stored = NAN, .prior = 1, .lowest = INFINITY, .highest = -INFINITY
		};
}

void evidence_release(Evidence *evidence)
{
	for (int node = 0; node < evidence->count; node++)
		g_clear_pointer(&evidence->nodes[node].values, g_array_unref);
	g_free(evidence->nodes);
	g_array_unref(evidence->readings);
	g_array_unref(evidence->differences);
}

void evidence_add(Evidence *evidence, Reading reading)
{
	NodeEvidence *node = &evidence->nodes[reading.node];
	evidence->sitting = MAX(evidence->sitting, reading.sitting);
	/* One timeout of a commit that has just been seen to finish is the machine's doing. */
	bool excused =
		node->values && node->sitting == reading.sitting && !node->stalled && !node->hung;
	node->stalled = isinf(reading.value);
	if (node->stalled && excused)
		return;
	node->hung = node->stalled;
	if (node->values && node->sitting != reading.sitting && !node->hung)
		g_array_set_size(node->values, 0);
	node->sitting = reading.sitting;
	node->built = true;
	if (node->hung)
		return;
	if (!node->values)
		node->values = array_new(double);
	g_array_append_val(node->values, reading.value);
	g_array_append_val(evidence->readings, reading);
	node->runs++;
	node->lowest = fmin(node->lowest, reading.value);
	node->highest = fmax(node->highest, reading.value);
	node->median =
		estimate(AGGREGATE_MEDIAN, array_data(double, node->values), node->values->len);
}

static Difference *find_difference(const Evidence *evidence, int a, int b)
{
	array_each (Difference, known, evidence->differences)
		if ((known->node == a && known->against == b) ||
		    (known->node == b && known->against == a))
			return known;
	return NULL;
}

Difference evidence_difference(const Evidence *evidence, int node, int against)
{
	const Difference *known = find_difference(evidence, node, against);
	if (!known)
		return (Difference){ node, against, 0, INFINITY, 0 };
	return (Difference){ node, against, known->node == node ? known->value : -known->value,
			     known->variance, known->runs };
}

void evidence_add_difference(Evidence *evidence, Difference difference)
{
	NodeEvidence *node = &evidence->nodes[difference.node];
	NodeEvidence *against = &evidence->nodes[difference.against];
	Difference *known = find_difference(evidence, difference.node, difference.against);
	int more = difference.runs - (known ? known->runs : 0);
	node->compared += more;
	against->compared += more;
	node->built = against->built = true;
	if (known)
		*known = difference;
	else
		g_array_append_val(evidence->differences, difference);
}

double evidence_value(const Evidence *evidence, int node)
{
	const NodeEvidence *known = &evidence->nodes[node];
	if (evidence->hang)
		return known->hung ? 1 : known->values ? 0 : NAN;
	if (known->values)
		return known->median;
	return evidence->trusts_stored && !known->failed && !known->hung ? known->stored : NAN;
}

bool evidence_broken(const Evidence *evidence, int node)
{
	const NodeEvidence *known = &evidence->nodes[node];
	return known->failed || (known->hung && !evidence->hang);
}

bool evidence_unusable(const Evidence *evidence, int node)
{
	const NodeEvidence *known = &evidence->nodes[node];
	return (known->failed || known->hung) && isnan(evidence_value(evidence, node));
}

bool evidence_is_current(const Evidence *evidence, int node, double tolerance)
{
	const NodeEvidence *known = &evidence->nodes[node];
	if (evidence->hang || known->failed || known->hung || known->sitting == evidence->sitting)
		return true;
	double value = evidence_value(evidence, node);
	array_each (Reading, reading, evidence->readings)
		if (reading->sitting == evidence->sitting &&
		    fabs(reading->value - value) <= tolerance)
			return true;
	return false;
}

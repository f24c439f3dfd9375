#include "hunt/hunt.h"

#include "base/containers.h"
#include "hunt/exact.h"

/* The prior of a commit that probably changes nothing. */
#define DOUBTED 0.02

const char *const hunt_phase_names[] = { "sampling", "narrowing", "confirming", NULL };

struct Hunt {
	const Graph *graph;
	int good, bad;
	HuntRules rules;
	Evidence evidence;
	Line *trunk;       /* made at first use, when the priors are known */
	Verdict *verdicts; /* by node */
	bool blocked;      /* failures hide a culprit */
	HuntStatus status;
};

Hunt *hunt_new(const Graph *graph, int good, int bad, const HuntRules *rules)
{
	Hunt *hunt = g_new(Hunt, 1);
	*hunt = (Hunt){ .graph = graph,
			.good = good,
			.bad = bad,
			.rules = *rules,
			.verdicts = g_new0(Verdict, graph->count),
			.status = { .culprits = array_new(Culprit),
				    .suspects = array_new(Suspect),
				    .probes = array_new(Probe) } };
	evidence_init(&hunt->evidence, graph->count);
	return hunt;
}

void hunt_free(Hunt *hunt)
{
	if (!hunt)
		return;
	evidence_release(&hunt->evidence);
	g_clear_pointer(&hunt->trunk, line_free);
	g_free(hunt->verdicts);
	g_array_unref(hunt->status.culprits);
	g_array_unref(hunt->status.suspects);
	g_array_unref(hunt->status.probes);
	g_free(hunt);
}

void hunt_observe(Hunt *hunt, Reading reading)
{
	evidence_add(&hunt->evidence, reading);
	hunt->evidence.hang =
		hunt->evidence.nodes[hunt->bad].hung && !hunt->evidence.nodes[hunt->good].hung;
}

void hunt_skip(Hunt *hunt, int node)
{
	hunt->evidence.nodes[node].failed = true;
}

void hunt_suggest(Hunt *hunt, int node, double value)
{
	hunt->evidence.nodes[node].stored = value;
}

void hunt_doubt(Hunt *hunt, int node)
{
	hunt->evidence.nodes[node].prior = DOUBTED;
	g_clear_pointer(&hunt->trunk, line_free);
}

bool hunt_may_revisit(const Hunt *hunt, int node)
{
	return !hunt->evidence.nodes[node].sitting;
}

static bool ends_reproduce(const Hunt *hunt)
{
	const NodeEvidence *good = &hunt->evidence.nodes[hunt->good];
	const NodeEvidence *bad = &hunt->evidence.nodes[hunt->bad];
	if (!good->values || !bad->values || (isnan(good->stored) && isnan(bad->stored)))
		return false;
	Criterion criterion = hunt->rules.criterion;
	if (hunt->rules.automatic)
		criterion = (Criterion){ .threshold = AUTOMATIC_SHARE *
						      fabs(bad->median - good->median) };
	double tolerance = exact_tolerance(&criterion, good->median);
	return !(fabs(good->stored - good->median) > tolerance) &&
	       !(fabs(bad->stored - bad->median) > tolerance);
}

/* Takes over what the search of one line asks for and leaves open. */
static void absorb(Hunt *hunt, const Line *line, const Finding *finding)
{
	HuntStatus *status = &hunt->status;
	hunt->blocked |= finding->state == HUNT_FAILED;
	if (finding->state == HUNT_RUNNING) {
		status->steps_left += finding->steps_left;
		if (status->next == NO_NODE) {
			status->next = line->nodes[finding->next];
			status->phase = line == hunt->trunk ? finding->phase
							    : MAX(finding->phase, PHASE_NARROWING);
		}
	}
	array_each (Window, window, finding->windows) {
		double weight = line->weight[window->to] - line->weight[window->from];
		for (int i = line->brought_until[window->from]; i < line->brought_until[window->to];
		     i++) {
			int node = array_data(int, line->brought)[i];
			double share = hunt->evidence.nodes[node].prior / weight;
			g_array_append_val(status->suspects,
					   ((Suspect){ node, window->probability * share }));
		}
	}
}

/* A commit is bad if it is worse than its line's good end, or that end is bad already. */
static void judge(Hunt *hunt, const Line *line, const Finding *finding)
{
	bool begins_bad = hunt->verdicts[line->nodes[0]] == VERDICT_BAD;
	for (int position = 0; position <= line->last && !isnan(finding->good); position++) {
		int node = line->nodes[position];
		double value = evidence_value(&hunt->evidence, node);
		if (isnan(value) || hunt->verdicts[node])
			continue;
		bool bad = begins_bad ||
			   criterion_regressed(&finding->criterion, finding->good, value);
		hunt->verdicts[node] = bad ? VERDICT_BAD : VERDICT_GOOD;
	}
}

static void explore(Hunt *hunt, Line *line, bool automatic, Finding *finding);

/* The criterion for the branches that a step's merge brought in. */
static Criterion branch_criterion(const Criterion *criterion, const Step *step)
{
	Criterion branch = *criterion;
	branch.limit = NAN;
	/* A step that counts only because it crossed the limit is below the threshold. */
	if (!criterion_reaches(criterion, step->before, step->after - step->before)) {
		branch.relative = false;
		branch.threshold = fabs(step->after - step->before) / 2;
	}
	return branch;
}

/* Shares a step out between the branches that were merged there, and the commit itself. */
static void apportion(Hunt *hunt, Line *line, const Step *step, const Criterion *criterion)
{
	Culprit own = { line->nodes[step->position], step->before, step->after, step->confidence };
	Criterion branch_rule = branch_criterion(criterion, step);
	bool settled = true, explained = false;
	const GPtrArray *branches =
		line_branches(line, hunt->graph, &hunt->evidence, step->position);
	ptr_array_each (Line, branch, branches) {
		g_auto(Finding) finding;
		finding_init(&finding, &branch_rule);
		explore(hunt, branch, false, &finding);
		settled &= !isnan(finding.bad - finding.good);
		explained |= finding.ends_differ;
		own.before += finding.bad - finding.good;
	}
	if (!settled)
		g_array_append_val(hunt->status.suspects, ((Suspect){ own.node, NAN }));
	else if (!branches->len || criterion_regressed(&branch_rule, own.before, own.after))
		g_array_append_val(hunt->status.culprits, own);
	else if (!explained) /* Neither side is enough alone: bringing them together did it. */
		g_array_append_val(
			hunt->status.culprits,
			((Culprit){ own.node, step->before, step->after, own.confidence }));
}

static void explore(Hunt *hunt, Line *line, bool automatic, Finding *finding)
{
	exact_search(line, &hunt->evidence, automatic, finding);
	absorb(hunt, line, finding);
	judge(hunt, line, finding);
	array_each (Step, step, finding->steps)
		apportion(hunt, line, step, &finding->criterion);
}

static double measured_value(const Hunt *hunt, int node)
{
	const NodeEvidence *known = &hunt->evidence.nodes[node];
	if (known->values)
		return known->median;
	return known->hung ? INFINITY : evidence_value(&hunt->evidence, node);
}

static void list_probes(Hunt *hunt)
{
	for (int node = hunt->graph->count - 1; node >= 0; node--) {
		const NodeEvidence *known = &hunt->evidence.nodes[node];
		Probe probe = { node, measured_value(hunt, node), hunt->verdicts[node],
				evidence_runs(&hunt->evidence, node) + known->hung };
		if (evidence_unusable(&hunt->evidence, node))
			probe.verdict = VERDICT_SKIPPED;
		if (probe.verdict || probe.runs)
			g_array_append_val(hunt->status.probes, probe);
	}
}

static int oldest_first(const void *a, const void *b)
{
	return ((const Culprit *)b)->node - ((const Culprit *)a)->node;
}

static int likeliest_first(const void *a, const void *b)
{
	const Suspect *x = a, *y = b;
	double p = fmax(x->probability, 0), q = fmax(y->probability, 0);
	return p != q ? (p < q) - (p > q) : x->node - y->node;
}

static void conclude(Hunt *hunt, const Finding *trunk)
{
	HuntStatus *status = &hunt->status;
	status->ends_differ = trunk->ends_differ;
	status->good = measured_value(hunt, hunt->good);
	status->bad = measured_value(hunt, hunt->bad);
	status->criterion = hunt->evidence.hang ? hunt->rules.criterion : trunk->criterion;
	if (status->next != NO_NODE)
		status->state = HUNT_RUNNING;
	else if (hunt->blocked)
		status->state = HUNT_FAILED;
	else if (status->culprits->len)
		status->state = HUNT_FOUND;
	else
		status->state = trunk->ends_differ ? HUNT_GRADUAL : HUNT_NO_CHANGE;
	if (status->state == HUNT_FOUND)
		g_array_set_size(status->suspects, 0);
	array_each (Culprit, culprit, status->culprits)
		if (hunt->evidence.hang)
			*culprit = (Culprit){ culprit->node, status->good, INFINITY,
					      culprit->confidence };
	g_array_sort(status->culprits, oldest_first);
	g_array_sort(status->suspects, likeliest_first);
	list_probes(hunt);
}

const HuntStatus *hunt_decide(Hunt *hunt)
{
	static const Criterion hangs = { BETTER_LOWER, false, 0.5, NAN };
	HuntStatus *status = &hunt->status;
	if (!hunt->trunk)
		hunt->trunk = line_new(hunt->graph, &hunt->evidence, hunt->good, hunt->bad,
				       hunt->rules.first_parent);
	*status = (HuntStatus){ .next = NO_NODE,
				.culprits = g_array_set_size(status->culprits, 0),
				.suspects = g_array_set_size(status->suspects, 0),
				.probes = g_array_set_size(status->probes, 0) };
	for (int node = 0; node < hunt->graph->count; node++)
		hunt->verdicts[node] = VERDICT_INCONCLUSIVE;
	hunt->blocked = false;
	hunt->evidence.stored_count = ends_reproduce(hunt);

	g_auto(Finding) trunk;
	finding_init(&trunk, hunt->evidence.hang ? &hangs : &hunt->rules.criterion);
	explore(hunt, hunt->trunk, hunt->rules.automatic, &trunk);
	conclude(hunt, &trunk);
	return status;
}

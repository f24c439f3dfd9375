#include "hunt/hunt.h"

#include "base/containers.h"
#include "hunt/adaptive.h"
#include "hunt/classic.h"
#include "hunt/exact.h"
#include "hunt/merged.h"
#include "hunt/repeat.h"

/* The prior of a commit that probably changes nothing. */
#define DOUBTED 0.02

/* The cost of a build, in runs, until both have been measured. */
#define USUAL_BUILD_COST 10

/* Under noise, a merge is blamed beside its branches only for a change of this many margins. */
#define MERGE_MARGINS 1.5

const char *const strategy_names[] = { "adaptive", "classic", NULL };
const char *const hunt_phase_names[] = { "sampling", "narrowing", "confirming", NULL };

struct Hunt {
	const Graph *graph;
	int good, bad;
	HuntRules rules;
	Evidence evidence;
	Line *trunk;        /* made at first use, when the priors are known */
	GHashTable *levels; /* node to Level, from the first line that gave it one */
	double build_cost;  /* in runs */
	GArray *open;       /* int: the untried nodes of the stretches that are being narrowed */
	bool blocked;       /* failures hide a culprit */
	HuntStatus status;
};

Hunt *hunt_new(const Graph *graph, int good, int bad, const HuntRules *rules)
{
	Hunt *hunt = g_new(Hunt, 1);
	*hunt = (Hunt){ .graph = graph,
			.good = good,
			.bad = bad,
			.rules = *rules,
			.levels = g_hash_table_new_full(NULL, NULL, NULL, g_free),
			.build_cost = USUAL_BUILD_COST,
			.open = array_new(int),
			.status = { .culprits = array_new(Culprit),
				    .suspects = array_new(Suspect),
				    .probes = array_new(Probe) } };
	if (rules->confidence <= 0)
		hunt->rules.confidence = DEFAULT_CONFIDENCE;
	evidence_init(&hunt->evidence, graph->count);
	return hunt;
}

void hunt_free(Hunt *hunt)
{
	if (!hunt)
		return;
	evidence_release(&hunt->evidence);
	g_clear_pointer(&hunt->trunk, line_free);
	g_hash_table_unref(hunt->levels);
	g_array_unref(hunt->open);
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

void hunt_observe_difference(Hunt *hunt, Difference difference)
{
	g_assert(hunt->rules.paired && difference.variance > 0 && difference.runs > 0);
	evidence_add_difference(&hunt->evidence, difference);
}

void hunt_set_costs(Hunt *hunt, double build_seconds, double run_seconds)
{
	if (build_seconds > 0 && run_seconds > 0)
		hunt->build_cost = build_seconds / run_seconds;
}

void hunt_set_built(Hunt *hunt, int node, bool built)
{
	hunt->evidence.nodes[node].built = built;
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
	if (hunt->rules.exact || hunt->evidence.hang)
		return !hunt->evidence.nodes[node].sitting;
	return !evidence_broken(&hunt->evidence, node);
}

static bool ends_reproduce(const Hunt *hunt)
{
	const NodeEvidence *good = &hunt->evidence.nodes[hunt->good];
	const NodeEvidence *bad = &hunt->evidence.nodes[hunt->bad];
	if (!good->values || !bad->values || (isnan(good->stored) && isnan(bad->stored)))
		return false;
	Criterion criterion = hunt->rules.criterion;
	if (hunt->rules.automatic)
		criterion_set_amount(&criterion, automatic_amount(good->median, bad->median));
	double tolerance = exact_tolerance(&criterion, good->median);
	return !(fabs(good->stored - good->median) > tolerance) &&
	       !(fabs(bad->stored - bad->median) > tolerance);
}

static bool is_untried(const Hunt *hunt, int node)
{
	return isnan(evidence_value(&hunt->evidence, node)) &&
	       !evidence_broken(&hunt->evidence, node);
}

static void note_open(Hunt *hunt, const Line *line, const Window *window)
{
	for (int position = window->from + 1; position < window->to; position++)
		if (is_untried(hunt, line->nodes[position]))
			g_array_append_val(hunt->open, line->nodes[position]);
}

GArray *hunt_spread(const Hunt *hunt, int count)
{
	GArray *nodes = array_new(int);
	int next = hunt->status.next, other_end = hunt->good + hunt->bad - next;
	const int *open = array_data(int, hunt->open);
	bool among = false;
	array_each (int, node, hunt->open)
		among |= *node == next;
	/* The classic search tests only the points that it chooses. */
	if (!among || count == 1 || hunt->rules.strategy == STRATEGY_CLASSIC) {
		g_array_append_val(nodes, next);
		if (count > 1 && (next == hunt->good || next == hunt->bad) &&
		    is_untried(hunt, other_end))
			g_array_append_val(nodes, other_end);
		return nodes;
	}
	gint64 length = hunt->open->len, taken = MIN(count, length);
	for (gint64 i = 1; i <= taken; i++)
		g_array_append_val(nodes, open[i * (length + 1) / (taken + 1) - 1]);
	return nodes;
}

/* Takes over what the search of one line asks for and leaves open. */
static void absorb(Hunt *hunt, const Line *line, const Finding *finding)
{
	HuntStatus *status = &hunt->status;
	hunt->blocked |= finding->state == HUNT_FAILED;
	status->hiding = fmax(status->hiding, finding->hiding);
	status->confidence *= finding->confidence;
	if (finding->state == HUNT_RUNNING) {
		status->steps_left += finding->steps_left;
		if (status->next == NO_NODE) {
			status->next = line->nodes[finding->next];
			status->against = line->nodes[finding->against];
			status->batch = finding->batch;
			status->phase = line == hunt->trunk ? finding->phase
							    : MAX(finding->phase, PHASE_NARROWING);
		}
	}
	array_each (Window, window, finding->windows) {
		if (finding->state == HUNT_RUNNING && hunt->rules.exact)
			note_open(hunt, line, window);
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

static const Level *level_of(const Hunt *hunt, int node)
{
	return g_hash_table_lookup(hunt->levels, GINT_TO_POINTER(node));
}

static void note_level(Hunt *hunt, const Line *line, Level level)
{
	const Level *start = level_of(hunt, line->nodes[0]);
	int node = line->nodes[level.position];
	if (start && start->verdict == VERDICT_BAD)
		level.verdict = VERDICT_BAD;
	if (start && hunt->rules.paired)
		level.value += start->value;
	if (!level_of(hunt, node))
		g_hash_table_insert(hunt->levels, GINT_TO_POINTER(node),
				    g_memdup2(&level, sizeof level));
}

/* A commit is bad if it is worse than its line's good end, or that end is bad already. */
static void judge(Hunt *hunt, const Line *line, const Finding *finding)
{
	array_each (Level, level, finding->levels)
		note_level(hunt, line, *level);
	if (hunt->status.noisy || isnan(finding->good))
		return;
	for (int position = 0; position <= line->last; position++) {
		double value = evidence_value(&hunt->evidence, line->nodes[position]);
		if (isnan(value))
			continue;
		bool bad = criterion_regressed(&finding->criterion, finding->good, value);
		note_level(hunt, line,
			   (Level){ position, value, bad ? VERDICT_BAD : VERDICT_GOOD });
	}
}

static void explore(Hunt *hunt, Line *line, Finding *finding);

/* Shares a step out between the branches that were merged there, and the commit itself. */
static void apportion(Hunt *hunt, Line *line, const Step *step, const Criterion *criterion)
{
	Culprit own = { line->nodes[step->position], step->before, step->after, step->confidence,
			step->margin };
	guint first = hunt->status.culprits->len;
	Criterion branch_rule = merged_criterion(criterion, step);
	bool settled = true, explained = false;
	const GPtrArray *branches =
		line_branches(line, hunt->graph, &hunt->evidence, step->position);
	ptr_array_each (Line, branch, branches) {
		g_auto(Finding) finding;
		Criterion rule = merged_criterion_at_fork(
			&branch_rule, step, evidence_value(&hunt->evidence, branch->nodes[0]));
		finding_init(&finding, &rule);
		explore(hunt, branch, &finding);
		settled &= !isnan(finding.bad - finding.good) &&
			   !(hunt->status.noisy && finding.state == HUNT_RUNNING);
		explained |= finding.ends_differ;
		own.before += finding.bad - finding.good;
		own.margin = hypot(own.margin, finding.margin);
	}
	own.before -= merged_drop_repeated(hunt->status.culprits, first, line, step->position);
	if (settled && fabs(own.after - own.before) > MERGE_MARGINS * own.margin)
		explained &= merged_drop_unbrought(hunt->status.culprits, first, step,
						   own.before - own.after);
	for (guint i = first; i < hunt->status.culprits->len; i++)
		array_data(Culprit, hunt->status.culprits)[i].confidence *= step->confidence;
	bool adds_more = criterion_regressed(&branch_rule, own.before, own.after) &&
			 fabs(own.after - own.before) > MERGE_MARGINS * own.margin;
	if (!settled)
		g_array_append_val(hunt->status.suspects, ((Suspect){ own.node, NAN }));
	else if (!branches->len || adds_more)
		g_array_append_val(hunt->status.culprits, own);
	else if (!explained) /* No branch accounts for it: bringing them together did it. */
		g_array_append_val(hunt->status.culprits,
				   ((Culprit){ own.node, step->before, step->after, own.confidence,
					       step->margin }));
}

static Inquiry inquire(const Hunt *hunt, const Line *line)
{
	return (Inquiry){ .line = line,
			  .evidence = &hunt->evidence,
			  .rules = &hunt->rules,
			  .automatic = hunt->rules.automatic && line == hunt->trunk,
			  .noisy = hunt->status.noisy,
			  .build_cost = hunt->build_cost };
}

static void search(const Inquiry *inquiry, Finding *finding)
{
	bool repeating = !inquiry->noisy && !inquiry->rules->exact && !inquiry->evidence->hang;
	if (repeating && repeat_ends(inquiry, finding))
		return;
	if (inquiry->rules->strategy == STRATEGY_CLASSIC)
		classic_search(inquiry, finding);
	else if (inquiry->noisy)
		adaptive_search(inquiry, finding);
	else
		exact_search(inquiry, finding);
	if (repeating)
		repeat_verdict(inquiry, finding);
}

static void explore(Hunt *hunt, Line *line, Finding *finding)
{
	Inquiry inquiry = inquire(hunt, line);
	search(&inquiry, finding);
	absorb(hunt, line, finding);
	judge(hunt, line, finding);
	array_each (Step, step, finding->steps)
		apportion(hunt, line, step, &finding->criterion);
}

static double measured_value(const Hunt *hunt, int node)
{
	const NodeEvidence *known = &hunt->evidence.nodes[node];
	const Level *level = hunt->status.noisy ? level_of(hunt, node) : NULL;
	if (level)
		return level->value;
	if (known->values)
		return known->median;
	return known->hung ? INFINITY : evidence_value(&hunt->evidence, node);
}

static void list_probes(Hunt *hunt)
{
	for (int node = hunt->graph->count - 1; node >= 0; node--) {
		const NodeEvidence *known = &hunt->evidence.nodes[node];
		if (!known->sitting && !known->failed && !known->compared && isnan(known->stored))
			continue;
		const Level *level = level_of(hunt, node);
		Probe probe = { node, measured_value(hunt, node),
				level ? level->verdict : VERDICT_INCONCLUSIVE,
				known->runs + known->hung + known->compared };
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
	status->noise = trunk->noise;
	status->gradual = trunk->gradual;
	if (status->state == HUNT_RUNNING)
		status->confidence = NAN;
	if (hunt->evidence.hang)
		status->hiding = NAN;
	if (status->state == HUNT_FOUND)
		g_array_set_size(status->suspects, 0);
	array_each (Culprit, culprit, status->culprits)
		if (hunt->evidence.hang)
			*culprit = (Culprit){ culprit->node, status->good, INFINITY,
					      culprit->confidence, 0 };
	g_array_sort(status->culprits, oldest_first);
	g_array_sort(status->suspects, likeliest_first);
	list_probes(hunt);
}

static bool is_noisy(const Hunt *hunt)
{
	if (hunt->evidence.hang)
		return false;
	Inquiry inquiry = inquire(hunt, hunt->trunk);
	return hunt->rules.paired || (!hunt->rules.exact && repeats_disagree(&inquiry));
}

const HuntStatus *hunt_decide(Hunt *hunt)
{
	static const Criterion hangs = { BETTER_LOWER, false, 0.5, NAN };
	HuntStatus *status = &hunt->status;
	if (!hunt->trunk)
		hunt->trunk = line_new(hunt->graph, &hunt->evidence, hunt->good, hunt->bad,
				       hunt->rules.first_parent);
	*status = (HuntStatus){ .next = NO_NODE,
				.hiding = NAN,
				.confidence = 1,
				.culprits = g_array_set_size(status->culprits, 0),
				.suspects = g_array_set_size(status->suspects, 0),
				.probes = g_array_set_size(status->probes, 0) };
	g_hash_table_remove_all(hunt->levels);
	hunt->blocked = false;
	g_array_set_size(hunt->open, 0);
	status->noisy = is_noisy(hunt);
	hunt->evidence.trusts_stored = !status->noisy && ends_reproduce(hunt);

	g_auto(Finding) trunk;
	finding_init(&trunk, hunt->evidence.hang ? &hangs : &hunt->rules.criterion);
	explore(hunt, hunt->trunk, &trunk);
	conclude(hunt, &trunk);
	return status;
}

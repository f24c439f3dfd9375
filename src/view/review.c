#include "view/review.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "notes/group.h"
#include "notes/rating.h"

/* How many commits under the base tell the noise of a series, and how far down they are sought. */
#define EARLIER_COMMITS 20
#define EARLIER_REACH "--max-count=2000"

/* Looking for more names than this in each line costs more than parsing it. */
#define MOST_FILTERED 32

const char *const gate_names[] = { "passed", "failed", "unknown", NULL };

typedef struct {
	Review *review;
	Store *store;
	const Config *policy;
	History *range;
	GHashTable *by_series; /* Series to Effect */
} Loading;

static Effect *add_effect(const Loading *loading, const Series *series, const Measurement *base,
			  const Measurement *head, GError **error)
{
	Effect *effect = effect_new(series, loading->review->base, loading->review->head);
	g_ptr_array_add(loading->review->effects, effect);
	g_hash_table_insert(loading->by_series, &effect->move.series, effect);
	return effect_compare(effect, base, head, loading->policy, loading->store, error) ? effect
											  : NULL;
}

/* From a series to the latest of `measurements` that is `equal` to it. */
static GHashTable *index_latest(const GPtrArray *measurements, GEqualFunc equal)
{
	GHashTable *index = g_hash_table_new(series_hash, equal);
	for (guint i = measurements->len; i--;) {
		Measurement *measurement = measurements->pdata[i];
		g_hash_table_insert(index, &measurement->series, measurement);
	}
	return index;
}

static bool pair_ends(const Loading *loading, const GPtrArray *bases, const GPtrArray *heads,
		      GError **error)
{
	g_autoptr(GHashTable) comparable = index_latest(bases, series_key_comparable);
	g_autoptr(GHashTable) any = index_latest(bases, series_key_same);
	/* A recipe that both ends have goes before a later one that only the head has. */
	for (GHashTable *const *index = (GHashTable *[]){ comparable, any, NULL }; *index;
	     index++) {
		ptr_array_each (const Measurement, head, heads) {
			const Measurement *base = g_hash_table_lookup(*index, &head->series);
			if ((base || *index == any) &&
			    !g_hash_table_contains(loading->by_series, &head->series) &&
			    !add_effect(loading, &head->series, base, head, error))
				return false;
		}
	}
	ptr_array_each (const Measurement, base, bases)
		if (!g_hash_table_contains(loading->by_series, &base->series) &&
		    !add_effect(loading, &base->series, base, NULL, error))
			return false;
	return true;
}

static bool compare_ends(const Loading *loading, GError **error)
{
	g_autoptr(Ratings) ratings = ratings_new(loading->store);
	g_autoptr(GPtrArray) bases = ratings_read(ratings, loading->review->base, NULL, error);
	g_autoptr(GPtrArray) heads =
		bases ? ratings_read(ratings, loading->review->head, NULL, error) : NULL;
	return heads && pair_ends(loading, bases, heads, error);
}

/* Adds the policy's summaries that have yielded no series, neither of their name nor under it. */
static bool add_expected(const Loading *loading, GError **error)
{
	g_autoptr(GHashTable) seen = string_table_owning(NULL);
	ptr_array_each (const Effect, effect, loading->review->effects) {
		const char *name = effect->move.series.name;
		for (const char *end = name; *end++;)
			if (!*end || *end == '/')
				g_hash_table_add(seen, g_strndup(name, (gsize)(end - name)));
	}
	const char *none = text_intern_string("");
	ptr_array_each (const Summary, summary, loading->policy->summaries) {
		Series series = { text_intern_string(summary->name), none, none, none,
				  summary->better };
		bool glob = !summary->experiment && strpbrk(summary->name, "*?");
		if (!glob && !g_hash_table_contains(seen, summary->name) &&
		    !add_effect(loading, &series, NULL, NULL, error))
			return false;
	}
	return true;
}

static bool in_range(const Loading *loading, const char *commit)
{
	return history_node(loading->range, commit) != NO_NODE;
}

/*
 * Whether the range is to blame. A suspect range that reaches below the base is let off if both
 * ends are measured and show nothing. `effect` may be NULL.
 */
static bool concerns_range(const Loading *loading, const Regression *lead, const Effect *effect)
{
	array_each (Blame, blame, lead->culprits)
		if (in_range(loading, blame->commit))
			return true;
	bool cleared = effect &&
		       (effect->outcome == OUTCOME_STEADY || effect->outcome == OUTCOME_IMPROVED);
	ptr_array_each (const Regression, member, lead->members) {
		const char *baseline = member->move.baseline.commit;
		if (!lead->culprits->len && in_range(loading, member->move.detected.commit) &&
		    (!cleared || in_range(loading, baseline) ||
		     !strcmp(baseline, loading->review->base)))
			return true;
	}
	return false;
}

static void attach(Effect *effect, const Regression *lead)
{
	if (!g_ptr_array_find(effect->regressions, lead, NULL))
		g_ptr_array_insert(effect->regressions, lead->decision.resolved ? -1 : 0,
				   (Regression *)lead);
}

static bool attach_recorded(const Loading *loading, GError **error)
{
	ptr_array_each (const Regression, lead, loading->review->ledger->regressions) {
		Effect *effect = g_hash_table_lookup(loading->by_series, &lead->move.series);
		if (!concerns_range(loading, lead, effect))
			continue;
		if (!effect &&
		    !(effect = add_effect(loading, &lead->move.series, NULL, NULL, error)))
			return false;
		attach(effect, lead);
	}
	return true;
}

static void apply_rechecks(const Loading *loading, GHashTable *rechecked)
{
	ptr_array_each (Effect, effect, loading->review->effects) {
		void *outcome =
			rechecked ? g_hash_table_lookup(rechecked, &effect->move.series) : NULL;
		if (!outcome)
			continue;
		effect->outcome = (Outcome)GPOINTER_TO_INT(outcome);
		effect->remark = "not borne out when both ends were measured in turn";
	}
}

static bool weigh_noise(const Loading *loading, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	ptr_array_each (const Effect, effect, loading->review->effects)
		if (effect_needs_history(effect))
			g_ptr_array_add(names, (char *)effect->move.series.name);
	if (!names->len)
		return true;
	bool filter = names->len <= MOST_FILTERED;
	g_ptr_array_add(names, NULL);
	MeasuredQuery query = { GIT_ARGS("--first-parent", EARLIER_REACH, loading->review->base),
				filter ? (const char *const *)names->pdata : NULL,
				.enough = EARLIER_COMMITS };
	g_autoptr(Measured) earlier = measured_walk(loading->store, &query, error);
	if (!earlier)
		return false;
	g_autoptr(GPtrArray) trends = trends_split(earlier);
	ptr_array_each (const Trend, trend, trends) {
		Effect *effect = g_hash_table_lookup(loading->by_series, &trend->series);
		if (effect && effect_needs_history(effect) &&
		    series_comparable(&effect->move.series, &trend->series))
			effect_weigh(effect, trend);
	}
	return true;
}

/* `*known` gets the record that accounts for the whole move, wherever it was detected, or NULL. */
static bool find_account(const Ledger *ledger, const Move *move, const Regression **known,
			 GError **error)
{
	g_autofree char *id =
		regression_id(&move->series, move->baseline.commit, move->detected.commit);
	*known = ledger_get(ledger, id);
	return *known || group_find_known(ledger->repo, ledger->all, move, known, error);
}

/* Lets the records, and the team's decisions on them, have the last word. */
static bool settle(const Ledger *ledger, Effect *effect, GError **error)
{
	bool worse = effect->outcome == OUTCOME_REGRESSED;
	const Regression *known = NULL;
	if (worse && !effect_has_open_record(effect) &&
	    !find_account(ledger, &effect->move, &known, error))
		return false;
	if (known)
		attach(effect, known->lead);
	if (effect_has_open_record(effect)) {
		if (effect->outcome == OUTCOME_STEADY || effect->outcome == OUTCOME_IMPROVED)
			effect->remark = "the head is within the threshold, but the regression is "
					 "still open";
		effect->outcome = OUTCOME_REGRESSED;
	} else if (worse && !known) {
		effect->remark = effect->regressions->len
					 ? "more than was resolved; 'annotate --run' records it"
					 : "not recorded; 'annotate --run' records it";
	} else if (effect->regressions->len && effect->outcome != OUTCOME_UNMEASURED) {
		effect->outcome = OUTCOME_RESOLVED;
	}
	return true;
}

static void add_culprits(const Loading *loading, Effect *effect, GPtrArray *ids)
{
	ptr_array_each (const Regression, lead, effect->regressions) {
		double scale = quantity_in((Quantity){ 1, lead->move.series.unit },
					   effect->move.series.unit);
		array_each (Blame, blame, lead->culprits) {
			if (!in_range(loading, blame->commit) || isnan(scale))
				continue;
			Blamed culprit = { { blame->commit, blame->before * scale,
					     blame->after * scale, blame->margin * scale,
					     blame->confidence },
					   lead };
			g_array_append_val(effect->culprits, culprit);
			g_ptr_array_add(ids, (char *)blame->commit);
		}
	}
}

/* `pins` remembers, by commit and experiment. A culprit that cannot be pinned is still shown. */
static Pin pin_culprit(const Loading *loading, GHashTable *pins, const char *series,
		       const char *commit)
{
	g_autofree char *name = g_strndup(series, strcspn(series, "/"));
	const Experiment *experiment = config_experiment(loading->policy, name);
	const GPtrArray *paths = experiment && experiment->path->len ? experiment->path : NULL;
	g_autofree char *key = g_strconcat(commit, paths ? name : "", NULL);
	Pin *pin = g_hash_table_lookup(pins, key);
	if (!pin && g_hash_table_size(pins) < LIMIT_PINNED_COMMITS) {
		g_hash_table_insert(pins, g_steal_pointer(&key), pin = g_new0(Pin, 1));
		pin_find(commit, loading->review->head, paths, pin, NULL);
	}
	return pin ? *pin : (Pin){ 0 };
}

static bool rank_and_blame(const Loading *loading, GError **error)
{
	Review *review = loading->review;
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	ptr_array_each (Effect, effect, review->effects) {
		if (!settle(review->ledger, effect, error))
			return false;
		add_culprits(loading, effect, ids);
	}
	g_ptr_array_sort(review->effects, effects_worst_first);
	review->commits = commits_describe(ids, error);
	if (!review->commits)
		return false;
	g_autoptr(GHashTable) pins = string_table_owning(g_free);
	ptr_array_each (Effect, effect, review->effects) {
		array_each (Blamed, culprit, effect->culprits) {
			const char *commit = culprit->blame.commit;
			culprit->commit = commits_find(review->commits, commit);
			culprit->pin = pin_culprit(loading, pins, effect->move.series.name, commit);
		}
	}
	return true;
}

static void conclude(Review *review, const ReviewQuery *query)
{
	const char *platform = NULL;
	ptr_array_each (const Effect, effect, review->effects) {
		const char *own = effect->move.series.platform;
		review->counts[effect->outcome]++;
		review->platforms_differ |= *own && platform && own != platform;
		platform = *own ? own : platform;
	}
	guint unmeasured = review->counts[OUTCOME_UNMEASURED];
	if (review->counts[OUTCOME_REGRESSED] ||
	    (query->strict && (unmeasured || review->counts[OUTCOME_SUSPECTED])))
		review->gate = GATE_FAILED;
	else if (unmeasured == review->effects->len || review->cut || query->head_failed)
		review->gate = GATE_UNKNOWN;
}

/* The benchmarks of a report share its recipe, and so this key. The caller frees it. */
static char *report_key(const Series *series)
{
	return g_strconcat(series->recipe, series->platform, NULL);
}

/* If one benchmark of a report is at the head, the report was run there. */
static void explain_absences(const Review *review)
{
	g_autoptr(GHashTable) run = string_table_owning(NULL);
	ptr_array_each (const Effect, effect, review->effects)
		if (*effect->move.series.recipe && !isnan(effect->move.detected.value))
			g_hash_table_add(run, report_key(&effect->move.series));
	ptr_array_each (Effect, effect, review->effects) {
		const Move *move = &effect->move;
		g_autofree char *key = report_key(&move->series);
		if (isnan(move->detected.value) && !isnan(move->baseline.value) &&
		    g_hash_table_contains(run, key))
			effect->remark = "the head does not report it: it fails, or is gone";
	}
}

static bool note_root(const char *id G_GNUC_UNUSED, const char *first_parent, void *has_root)
{
	*(bool *)has_root |= !*first_parent;
	return true;
}

Review *review_load(const Repo *repo, Store *store, const ReviewQuery *query, GError **error)
{
	g_autoptr(Review) review = g_new(Review, 1);
	*review = (Review){ query->base, query->head, .effects = ptr_array_owning(effect_free) };
	bool has_root = false;
	g_autoptr(History) range = history_walk(GIT_ARGS(query->head, "--not", query->base),
						note_root, &has_root, error);
	if (!range || !(review->ledger = ledger_load(store, error)))
		return NULL;
	review->commit_count = range->ids->len;
	review->cut = repo->shallow && has_root;
	g_autoptr(GHashTable) by_series = g_hash_table_new(series_hash, series_key_same);
	Loading loading = { review, store, query->policy, range, by_series };
	if (!compare_ends(&loading, error) || !attach_recorded(&loading, error) ||
	    !add_expected(&loading, error))
		return NULL;
	apply_rechecks(&loading, query->rechecked);
	if (!weigh_noise(&loading, error) || !rank_and_blame(&loading, error))
		return NULL;
	explain_absences(review);
	review->head_failed = query->head_failed;
	conclude(review, query);
	return g_steal_pointer(&review);
}

void review_free(Review *review)
{
	if (!review)
		return;
	g_ptr_array_unref(review->effects);
	ledger_free(review->ledger);
	g_clear_pointer(&review->commits, g_hash_table_unref);
	g_free(review);
}

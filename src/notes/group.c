#include "notes/group.h"

#include <string.h>

#include "base/containers.h"
#include "git/ranges.h"
#include "notes/carry.h"

/* The share by which two noisy estimates of one step may well differ. */
#define ESTIMATES_DIFFER 0.25

static bool blames(const GArray *culprits, const char *commit)
{
	array_each (Blame, blame, culprits)
		if (!strcmp(blame->commit, commit))
			return true;
	return false;
}

static bool may_be_due_to(const Placed *placed, const char *commit)
{
	return placed->culprits ? blames(placed->culprits, commit)
				: g_hash_table_contains(placed->range, commit);
}

static gboolean is_in(void *commit, void *value G_GNUC_UNUSED, void *range)
{
	return g_hash_table_contains(range, commit);
}

static bool same_step(const Placed *a, const Placed *b)
{
	if (!a->culprits)
		return b->culprits ? same_step(b, a)
				   : g_hash_table_find(a->range, is_in, b->range) != NULL;
	array_each (Blame, blame, a->culprits)
		if (may_be_due_to(b, blame->commit))
			return true;
	return false;
}

/* How much of `move`, in its unit, the same step `other` accounts for. */
static double accounted(const Placed *other, const Placed *move)
{
	const Move *own = other->move;
	double change = own->detected.value - own->baseline.value;
	/* Its culprits that lie outside the move explain none of it. */
	for (guint i = 0; other->culprits && i < other->culprits->len; i++) {
		const Blame *blame = &array_data(Blame, other->culprits)[i];
		if (!g_hash_table_contains(move->range, blame->commit) &&
		    !may_be_due_to(move, blame->commit))
			change -= blame->after - blame->before;
	}
	return fabs(quantity_in((Quantity){ change, own->series.unit }, move->move->series.unit));
}

/* Ranges that merely share their first commits may well hold different steps. */
static bool surely_same_step(const Placed *a, const Placed *b)
{
	return same_step(a, b) && (a->culprits || b->culprits ||
				   g_hash_table_contains(a->range, b->move->detected.commit) ||
				   g_hash_table_contains(b->range, a->move->detected.commit));
}

static bool all_blamed(const Placed *placed, const GPtrArray *others)
{
	array_each (Blame, blame, placed->culprits) {
		bool found = false;
		ptr_array_each (const Placed, other, others)
			found |= may_be_due_to(other, blame->commit);
		if (!found)
			return false;
	}
	return true;
}

static gboolean is_not_in(void *commit, void *value, void *range)
{
	return !is_in(commit, value, range);
}

/* Whether the moves `same` add up to `placed`. Too much means that one of them was undone. */
static bool add_up(const GPtrArray *same, const Placed *placed)
{
	const Move *move = placed->move;
	double rest = fabs(move->detected.value - move->baseline.value);
	bool inside_one = false;
	for (guint i = 0; i < same->len; i++) {
		const Placed *other = same->pdata[i];
		bool repeats = false;
		for (guint earlier = 0; earlier < i; earlier++)
			repeats |= surely_same_step(same->pdata[earlier], other);
		rest -= repeats ? 0 : accounted(other, placed);
		inside_one |= !g_hash_table_find(placed->range, is_not_in, other->range);
	}
	return (rest < 0 && inside_one) ||
	       !criterion_reaches(&move->criterion, move->baseline.value, rest);
}

/* Of `others`, one that is the same step, if together such ones account for `placed`. */
static Regression *find_account(const GArray *others, const Placed *placed, bool resolved_only)
{
	g_autoptr(GPtrArray) same = g_ptr_array_new();
	array_each (Placed, other, others)
		if (other != placed &&
		    (!resolved_only || regression_own_decision(other->regression).resolved) &&
		    surely_same_step(other, placed))
			g_ptr_array_add(same, other);
	bool accounts =
		same->len && (placed->culprits ? all_blamed(placed, same) : add_up(same, placed));
	return accounts ? ((Placed *)same->pdata[0])->regression : NULL;
}

/* The member with the most culprits stands for a group, since its range holds them. */
static void elect(const GPtrArray *group)
{
	const Placed *lead = group->pdata[0];
	ptr_array_each (const Placed, member, group)
		if (member->culprits &&
		    member->culprits->len > (lead->culprits ? lead->culprits->len : 1))
			lead = member;
	ptr_array_each (const Placed, member, group)
		member->regression->lead = lead->regression;
}

static GPtrArray *causes_of(const Placed *placed)
{
	GPtrArray *commits = g_ptr_array_new();
	placed_add_causes(commits, placed, G_MAXUINT);
	return commits;
}

/* Commit to a GPtrArray of the moves that may be due to it, which are thus the same step. */
static GHashTable *index_causes(const GArray *moves)
{
	GHashTable *index = string_table_new(g_ptr_array_unref);
	array_each (Placed, placed, moves) {
		g_autoptr(GPtrArray) commits = causes_of(placed);
		ptr_array_each (char, commit, commits) {
			g_ptr_array_add(table_list(index, commit), placed);
		}
	}
	return index;
}

static int by_place(const void *a, const void *b)
{
	const Placed *x = *(Placed *const *)a, *y = *(Placed *const *)b;
	return (x > y) - (x < y);
}

/* Whether `wide` also holds a step that `other`, with which it shares one, cannot hold. */
static bool holds_more(const Placed *wide, const Placed *other)
{
	if (wide->culprits) {
		array_each (Blame, blame, wide->culprits)
			if (!g_hash_table_contains(other->range, blame->commit) &&
			    !may_be_due_to(other, blame->commit))
				return true;
		return false;
	}
	const Move *move = wide->move;
	double shared = accounted(other, wide);
	double rest = fabs(move->detected.value - move->baseline.value) - shared;
	return rest > shared * ESTIMATES_DIFFER &&
	       criterion_reaches(&move->criterion, move->baseline.value, rest) &&
	       g_hash_table_find(wide->range, is_not_in, other->range);
}

/* A move that only spans recorded ones, on their own line of history, stands for them all. */
static bool stands_apart(const GArray *moves, Placed *wide, const Placed *other)
{
	if (!holds_more(wide, other))
		return false;
	if (!g_hash_table_contains(wide->range, other->move->detected.commit))
		return true;
	if (wide->news == NEWS_UNKNOWN)
		wide->news = find_account(moves, wide, false) ? NEWS_NONE : NEWS_SOME;
	return wide->news == NEWS_SOME;
}

/* Adds the moves that are the same step as `placed` and in no group yet, earliest first. */
static void take_same(GPtrArray *group, const GArray *moves, Placed *placed, GHashTable *index)
{
	guint before = group->len;
	g_autoptr(GPtrArray) commits = causes_of(placed);
	ptr_array_each (char, commit, commits) {
		const GPtrArray *same = g_hash_table_lookup(index, commit);
		bool left = false;
		for (guint i = 0; same && i < same->len; i++) {
			Placed *other = same->pdata[i];
			other->related |= same->len > 1;
			if (other->grouped)
				continue;
			other->grouped = !stands_apart(moves, other, placed) &&
					 !stands_apart(moves, placed, other);
			left |= !other->grouped;
			if (other->grouped)
				g_ptr_array_add(group, other);
		}
		if (!left)
			g_hash_table_remove(index, commit);
	}
	qsort(group->pdata + before, group->len - before, sizeof *group->pdata, by_place);
}

/* Groups those that a chain of same steps joins. */
static void choose_leads(const GArray *moves)
{
	/* One that is alone has no range, and leads itself. */
	if (moves->len < 2)
		return;
	g_autoptr(GHashTable) index = index_causes(moves);
	array_each (Placed, first, moves) {
		if (first->grouped)
			continue;
		g_autoptr(GPtrArray) group = g_ptr_array_new();
		g_ptr_array_add(group, first);
		first->grouped = true;
		for (guint reached = 0; reached < group->len; reached++)
			take_same(group, moves, group->pdata[reached], index);
		elect(group);
	}
}

static void join_lead(const GArray *moves, const Placed *placed, GHashTable *patches)
{
	Regression *member = placed->regression, *lead = member->lead;
	g_ptr_array_add(lead->members, member);
	for (guint i = 0; placed->culprits && i < placed->culprits->len; i++) {
		Blame blame = array_data(Blame, placed->culprits)[i];
		const char *from = regression_hunt(member)->series.unit,
			   *to = lead->move.series.unit;
		blame.before = quantity_in((Quantity){ blame.before, from }, to);
		blame.after = quantity_in((Quantity){ blame.after, from }, to);
		blame.margin = quantity_in((Quantity){ blame.margin, from }, to);
		if (!blames(lead->culprits, blame.commit))
			g_array_append_val(lead->culprits, blame);
	}
	Decision decision = regression_own_decision(member);
	const Regression *cover =
		decision.who || !placed->related ? NULL : find_account(moves, placed, true);
	if (!cover && !decision.who)
		cover = carry_find(moves, placed, patches);
	if (cover)
		decision = regression_own_decision(cover);
	if (lead->members->len == 1 || (lead->decision.resolved && !decision.resolved))
		lead->decision = decision;
}

bool group_regressions(const Repo *repo, const GPtrArray *regressions, GError **error)
{
	g_autoptr(GHashTable) by_series = string_table_owning(g_array_unref);
	ptr_array_each (Regression, regression, regressions) {
		const Series *series = &regression->move.series;
		g_autofree char *key = g_strconcat(series->name, "\n", series->platform, NULL);
		if (!g_hash_table_contains(by_series, key))
			g_hash_table_insert(by_series, g_strdup(key), placed_array_new());
		placed_add(g_hash_table_lookup(by_series, key), regression);
	}
	g_autoptr(GList) lists = g_hash_table_get_values(by_series);
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	for (const GList *list = lists; list; list = list->next)
		if (((GArray *)list->data)->len > 1)
			placed_add_ends(ends, list->data);
	g_autoptr(GPtrArray) ranges = ranges_list(repo, ends, error);
	if (!ranges)
		return false;
	void **next = ranges->pdata;
	for (const GList *list = lists; list; list = list->next)
		if (((GArray *)list->data)->len > 1)
			next = placed_set_ranges(list->data, next);
	g_autoptr(GHashTable) patches = carry_load_patches(lists);
	for (const GList *list = lists; list; list = list->next) {
		GArray *moves = list->data;
		choose_leads(moves);
		GHashTable *own_patches = carry_is_possible(moves) ? patches : NULL;
		array_each (Placed, placed, moves)
			join_lead(moves, placed, own_patches);
		g_array_set_size(moves, 0);
	}
	return true;
}

bool group_find_known(const Repo *repo, const GPtrArray *regressions, const Move *move,
		      const Regression **known, GError **error)
{
	g_autoptr(GArray) moves = placed_array_new();
	ptr_array_each (Regression, regression, regressions)
		if (series_same(&regression->move.series, &move->series))
			placed_add(moves, regression);
	*known = NULL;
	if (!moves->len)
		return true;
	g_array_append_val(moves, ((Placed){ move }));
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	placed_add_ends(ends, moves);
	g_autoptr(GPtrArray) ranges = ranges_list(repo, ends, error);
	if (!ranges)
		return false;
	placed_set_ranges(moves, ranges->pdata);
	const Placed *placed = &array_data(Placed, moves)[moves->len - 1];
	*known = find_account(moves, placed, false);
	if (!*known)
		*known = carry_find_unrecorded(moves, placed);
	return true;
}

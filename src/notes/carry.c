#include "notes/carry.h"

#include "base/containers.h"
#include "base/limits.h"
#include "git/patch.h"
#include "git/sketch.h"

static void add_suspects(GPtrArray *commits, const Placed *placed)
{
	placed_add_causes(commits, placed,
			  placed->regression ? MOST_PATCHES_RECORDED : LIMIT_PATCHES);
}

/* The event by which it stands accepted, if that names its patches; else NULL. */
static const cJSON *acceptance(const Placed *placed)
{
	if (!placed->regression)
		return NULL;
	Decision decision = regression_own_decision(placed->regression);
	return decision.resolved && json_get(decision.event, "patches") ? decision.event : NULL;
}

bool carry_is_possible(const GArray *moves)
{
	array_each (Placed, placed, moves)
		if (acceptance(placed))
			return true;
	return false;
}

static double size_in(const Move *move, const char *unit)
{
	return fabs(quantity_in(
		(Quantity){ move->detected.value - move->baseline.value, move->series.unit },
		unit));
}

/* Takes out of `left` the patches that `accepted` names, if it has them all. */
static bool carries(const cJSON *accepted, GHashTable *left)
{
	g_autoptr(GPtrArray) patches = json_get_strings(accepted, "patches");
	if (g_hash_table_remove(left, json_get_string(accepted, "squashed", "")))
		return true;
	ptr_array_each (const char, patch, patches)
		if (!g_hash_table_contains(left, patch))
			return false;
	ptr_array_each (const char, patch, patches)
		g_hash_table_remove(left, patch);
	return patches->len > 0;
}

Regression *carry_find(const GArray *others, const Placed *placed, GHashTable *patches)
{
	if (!patches)
		return NULL;
	g_autoptr(GPtrArray) suspects = g_ptr_array_new();
	g_autoptr(GHashTable) left = string_table_new(NULL);
	add_suspects(suspects, placed);
	ptr_array_each (char, commit, suspects) {
		char *patch = g_hash_table_lookup(patches, commit);
		g_hash_table_add(left, patch ? patch : commit);
	}
	const Move *move = placed->move;
	double rest = fabs(move->detected.value - move->baseline.value);
	Regression *found = NULL;
	array_each (Placed, other, others) {
		if (!carries(acceptance(other), left))
			continue;
		rest -= size_in(other->move, move->series.unit);
		found = other->regression;
	}
	/* Without culprits, too much may mean that the patch was undone and hides another step. */
	bool off = criterion_reaches(&move->criterion, move->baseline.value, rest);
	bool unexplained = placed->culprits ? g_hash_table_size(left) || (off && rest > 0) : off;
	return unexplained ? NULL : found;
}

/* As carry_find(), for accepted lines that `move` changes among others, as a larger squash does. */
static Regression *find_accepted_lines(const GArray *others, const Move *move)
{
	g_autofree char *range = g_strdup_printf("%s %s\n", move_until(move), move_after(move));
	g_autoptr(GHashTable) lines = sketch_lines(range);
	double rest = fabs(move->detected.value - move->baseline.value);
	Regression *found = NULL;
	array_each (Placed, other, others) {
		if (sketch_take(json_get_string(acceptance(other), "sketch", ""), lines)) {
			rest -= size_in(other->move, move->series.unit);
			found = other->regression;
		}
	}
	return criterion_reaches(&move->criterion, move->baseline.value, rest) ? NULL : found;
}

GHashTable *carry_load_patches(const GList *lists)
{
	g_autoptr(GPtrArray) suspects = g_ptr_array_new();
	for (const GList *list = lists; list; list = list->next) {
		const GArray *moves = list->data;
		if (!carry_is_possible(moves))
			continue;
		array_each (Placed, placed, moves)
			if (!placed->regression->decisions->len)
				add_suspects(suspects, placed);
	}
	return suspects->len ? patch_ids(suspects) : NULL;
}

Regression *carry_find_unrecorded(const GArray *others, const Placed *placed)
{
	if (!carry_is_possible(others))
		return NULL;
	g_autoptr(GPtrArray) suspects = g_ptr_array_new();
	add_suspects(suspects, placed);
	g_autoptr(GHashTable) patches = patch_ids(suspects);
	Regression *found = carry_find(others, placed, patches);
	return found ? found : find_accepted_lines(others, placed->move);
}

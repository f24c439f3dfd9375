#include "notes/placed.h"

#include "base/containers.h"

static void placed_clear(void *placed)
{
	g_clear_pointer(&((Placed *)placed)->range, g_hash_table_unref);
}

GArray *placed_array_new(void)
{
	GArray *array = array_new(Placed);
	g_array_set_clear_func(array, placed_clear);
	return array;
}

void placed_add(GArray *array, Regression *regression)
{
	const HuntRecord *hunt = regression_hunt(regression);
	const GArray *culprits = hunt && hunt->culprits->len ? hunt->culprits : NULL;
	g_array_append_val(array, ((Placed){ &regression->move, regression, culprits }));
}

void placed_add_ends(GPtrArray *commits, const GArray *moves)
{
	array_each (Placed, placed, moves) {
		g_ptr_array_add(commits, (char *)move_after(placed->move));
		g_ptr_array_add(commits, (char *)move_until(placed->move));
	}
}

void **placed_set_ranges(const GArray *moves, void **ranges)
{
	array_each (Placed, placed, moves) {
		placed->range = string_table_new(NULL);
		g_hash_table_add(placed->range, (char *)placed->move->detected.commit);
		for (char **commit = *ranges++; *commit; commit++)
			g_hash_table_add(placed->range, *commit);
	}
	return ranges;
}

void placed_add_causes(GPtrArray *commits, const Placed *placed, guint most)
{
	if (placed->culprits) {
		array_each (Blame, blame, placed->culprits)
			g_ptr_array_add(commits, (char *)blame->commit);
	} else if (g_hash_table_size(placed->range) <= most) {
		g_autoptr(GList) range = g_hash_table_get_keys(placed->range);
		for (const GList *commit = range; commit; commit = commit->next)
			g_ptr_array_add(commits, commit->data);
	}
}

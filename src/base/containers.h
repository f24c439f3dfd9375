/* Loops over GLib's arrays. The array must not change size inside the loop. */
#ifndef CRUCIBLE_BASE_CONTAINERS_H
#define CRUCIBLE_BASE_CONTAINERS_H

#include <glib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` form a declaration */

/* Declares `type *item`, pointing at each element of a GArray in turn. */
#define array_each(type, item, array)                                                              \
	for (type *item = (type *)(void *)(array)->data;                                           \
	     item && item < (type *)(void *)(array)->data + (array)->len; item++)

/* Declares `type *item`, holding each element of a GPtrArray in turn. No element may be NULL. */
#define ptr_array_each(type, item, array)                                                          \
	for (type * item, **item##_at = (type **)(array)->pdata;                                   \
	     item##_at && item##_at < (type **)(array)->pdata + (array)->len &&                    \
	     (item = *item##_at);                                                                  \
	     item##_at++)

#define array_new(type) g_array_new(FALSE, TRUE, sizeof(type))
#define array_data(type, array) ((type *)(void *)(array)->data)
#define ptr_array_owning(free_item) g_ptr_array_new_with_free_func((GDestroyNotify)(free_item))

/* NOLINTEND(bugprone-macro-parentheses) */

/* A hash table keyed by borrowed strings. `free_value` may be NULL. */
#define string_table_new(free_value)                                                               \
	g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)(free_value))

/* The same, owning its keys. */
#define string_table_owning(free_value)                                                            \
	g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)(free_value))

/* The GPtrArray under a borrowed key, which is made if the table has none. */
static inline GPtrArray *table_list(GHashTable *table, const void *key)
{
	GPtrArray *list = g_hash_table_lookup(table, key);
	if (!list)
		g_hash_table_insert(table, (void *)key, list = g_ptr_array_new());
	return list;
}

#endif

#include "notes/rating.h"

#include "base/containers.h"
#include "base/text.h"
#include "stats/network.h"
#include "stats/sequential.h"

typedef struct {
	Matches *matches;
	GHashTable *strengths;
} Fit;

struct Ratings {
	Store *store;
	GArray *fits;
};

static int number(GHashTable *numbers, GPtrArray *players, const char *player)
{
	if (!g_hash_table_contains(numbers, player)) {
		g_hash_table_insert(numbers, (char *)player, GUINT_TO_POINTER(players->len));
		g_ptr_array_add(players, (char *)player);
	}
	return GPOINTER_TO_INT(g_hash_table_lookup(numbers, player));
}

GHashTable *ratings_fit(const GPtrArray *matches, const char *anchor)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) players = g_ptr_array_new();
	g_autoptr(GArray) links = array_new(Link);
	if (anchor)
		number(numbers, players, anchor);
	ptr_array_each (const Match, match, matches) {
		Link link = { .second = number(numbers, players, match->players[1]) };
		link.first = number(numbers, players, match->players[0]);
		link.lead = score_evidence(&match->score, &link.variance);
		g_array_append_val(links, link);
	}
	g_autofree Rating *ratings =
		network_rate(array_data(Link, links), (int)links->len, (int)players->len);
	GHashTable *strengths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (guint i = 0; i < players->len; i++) {
		Strength strength = { ratings[i].value, ratings[i].variance,
				      players->pdata[ratings[i].anchor] };
		g_hash_table_insert(strengths, players->pdata[i],
				    g_memdup2(&strength, sizeof strength));
	}
	return strengths;
}

Ratings *ratings_new(Store *store)
{
	Ratings *ratings = g_new(Ratings, 1);
	*ratings = (Ratings){ store, array_new(Fit) };
	return ratings;
}

void ratings_free(Ratings *ratings)
{
	if (!ratings)
		return;
	array_each (Fit, fit, ratings->fits) {
		matches_free(fit->matches);
		g_hash_table_unref(fit->strengths);
	}
	g_array_unref(ratings->fits);
	g_free(ratings);
}

static const Fit *fit_of(Ratings *ratings, const Series *series, GError **error)
{
	array_each (Fit, fit, ratings->fits)
		if (series_comparable(&fit->matches->series, series))
			return fit;
	Matches *matches = matches_load(ratings->store, series, error);
	if (!matches)
		return NULL;
	g_array_append_val(ratings->fits, ((Fit){ matches, ratings_fit(matches->all, NULL) }));
	return &array_data(Fit, ratings->fits)[ratings->fits->len - 1];
}

/* False if all of the commit's matches have been retracted. */
static bool fill_in(Measurement *measurement, const Fit *fit, const char *commit)
{
	const Strength *strength = g_hash_table_lookup(fit->strengths, commit);
	if (!strength)
		return false;
	measurement->value = strength->value;
	measurement->margin = MARGIN_ERRORS * sqrt(strength->variance);
	measurement->anchor = strength->anchor;
	const GPtrArray *ids = g_hash_table_lookup(fit->matches->records, commit);
	g_ptr_array_set_size(measurement->ids, 0);
	ptr_array_each (const char, id, ids)
		g_ptr_array_add(measurement->ids, g_strdup(id));
	return true;
}

GPtrArray *ratings_read(Ratings *ratings, const char *commit, const char *const *names,
			GError **error)
{
	g_autoptr(GPtrArray) all = measurements_read(ratings->store, commit, names, error);
	for (guint i = all ? all->len : 0; i--;) {
		Measurement *measurement = all->pdata[i];
		if (measurement->samples->len)
			continue;
		const Fit *fit = fit_of(ratings, &measurement->series, error);
		if (!fit)
			return NULL;
		if (!fill_in(measurement, fit, text_intern_string(commit)))
			g_ptr_array_remove_index(all, i);
	}
	return g_steal_pointer(&all);
}

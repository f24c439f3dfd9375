#include "stats/network.h"

#include "base/containers.h"

/* A link to a player with a lower number. */
typedef struct {
	int to;
	double weight;
	double covariance; /* of the two ratings, once they are known */
} Tie;

typedef struct {
	GArray *ties;
	double pull, weight;
} Node;

static Tie *tie_between(Node *nodes, int a, int b)
{
	GArray *ties = nodes[MAX(a, b)].ties;
	g_assert(ties);
	array_each (Tie, tie, ties)
		if (tie->to == MIN(a, b))
			return tie;
	g_array_append_val(ties, ((Tie){ MIN(a, b) }));
	return &array_data(Tie, ties)[ties->len - 1];
}

/* Takes a player out of the equations, by tying together those that it was tied to. */
static void eliminate(Node *nodes, Node *node)
{
	g_assert(node->ties);
	array_each (Tie, tie, node->ties)
		node->weight += tie->weight;
	array_each (Tie, tie, node->ties) {
		double share = tie->weight / node->weight;
		nodes[tie->to].pull += share * node->pull;
		for (const Tie *other = array_data(Tie, node->ties); other < tie; other++)
			tie_between(nodes, tie->to, other->to)->weight += share * other->weight;
	}
}

/* A player is a weighted mean of those that it is tied to, plus an error of its own. */
static Rating restore(Node *nodes, const Node *node, const Rating *ratings)
{
	Rating rating = { node->pull / node->weight, 1 / node->weight };
	array_each (Tie, tie, node->ties) {
		array_each (Tie, other, node->ties)
			tie->covariance +=
				other->weight / node->weight *
				(other == tie ? ratings[tie->to].variance
					      : tie_between(nodes, tie->to, other->to)->covariance);
		rating.value += tie->weight / node->weight * ratings[tie->to].value;
		rating.variance += tie->weight / node->weight * tie->covariance;
		rating.anchor = ratings[tie->to].anchor;
	}
	return rating;
}

Rating *network_rate(const Link *links, int link_count, int players)
{
	g_autofree Node *nodes = g_new0(Node, players);
	Rating *ratings = g_new0(Rating, players);
	for (int i = 0; i < players; i++)
		nodes[i].ties = array_new(Tie);
	for (int i = 0; i < link_count; i++) {
		const Link *link = &links[i];
		tie_between(nodes, link->first, link->second)->weight += 1 / link->variance;
		nodes[link->first].pull += link->lead / link->variance;
		nodes[link->second].pull -= link->lead / link->variance;
	}
	for (int i = players - 1; i >= 0; i--)
		eliminate(nodes, &nodes[i]);
	for (int i = 0; i < players; i++)
		ratings[i] = nodes[i].ties->len ? restore(nodes, &nodes[i], ratings)
						: (Rating){ .anchor = i };
	for (int i = 0; i < players; i++)
		g_array_unref(nodes[i].ties);
	return ratings;
}

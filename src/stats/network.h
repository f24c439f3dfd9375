/* Ratings from differences between players, by weighted least squares. */
#ifndef CRUCIBLE_STATS_NETWORK_H
#define CRUCIBLE_STATS_NETWORK_H

typedef struct {
	int first, second;     /* players, numbered from 0, and not the same */
	double lead, variance; /* of the first over the second */
} Link;

typedef struct {
	double value, variance;
	int anchor; /* the lowest-numbered player that links lead to, whose rating is 0 */
} Rating;

/*
 * One rating for each player; the caller frees them. The time is linear while most players are
 * linked to few that have lower numbers, so number them as they first played.
 */
Rating *network_rate(const Link *links, int link_count, int players);

#endif

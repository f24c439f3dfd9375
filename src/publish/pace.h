/* When an endpoint may next be tried, from how it has answered at its present address. */
#ifndef CRUCIBLE_PUBLISH_PACE_H
#define CRUCIBLE_PUBLISH_PACE_H

#include "base/limits.h"
#include "publish/delivery.h"

typedef enum {
	URGE_PATIENT, /* keep to the backoff, and to a chat's pace */
	URGE_EAGER,   /* keep to the backoff */
	URGE_NOW,     /* wait only if the endpoint has asked for it, and try one that is gone */
} Urge;

/* Times are seconds since 1970. */
typedef struct {
	int failures;
	bool gone;
	double retry_at, allowed_at;
	double rested_at; /* when a chat will again be good for a whole burst */
	char *failure;
} Pace;

void pace_release(Pace *pace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pace, pace_release)

/* The file holds only a digest of the address. Another address starts afresh. */
Pace pace_load(const char *path, const Endpoint *endpoint);
bool pace_save(const Pace *pace, const char *path, const Endpoint *endpoint, GError **error);

/* Seconds until the next attempt; INFINITY if there is to be none. */
double pace_wait(const Pace *pace, Urge urge);

void pace_learn(Pace *pace, const Delivery *delivery, Dialect dialect);

#endif

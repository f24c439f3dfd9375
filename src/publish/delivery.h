/* One attempt to hand events to an endpoint, and what its answer means. */
#ifndef CRUCIBLE_PUBLISH_DELIVERY_H
#define CRUCIBLE_PUBLISH_DELIVERY_H

#include "base/limits.h"
#include "publish/endpoint.h"
#include "publish/http.h"

typedef enum {
	DELIVERY_DONE,
	DELIVERY_FAILED,  /* worth trying again */
	DELIVERY_REFUSED, /* the endpoint will never take this message */
	DELIVERY_GONE,    /* nor any other */
} DeliveryResult;

typedef struct {
	DeliveryResult result;
	int status;   /* 0 if there was no answer */
	char *answer; /* one line, fit to show and to store */
	double wait;  /* seconds that the endpoint asks for, or 0 */
} Delivery;

void delivery_release(Delivery *delivery);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Delivery, delivery_release)

/* `bodies` are the texts of events: one for DIALECT_JSON, and any number for a chat. */
Delivery delivery_attempt(const HttpSettings *settings, const Endpoint *endpoint, const char *id,
			  const GPtrArray *bodies);

#endif

/*
 * The events that one endpoint has yet to get: a file each, sent in order. Any number of processes
 * may add to it and send from it at once. It holds neither address nor secret.
 */
#ifndef CRUCIBLE_PUBLISH_OUTBOX_H
#define CRUCIBLE_PUBLISH_OUTBOX_H

#include "base/files.h"
#include "base/limits.h"
#include "publish/pace.h"

typedef struct {
	const Repo *repo;
	const Endpoint *endpoint;
} Outbox;

/* Whether any event waits for any endpoint. It costs next to nothing. */
bool outboxes_hold_any(const Repo *repo);

/* The event is on disk when this returns. */
bool outbox_add(const Outbox *outbox, const cJSON *event, GError **error);

typedef struct {
	guint waiting, refused;
	double wait;  /* seconds until the next attempt; INFINITY if there is to be none */
	int failures; /* in a row */
	bool gone;
	char *failure; /* the latest answer, if that was one; otherwise NULL */
} OutboxStatus;

OutboxStatus outbox_status(const Outbox *outbox, Urge urge);
void outbox_status_release(OutboxStatus *status);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutboxStatus, outbox_status_release)

/* Makes the attempts that are due, until one fails. Adds the events delivered to `*sent`. */
bool outbox_send(const Outbox *outbox, const HttpSettings *settings, Urge urge, guint *sent,
		 GError **error);

/* Puts the events that were refused back in line. */
void outbox_take_back(const Outbox *outbox);

/* The lock of the one process that sends in the background. The caller frees the path. */
char *outbox_sender_lock(const Outbox *outbox);

#endif

#include "jobs/announcing.h"

#include <math.h>
#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "base/wall.h"
#include "jobs/worker.h"

#define SENDER_PATIENCE 900 /* seconds */
#define FAILURES_TO_TELL 3

static const GPtrArray *endpoints_of(Session *session)
{
	if (session->endpoints)
		return session->endpoints;
	session->endpoints = endpoints_load(session->repo);
	for (guint i = session->endpoints->len; i--;) {
		const Endpoint *endpoint = session->endpoints->pdata[i];
		Outbox outbox = { session->repo, endpoint };
		if (endpoint->fault) {
			session_say(session, SAY_WARNING, "webhook '%s' is told nothing: %s",
				    endpoint->name, endpoint->fault);
			g_ptr_array_remove_index(session->endpoints, i);
			continue;
		}
		g_auto(OutboxStatus) status = outbox_status(&outbox, URGE_PATIENT);
		guint held = status.waiting + status.refused;
		if (status.refused ||
		    (held && (status.gone || status.failures >= FAILURES_TO_TELL)))
			session_say(
				session, SAY_WARNING,
				"webhook '%s' has not taken %u event%s; see 'git crucible webhook "
				"flush'",
				endpoint->name, held, text_plural(held));
	}
	return session->endpoints;
}

static bool is_worth_a_sender(const Outbox *outbox)
{
	g_auto(OutboxStatus) status = outbox_status(outbox, URGE_PATIENT);
	return status.wait <= SENDER_PATIENCE;
}

/* It is no child of ours, and holds none of our pipes, so nobody waits for it. */
static void start_sender(const Outbox *outbox)
{
	g_autofree char *lock = outbox_sender_lock(outbox);
	if (!lock || lock_is_held(lock) || !is_worth_a_sender(outbox))
		return;
	worker_detach(outbox->repo, GIT_ARGS("webhook", SENDER_FLAG, outbox->endpoint->name), 0,
		      NULL);
}

static void announce(Session *session, const GPtrArray *events)
{
	ptr_array_each (const Endpoint, endpoint, endpoints_of(session)) {
		Outbox outbox = { session->repo, endpoint };
		g_autoptr(GError) failure = NULL;
		bool added = false;
		ptr_array_each (const cJSON, event, events)
			if (!failure && endpoint->events & 1U << event_type(event))
				added |= outbox_add(&outbox, event, &failure);
		if (failure)
			session_say(session, SAY_WARNING, "webhook '%s': %s", endpoint->name,
				    failure->message);
		if (added)
			start_sender(&outbox);
	}
}

static unsigned wanted_events(Session *session)
{
	unsigned wanted = 0;
	ptr_array_each (const Endpoint, endpoint, endpoints_of(session))
		wanted |= endpoint->events;
	return wanted;
}

void announce_records(const GPtrArray *records, guint more, void *session)
{
	g_autoptr(GPtrArray) events = events_from_records(((Session *)session)->repo, records, more,
							  wanted_events(session));
	announce(session, events);
}

void announce_failed_job(Session *session, const Job *job)
{
	if (!(wanted_events(session) & 1U << EVENT_JOB_FAILED))
		return;
	/* Its failure quotes a command, which may hold a password, so that stays in the log. */
	g_autofree char *text =
		g_strdup_printf("job %s failed to build or run %s", job->id, job->experiment);
	cJSON *item = cJSON_CreateObject();
	json_put_string(item, "commit", job->commit);
	json_put_string(item, "job", job->id);
	json_put_string(item, "experiment", job->experiment);
	json_put_string(item, "text", text);
	g_autoptr(GPtrArray) events = ptr_array_owning(cJSON_Delete);
	g_ptr_array_add(events, event_of_item(session->repo, EVENT_JOB_FAILED, item));
	announce(session, events);
}

void announce_leftovers(Session *session)
{
	if (!outboxes_hold_any(session->repo))
		return;
	g_autoptr(GPtrArray) endpoints = endpoints_load(session->repo);
	ptr_array_each (const Endpoint, endpoint, endpoints)
		if (!endpoint->fault)
			start_sender(&(Outbox){ session->repo, endpoint });
}

/* Until an attempt is due, though somebody else may make it first. False if none is due in time. */
static bool await_turn(const Outbox *outbox, Urge urge, double deadline)
{
	for (;;) {
		g_auto(OutboxStatus) status = outbox_status(outbox, urge);
		if (!status.wait)
			return true;
		if (clock_seconds() + status.wait > deadline ||
		    !wall_pause(fmin(status.wait, 1 + status.waiting / 1000.0), NULL))
			return false;
	}
}

/* One round under today's settings, which the user may be putting right. False after the last. */
static bool serve(const char *name, Lock **lock)
{
	g_autoptr(Repo) repo = repo_open(NULL);
	g_autoptr(GPtrArray) endpoints = repo ? endpoints_load(repo) : NULL;
	Outbox outbox = { repo, repo ? endpoints_find(endpoints, name) : NULL };
	HttpSettings settings;
	if (!outbox.endpoint || outbox.endpoint->fault || !http_settings(repo, &settings, NULL) ||
	    !is_worth_a_sender(&outbox))
		return false;
	g_autofree char *path = outbox_sender_lock(&outbox);
	guint sent = 0;
	if (!*lock && path)
		*lock = lock_take(path, LOCK_EXCLUSIVE, NULL);
	if (!*lock || !outbox_send(&outbox, &settings, URGE_PATIENT, &sent, NULL))
		return false;
	if (await_turn(&outbox, URGE_PATIENT, clock_seconds() + SENDER_PATIENCE))
		return true;
	/* Whoever has added an event just now saw the lock, and started no sender. */
	g_clear_pointer(lock, lock_release);
	return is_worth_a_sender(&outbox);
}

void announce_in_background(const char *name)
{
	g_autoptr(Lock) lock = NULL;
	while (serve(name, &lock))
		continue;
}

bool announce_now(const Outbox *outbox, const HttpSettings *settings, double patience, guint *sent,
		  GError **error)
{
	double deadline = clock_seconds() + patience;
	outbox_take_back(outbox);
	for (Urge urge = URGE_NOW; await_turn(outbox, urge, deadline); urge = URGE_EAGER)
		if (!outbox_send(outbox, settings, urge, sent, error))
			return false;
	return true;
}

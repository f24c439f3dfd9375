/* Events, as the JSON that an endpoint gets. docs/webhooks.md specifies them. */
#ifndef CRUCIBLE_PUBLISH_EVENT_H
#define CRUCIBLE_PUBLISH_EVENT_H

#include "base/json.h"
#include "base/limits.h"
#include "git/repo.h"

#define EVENT_FORMAT 1
#define EVENT_ID_PREFIX "msg_"

/* The most urgent first. */
typedef enum {
	EVENT_CULPRIT,
	EVENT_DETECTED,
	EVENT_HUNT_FAILED,
	EVENT_JOB_FAILED,
	EVENT_REOPENED,
	EVENT_RESOLVED,
	EVENT_MEASURED,
	EVENT_TEST,
	EVENT_TYPES
} EventType;

/* In the order of the enum, NULL-terminated. */
extern const char *const event_type_names[];

/*
 * The events, of the types whose bits are in `wanted`, that records of the notes amount to. All
 * measurements make one event, which counts `more` that are not given. The array owns them.
 */
GPtrArray *events_from_records(const Repo *repo, const GPtrArray *records, guint more,
			       unsigned wanted);

/* Takes `item`, which has a "text", and a "commit" unless it is a test. */
cJSON *event_of_item(const Repo *repo, EventType type, cJSON *item);

/* EVENT_TYPES if it has none that is known. */
EventType event_type(const cJSON *event);

#endif

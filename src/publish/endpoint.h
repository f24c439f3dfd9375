/* Where events go: from the user's own git config and environment, never from the repository. */
#ifndef CRUCIBLE_PUBLISH_ENDPOINT_H
#define CRUCIBLE_PUBLISH_ENDPOINT_H

#include "publish/event.h"

#define ENDPOINT_KEYS "crucible.webhook."

typedef enum { DIALECT_JSON, DIALECT_SLACK, DIALECT_DISCORD } Dialect;

/* In the order of the enum, NULL-terminated. */
extern const char *const dialect_names[];

/* By the host of `url`, which is a whole address. */
Dialect dialect_guess(const char *url);

/* Only `name` may ever be shown or stored. */
typedef struct {
	char *name;
	char *url, *secret; /* the secret may be NULL */
	Dialect dialect;
	unsigned events; /* a bit for each EventType */
	char *fault;     /* what is wrong with its settings, or NULL; if so, only the name holds */
} Endpoint;

/* Endpoint, by name. */
GPtrArray *endpoints_load(Repo *repo);

/* NULL if there is none of that name. */
const Endpoint *endpoints_find(const GPtrArray *endpoints, const char *name);

#endif

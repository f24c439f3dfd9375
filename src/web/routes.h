/* From a request that has been let in, to its answer. It knows nothing of HTTP but the statuses. */
#ifndef CRUCIBLE_WEB_ROUTES_H
#define CRUCIBLE_WEB_ROUTES_H

#include "web/dashboard.h"

typedef struct {
	int status;
	const char *type;
	char *body; /* the caller frees it */
} Answer;

/* `path` follows the token and its slash. Only a request that `acts` can change anything. */
Answer routes_answer(Dashboard *dashboard, bool acts, const char *path, GHashTable *params);

/* A JSON object whose "error" is `message`. */
Answer answer_refusal(int status, const char *message);

#endif

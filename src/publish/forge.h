/* Posting a review to GitHub or GitLab. */
#ifndef CRUCIBLE_PUBLISH_FORGE_H
#define CRUCIBLE_PUBLISH_FORGE_H

#include "base/limits.h"
#include "publish/ci.h"
#include "publish/http.h"
#include "view/review.h"

typedef struct {
	const Ci *ci;
	HttpSettings http;
	const char *label; /* tells apart the comments and statuses of several jobs, or NULL */
} Forge;

/*
 * Both fail with ERROR_INPUT if this job cannot or may not post, and with ERROR_SYSTEM if the
 * service keeps failing. No message holds the token.
 */

/* Creates the request's one comment, or brings it up to date. */
bool forge_comment(const Forge *forge, const Review *review, GError **error);

/* Sets the head's commit status. Only GitHub needs one. */
bool forge_status(const Forge *forge, const Review *review, GError **error);

#endif

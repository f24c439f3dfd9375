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
	bool rate_limited; /* a call has given up for that, after which GitHub forbids others */
} Forge;

/* The seconds to wait after so many attempts, or NaN if the reply is no rate limit. */
double forge_rate_limit(const HttpReply *reply, int attempt);

/*
 * Both fail with ERROR_INPUT if this job cannot or may not post, and with ERROR_SYSTEM if the
 * service keeps failing. No message holds the token.
 */

/* Creates the request's one comment, or brings it up to date. */
bool forge_comment(Forge *forge, const Review *review, GError **error);

/* Sets the head's commit status. Only GitHub needs one. */
bool forge_status(Forge *forge, const Review *review, GError **error);

/* Adds to the summary of this step of a GitHub job, if it is one. */
bool forge_summary(const Review *review, const char *label, GError **error);

#endif

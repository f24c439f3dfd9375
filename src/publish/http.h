/*
 * One HTTP exchange, through libcurl, which is loaded at the first. TLS is verified, only http and
 * https are spoken, and no redirect is followed. No message from here holds any of the address.
 */
#ifndef CRUCIBLE_PUBLISH_HTTP_H
#define CRUCIBLE_PUBLISH_HTTP_H

#include "git/repo.h"

/* From the user's own git config and environment. */
typedef struct {
	double timeout;          /* seconds for a whole exchange */
	const char *authorities; /* interned: a file of certificates to trust, or NULL */
} HttpSettings;

bool http_settings(Repo *repo, HttpSettings *settings, GError **error);

/* Whether `url` is a whole http or https address. */
bool http_is_url(const char *url);

typedef struct {
	const char *method, *url;
	const char *const *headers; /* "Name: value", NULL-terminated */
	const char *json;           /* the body, or NULL */
	size_t most;                /* bytes of the reply's body to read */
} HttpRequest;

typedef struct {
	int status;
	GString *body;
	bool cut;            /* the body was longer */
	GHashTable *headers; /* by lower-case name */
} HttpReply;

/* Any status is a reply. Without one, it fails with ERROR_SYSTEM or ERROR_INTERRUPTED. */
HttpReply *http_send(const HttpSettings *settings, const HttpRequest *request, GError **error);
void http_reply_free(HttpReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpReply, http_reply_free)

bool http_succeeded(const HttpReply *reply);

/* "" if the reply lacks it. */
const char *http_header(const HttpReply *reply, const char *name);

/* The seconds that Retry-After asks for, as a number or a date; 0 without it. */
double http_retry_after(const HttpReply *reply);

/*
 * "404: what the body says", on one short line, without any of `secrets` (NULL-terminated) or a
 * telling part of one. The caller frees it.
 */
char *http_describe(const HttpReply *reply, const char *const *secrets);

#endif

/* How a receiver knows that a request is ours. */
#ifndef CRUCIBLE_PUBLISH_SIGNATURE_H
#define CRUCIBLE_PUBLISH_SIGNATURE_H

#include <glib.h>

#define SECRET_PREFIX "whsec_"

/*
 * The value of `webhook-signature` as Standard Webhooks specifies it, with one signature for each
 * of the space-separated `secrets`. NULL if one is unfit. The caller frees it.
 */
char *signature_make(const char *secrets, const char *id, gint64 timestamp, const char *body);

#endif

/* Any number of events as one chat message, the most urgent first, cut to fit. */
#ifndef CRUCIBLE_PUBLISH_CHAT_H
#define CRUCIBLE_PUBLISH_CHAT_H

#include "publish/event.h"

/* `events` are parsed ones, at least one. The caller frees the JSON text. */
char *chat_slack(const GPtrArray *events);
char *chat_discord(const GPtrArray *events);

#endif

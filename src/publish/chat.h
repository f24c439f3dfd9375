/* Any number of events as one chat message, the most urgent first, cut to fit. */
#ifndef CRUCIBLE_PUBLISH_CHAT_H
#define CRUCIBLE_PUBLISH_CHAT_H

#include "publish/event.h"

/* `events` are parsed ones, at least one. The caller frees the JSON text. */
char *chat_slack(const GPtrArray *events);
char *chat_discord(const GPtrArray *events);

/* Discord may block a client that names itself in another form. */
#define CHAT_DISCORD_AGENT "User-Agent: DiscordBot (git-crucible, " G_STRINGIFY(EVENT_FORMAT) ")"

/* Where to post for a webhook's `address`, which has no fragment. The caller frees it. */
char *chat_discord_url(const char *address);

#endif

#include "publish/chat.h"

#include <string.h>

#include "base/containers.h"
#include "publish/escape.h"

/* Slack allows 3,000 characters in a section, and Discord 2,000 in all, the headline too. */
#define SLACK_BYTES 2900
#define DISCORD_BYTES 1500
#define LINE_BYTES 500
#define MOST_LINES 12
#define DISCORD_SUPPRESS_EMBEDS 4

/* For one and for several, in the order of EventType. */
static const char *const nouns[][2] = {
	{ "culprit found", "culprits found" },
	{ "regression", "regressions" },
	{ "hunt failed", "hunts failed" },
	{ "job failed", "jobs failed" },
	{ "regression reopened", "regressions reopened" },
	{ "regression resolved", "regressions resolved" },
	{ "measurement", "measurements" },
	{ "test", "tests" },
};

static gint64 count_items(const GPtrArray *events, EventType type)
{
	gint64 count = 0;
	ptr_array_each (const cJSON, event, events)
		if (event_type(event) == type)
			count += json_get_count(json_get(event, "data"), "count");
	return count;
}

/* Our own words alone. */
static char *headline(const GPtrArray *events)
{
	GString *text = g_string_new("git crucible");
	const char *separator = ":";
	for (int type = 0; type < EVENT_TYPES; type++) {
		gint64 count = count_items(events, type);
		if (!count)
			continue;
		g_string_append_printf(text, "%s %" G_GINT64_FORMAT " %s", separator, count,
				       nouns[type][count > 1]);
		separator = ",";
	}
	return g_string_free(text, FALSE);
}

/* Cut before it is escaped, so that no escape is cut in two, and again if that is too long. */
static char *escaped_line(const char *text, const char *const *escapes)
{
	for (size_t bytes = LINE_BYTES;; bytes /= 2) {
		g_autofree char *line = escape_line(text, bytes);
		g_autofree char *escaped = escape_replace(line, escapes);
		if (strlen(escaped) <= LINE_BYTES)
			return g_steal_pointer(&escaped);
	}
}

static char *describe_item(const cJSON *item, const char *const *escapes)
{
	const char *text = json_get_string(item, "text", "");
	g_autofree char *line = json_get(item, "subject")
					? g_strdup_printf("%s (" SHORT_ID " %s, by %s)", text,
							  json_get_string(item, "commit", ""),
							  json_get_string(item, "subject", ""),
							  json_get_string(item, "author", ""))
					: g_strdup(text);
	return escaped_line(line, escapes);
}

/* The repository's name, and a line for each item that fits. */
static char *list_items(const GPtrArray *events, size_t bytes, const char *const *escapes)
{
	const char *name = json_get_string(json_get(events->pdata[0], "data"), "repository", "");
	g_autofree char *title = escaped_line(name, escapes);
	GString *text = g_string_new(title);
	gint64 left_out = 0;
	int lines = 0;
	for (int type = 0; type < EVENT_TYPES; type++) {
		left_out += count_items(events, type);
		ptr_array_each (const cJSON, event, events) {
			const cJSON *items = json_get(json_get(event, "data"), "items"), *item;
			cJSON_ArrayForEach (item, items) {
				if ((int)event_type(event) != type || lines++ >= MOST_LINES)
					break;
				g_autofree char *line = describe_item(item, escapes);
				if (text->len + strlen(line) >= bytes) {
					lines = MOST_LINES;
					break;
				}
				g_string_append_printf(text, "\n%s", line);
				left_out--;
			}
		}
	}
	if (left_out > 0)
		g_string_append_printf(text, "\nand %" G_GINT64_FORMAT " more", left_out);
	return g_string_free(text, FALSE);
}

static void add_section(cJSON *blocks, const char *text)
{
	cJSON *block = json_append_object(blocks);
	json_put_string(block, "type", "section");
	cJSON *content = json_put_object(block, "text");
	json_put_string(content, "type", "plain_text");
	json_put_string(content, "text", text);
	json_put_bool(content, "emoji", false);
}

char *chat_slack(const GPtrArray *events)
{
	g_autofree char *title = headline(events);
	g_autofree char *list = list_items(events, SLACK_BYTES,
					   ESCAPE_PAIRS("&", "&amp;", "<", "&lt;", ">", "&gt;"));
	g_autoptr(cJSON) message = cJSON_CreateObject();
	json_put_string(message, "text", title);
	cJSON *blocks = json_put(message, "blocks", cJSON_CreateArray());
	add_section(blocks, title);
	add_section(blocks, list);
	json_put_bool(message, "unfurl_links", false);
	json_put_bool(message, "unfurl_media", false);
	return json_print(message);
}

char *chat_discord(const GPtrArray *events)
{
	g_autofree char *title = headline(events);
	g_autofree char *list = list_items(events, DISCORD_BYTES, ESCAPE_PAIRS("`", "'"));
	g_autofree char *content = g_strdup_printf("**%s**\n```text\n%s\n```", title, list);
	g_autoptr(cJSON) message = cJSON_CreateObject();
	json_put_string(message, "content", content);
	json_put(json_put_object(message, "allowed_mentions"), "parse", cJSON_CreateArray());
	json_put_number(message, "flags", DISCORD_SUPPRESS_EMBEDS);
	return json_print(message);
}

char *chat_discord_url(const char *address)
{
	/* The address names no version, and the default one asks for waits in milliseconds. */
	g_autofree char *versioned =
		escape_replace(address, ESCAPE_PAIRS("/api/webhooks/", "/api/v10/webhooks/"));
	/* Otherwise Discord answers before it knows whether it will keep the message. */
	return g_strconcat(versioned, strchr(address, '?') ? "&" : "?", "wait=true", NULL);
}

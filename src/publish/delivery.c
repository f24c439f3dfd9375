#include "publish/delivery.h"

#include <math.h>
#include <string.h>

#include "base/containers.h"
#include "base/wall.h"
#include "publish/chat.h"
#include "publish/signature.h"

void delivery_release(Delivery *delivery)
{
	g_free(delivery->answer);
}

/* NULL if none of them is an event. */
static char *compose(Dialect dialect, const GPtrArray *bodies)
{
	g_autoptr(GPtrArray) events = ptr_array_owning(cJSON_Delete);
	ptr_array_each (const char, body, bodies) {
		g_autoptr(cJSON) event = json_parse(body, strlen(body));
		if (event_type(event) != EVENT_TYPES)
			g_ptr_array_add(events, g_steal_pointer(&event));
	}
	return !events->len                 ? NULL
	       : dialect == DIALECT_SLACK   ? chat_slack(events)
	       : dialect == DIALECT_DISCORD ? chat_discord(events)
					    : g_strdup(bodies->pdata[0]);
}

static char **list_headers(const Endpoint *endpoint, const char *id, const char *body)
{
	gint64 now = (gint64)wall_now();
	char **headers = g_new0(char *, 5), **header = headers;
	g_autofree char *signature =
		endpoint->secret ? signature_make(endpoint->secret, id, now, body) : NULL;
	*header++ = g_strconcat("webhook-id: ", id, NULL);
	*header++ = g_strdup_printf("webhook-timestamp: %" G_GINT64_FORMAT, now);
	if (signature)
		*header++ = g_strconcat("webhook-signature: ", signature, NULL);
	if (endpoint->dialect == DIALECT_DISCORD)
		*header = g_strdup(CHAT_DISCORD_AGENT);
	return headers;
}

static DeliveryResult interpret(Dialect dialect, const HttpReply *reply)
{
	int status = reply->status;
	if (http_succeeded(reply))
		return DELIVERY_DONE;
	/* Both chats forbid another try at an address that is revoked or barred. */
	bool revoked = status == 401 || status == 403 || status == 404;
	if (status == 410 || (revoked && dialect != DIALECT_JSON))
		return DELIVERY_GONE;
	/* A receiver of ours answers 400 to a wrong secret too, which can be put right. */
	bool unfit = status == 413 || status == 422 || (status == 400 && dialect != DIALECT_JSON);
	return unfit ? DELIVERY_REFUSED : DELIVERY_FAILED;
}

Delivery delivery_attempt(const HttpSettings *settings, const Endpoint *endpoint, const char *id,
			  const GPtrArray *bodies)
{
	g_autofree char *body = compose(endpoint->dialect, bodies);
	if (!body)
		return (Delivery){ DELIVERY_REFUSED, .answer = g_strdup("the event is damaged") };
	g_autofree char *address = g_strndup(endpoint->url, strcspn(endpoint->url, "#"));
	g_autofree char *url = endpoint->dialect == DIALECT_DISCORD ? chat_discord_url(address)
								    : g_strdup(address);
	g_auto(GStrv) headers = list_headers(endpoint, id, body);
	g_autoptr(GError) failure = NULL;
	g_autoptr(HttpReply) reply =
		http_send(settings,
			  &(HttpRequest){ "POST", url, (const char *const *)headers, body,
					  LIMIT_WEBHOOK_REPLY_BYTES },
			  &failure);
	if (!reply)
		return (Delivery){ DELIVERY_FAILED, .answer = g_strdup(failure->message) };
	g_autoptr(cJSON) json = json_parse(reply->body->str, reply->body->len);
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	const char *secrets[] = { g_uri_get_path(uri), endpoint->url, endpoint->secret, NULL };
	return (Delivery){ interpret(endpoint->dialect, reply), reply->status,
			   http_describe(reply, secrets),
			   fmax(http_retry_after(reply), json_get_number(json, "retry_after", 0)) };
}

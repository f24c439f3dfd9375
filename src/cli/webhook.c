#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "base/units.h"
#include "jobs/announcing.h"
#include "measure/site.h"

typedef struct {
	Cli *cli;
	HttpSettings http;
	double patience;
} Errand;

static Delivery send_sample(const Errand *errand, const Endpoint *endpoint)
{
	cJSON *item = cJSON_CreateObject();
	json_put_string(item, "text", "this webhook works");
	g_autoptr(cJSON) event = event_of_item(errand->cli->session.repo, EVENT_TEST, item);
	g_autoptr(GPtrArray) bodies = ptr_array_owning(g_free);
	g_ptr_array_add(bodies, json_print(event));
	g_autofree char *id = text_random_id(EVENT_ID_PREFIX, 26);
	return delivery_attempt(&errand->http, endpoint, id, bodies);
}

static bool test(const Errand *errand, const Endpoint *endpoint, cJSON *entry,
		 GError **error G_GNUC_UNUSED)
{
	Cli *cli = errand->cli;
	g_auto(Delivery) delivery = send_sample(errand, endpoint);
	bool done = delivery.result == DELIVERY_DONE;
	bool bare = endpoint->dialect == DIALECT_JSON && !endpoint->secret;
	json_put_bool(entry, "delivered", done);
	json_put_number(entry, "status", delivery.status ? (double)delivery.status : NAN);
	json_put_string(entry, "answer", delivery.answer);
	if (!cli->json)
		out_line(&cli->out, "%s (%s%s): %s: %s", endpoint->name,
			 dialect_names[endpoint->dialect], bare ? ", unsigned" : "",
			 done ? "delivered" : "failed", delivery.answer);
	if (!done)
		cli->status = EXIT_BROKEN;
	return true;
}

static void print_status(Output *out, const char *name, guint sent, const OutboxStatus *status)
{
	out_text(out, STYLE_PLAIN, "%s: %u sent, %u waiting", name, sent, status->waiting);
	if (status->refused)
		out_text(out, STYLE_BAD, ", %u refused", status->refused);
	if (status->failure && (status->waiting || status->refused))
		out_text(out, STYLE_PLAIN, "; %s", status->failure);
	if (status->gone && status->waiting)
		out_text(out, STYLE_PLAIN, "; it is gone, so give it a new url");
	else if (status->waiting)
		out_text(out, STYLE_PLAIN, "; the next attempt is due in %.0f s",
			 ceil(status->wait));
	out_blank(out);
}

static bool flush(const Errand *errand, const Endpoint *endpoint, cJSON *entry, GError **error)
{
	Cli *cli = errand->cli;
	Outbox outbox = { cli->session.repo, endpoint };
	guint sent = 0;
	if (!announce_now(&outbox, &errand->http, errand->patience, &sent, error))
		return false;
	g_auto(OutboxStatus) status = outbox_status(&outbox, URGE_EAGER);
	json_put_number(entry, "sent", sent);
	json_put_number(entry, "waiting", status.waiting);
	json_put_number(entry, "refused", status.refused);
	json_put_bool(entry, "gone", status.gone);
	json_put_string(entry, "answer", status.failure);
	if (!cli->json)
		print_status(&cli->out, endpoint->name, sent, &status);
	if (status.waiting || status.refused)
		cli->status = EXIT_BROKEN;
	return true;
}

/* Leaves only the one that is named, if any is, and checks that those left can be used. */
static bool select_endpoints(GPtrArray *endpoints, const char *name, GError **error)
{
	const Endpoint *named = name ? endpoints_find(endpoints, name) : NULL;
	if (name && !named)
		return error_fail(error, ERROR_INPUT,
				  "there is no webhook of that name; 'git crucible webhook test' "
				  "tries all there are");
	for (guint i = endpoints->len; named && i--;)
		if (endpoints->pdata[i] != named)
			g_ptr_array_remove_index(endpoints, i);
	ptr_array_each (const Endpoint, endpoint, endpoints)
		if (endpoint->fault)
			return error_fail(error, ERROR_INPUT, "webhook '%s': %s", endpoint->name,
					  endpoint->fault);
	return true;
}

static bool visit_endpoints(const Errand *errand, bool testing, GError **error)
{
	static const char none[] = "no webhook is configured; run 'git config " ENDPOINT_KEYS
				   "NAME.url URL', or set " WEBHOOK_VARIABLES "URL";
	Cli *cli = errand->cli;
	g_autoptr(GPtrArray) endpoints = endpoints_load(cli->session.repo);
	if (!select_endpoints(endpoints, cli->args[1], error))
		return false;
	if (!endpoints->len && testing)
		return error_fail(error, ERROR_INPUT, "%s", none);
	if (!endpoints->len)
		session_say(&cli->session, SAY_NOTICE, "%s", none);
	g_autoptr(cJSON) document = cJSON_CreateArray();
	ptr_array_each (const Endpoint, endpoint, endpoints) {
		cJSON *entry = json_append_object(document);
		json_put_string(entry, "name", endpoint->name);
		json_put_string(entry, "format", dialect_names[endpoint->dialect]);
		if (!(testing ? test : flush)(errand, endpoint, entry, error))
			return false;
		output_flush(&cli->out);
	}
	if (cli->json)
		out_json(&cli->out, g_steal_pointer(&document));
	return true;
}

bool cmd_webhook(Cli *cli, GError **error)
{
	static const char *const actions[] = { "test", "flush", NULL };
	g_autofree char *wait = NULL;
	const GOptionEntry options[] = {
		OPTION_STRING("wait", 0, &wait, "DURATION", "flush: go on retrying for this long"),
		{ 0 },
	};
	/* A sender has no reader for what cli_parse() would tell, and must not start another. */
	if (!g_strcmp0(cli->args[0], SENDER_FLAG) && cli->args[1]) {
		announce_in_background(cli->args[1]);
		return true;
	}
	Errand errand = { cli };
	cli->session.sends_itself = true;
	if (!cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = 2 }, error))
		return false;
	int action = text_index(actions, cli->args[0]);
	if (action < 0)
		return error_fail(error, ERROR_INPUT, "unknown action; did you mean '%s'?",
				  text_nearest(actions, cli->args[0]));
	return (!wait || quantity_parse_in(wait, "s", &errand.patience, error)) &&
	       http_settings(cli->session.repo, &errand.http, error) &&
	       visit_endpoints(&errand, action == 0, error);
}

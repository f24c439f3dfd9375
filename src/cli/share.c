/* `push`, `fetch` and `sync`, which differ only in the ways that the notes go. */
#include "cli/cli.h"

#include "base/containers.h"
#include "jobs/sharing.h"

#define MOST_LISTED 10 /* of each kind */

static cJSON *sharing_document(const Sharing *sharing, const Remote *remote)
{
	static const char *const lists[] = { "regressions", "culprits", "resolutions",
					     "reopenings" };
	cJSON *document = cJSON_CreateObject();
	json_put_string(document, "remote", remote->label);
	json_put_bool(document, "pushed", sharing->pushed);
	cJSON *arrived = json_put_object(document, "arrived");
	json_put_number(arrived, "measurements", (double)sharing->gain.measurements);
	json_put_number(arrived, "retractions", (double)sharing->gain.retractions);
	for (int kind = 0; kind < NEWS_KINDS; kind++) {
		cJSON *list = json_put(arrived, lists[kind], cJSON_CreateArray());
		ptr_array_each (const cJSON, event, sharing->news[kind]) {
			cJSON *entry = json_append_object(list);
			for (const char *const *key = GIT_ARGS("regression", "commit", "text");
			     *key; key++)
				json_put_string(entry, *key, json_get_string(event, *key, ""));
		}
	}
	return document;
}

static void print_news(Output *out, const GPtrArray *events)
{
	guint unlisted = events->len - MIN(events->len, MOST_LISTED);
	if (unlisted)
		out_line(out, "  (%u earlier; see 'git crucible regressions --all')", unlisted);
	for (guint i = unlisted; i < events->len; i++)
		out_line(out, "  %.300s", json_get_string(events->pdata[i], "text", ""));
}

/* False if nothing has arrived. */
static bool print_gain(Output *out, const Sharing *sharing, const Remote *remote)
{
	const char *gain = out_keep(out, sharing_describe_gain(sharing));
	if (*gain)
		out_line(out, "from %s: %s", remote->label, gain);
	for (int kind = 0; kind < NEWS_KINDS; kind++)
		print_news(out, sharing->news[kind]);
	return *gain;
}

static bool share(Cli *cli, bool fetch, bool push, GError **error)
{
	Remote remote;
	if (!cli_parse(cli, &(Syntax){ .most = 1 }, error) ||
	    !remote_find(cli->session.repo, cli->args[0], &remote, error))
		return false;
	g_auto(Sharing) sharing = sharing_begin(&cli->session);
	bool done = (push || sharing_repair(&sharing, &remote, error)) &&
		    (!fetch || sharing_fetch(&sharing, &remote, error)) &&
		    (!push || (fetch && sharing_is_pushed(&sharing, &remote)) ||
		     sharing_push(&sharing, &remote, error));
	if (cli->json) {
		if (done)
			out_json(&cli->out, sharing_document(&sharing, &remote));
		return done;
	}
	bool gained = print_gain(&cli->out, &sharing, &remote);
	const Store *store = cli->session.store;
	if (!done || (gained && !sharing.pushed))
		return done;
	if (sharing.pushed)
		out_line(&cli->out, "pushed the notes to %s", remote.label);
	else if (store_is_empty(store, NOTES_MEASUREMENTS) &&
		 store_is_empty(store, NOTES_REGRESSIONS))
		out_line(&cli->out, "%s has no notes yet; 'git crucible run' makes the first",
			 fetch ? remote.label : "this clone");
	else
		out_line(&cli->out, "nothing new %s %s",
			 !push   ? "from"
			 : fetch ? "here or on"
				 : "for",
			 remote.label);
	return true;
}

bool cmd_fetch(Cli *cli, GError **error)
{
	return share(cli, true, false, error);
}

bool cmd_push(Cli *cli, GError **error)
{
	return share(cli, false, true, error);
}

bool cmd_sync(Cli *cli, GError **error)
{
	return share(cli, true, true, error);
}

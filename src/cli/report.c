#include "cli/cli.h"

#include <string.h>

#include "cli/max_count.h"
#include "cli/present.h"
#include "web/album.h"

#define USUAL_PATH "crucible-report.html"

bool cmd_report(Cli *cli, GError **error)
{
	int count = G_MAXINT;
	g_autofree char *output = NULL;
	const GOptionEntry options[] = {
		OPTION_STRING("output", 'o', &output, "FILE",
			      "write here; - prints it (default " USUAL_PATH ")"),
		OPTION_MAX_COUNT(&count),
		{ 0 },
	};
	size_t depth;
	if (!cli_parse(cli, &(Syntax){ options }, error) || !max_count_parse(count, &depth, error))
		return false;
	const char *path = output ? output : USUAL_PATH;
	bool prints = !strcmp(path, "-");
	if (prints && cli->json)
		return error_fail(error, ERROR_INPUT,
				  "--json and '-o -' both print; leave one out");
	g_auto(Dashboard) dashboard = { &cli->session };
	g_autofree char *html = album_html(&dashboard, depth, error);
	if (!html || (!prints && !files_redirect(path, html, false, error)))
		return false;
	if (dashboard.config_fault)
		session_say(&cli->session, SAY_WARNING, "%s", dashboard.config_fault);
	if (store_is_empty(cli->session.store, NOTES_MEASUREMENTS))
		session_say(&cli->session, SAY_NOTICE, EMPTY_NOTICE);
	if (prints)
		return g_string_append(cli->out.text, html);
	if (!cli->json) {
		session_say(&cli->session, SAY_NOTICE, "wrote %s (%s)", path,
			    present_value(&cli->out, (double)strlen(html), "B"));
		return true;
	}
	cJSON *document = cJSON_CreateObject();
	json_put_string(document, "path", path);
	out_json(&cli->out, document);
	return true;
}

#include "cli/cli.h"

#include "base/interrupt.h"
#include "web/server.h"

#define WAIT_MICROSECONDS 100000

static void print_address(Cli *cli, const char *url)
{
	if (cli->json) {
		cJSON *document = cJSON_CreateObject();
		json_put_string(document, "url", url);
		out_json(&cli->out, document);
	} else {
		out_line(&cli->out, "%s", url);
	}
	output_flush(&cli->out);
}

bool cmd_serve(Cli *cli, GError **error)
{
	int port = 0;
	const GOptionEntry options[] = {
		{ "port", 'p', 0, G_OPTION_ARG_INT, &port, "listen here (default: any free port)",
		  "PORT" },
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options }, error))
		return false;
	if (port < 0 || port > G_MAXUINT16)
		return error_fail(error, ERROR_INPUT, "'%d' is no port; give one from 1 to %d",
				  port, G_MAXUINT16);
	session_say(&cli->session, SAY_NOTICE,
		    "keep the address to yourself, since it can start builds; Ctrl-C stops the "
		    "dashboard");
	interrupt_defer();
	g_auto(Dashboard) dashboard = { &cli->session };
	Server *server = server_start(&dashboard, port, error);
	if (!server)
		return false;
	print_address(cli, server_url(server));
	/* The descriptor that a signal wakes is the server's, which waits on it for its children.
	 */
	while (interrupt_check(NULL))
		g_usleep(WAIT_MICROSECONDS);
	server_retire(server);
	return true;
}

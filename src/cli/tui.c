#include "cli/cli.h"

#include "tui/tui.h"

bool cmd_tui(Cli *cli, GError **error)
{
	gboolean all = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG("all", 0, &all, "begin with every branch, and each build"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options }, error))
		return false;
	if (cli->json)
		return error_fail(error, ERROR_INPUT,
				  "the dashboard prints no JSON; 'log', 'regressions' and 'jobs' "
				  "take --json");
	return tui_run(&cli->session, all, output_has_color(&cli->out), error);
}

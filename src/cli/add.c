#include "cli/cli.h"

#include "cli/present.h"
#include "jobs/adding.h"

bool cmd_add(Cli *cli, GError **error)
{
	g_autofree char *revision = NULL;
	g_autofree char *unit = NULL;
	g_autofree char *better = NULL;
	const GOptionEntry options[] = {
		OPTION_STRING("rev", 0, &revision, "REV",
			      "the commit that was measured (default HEAD)"),
		OPTION_STRING("unit", 0, &unit, "UNIT",
			      "such as ms or KiB (default: as last time)"),
		OPTION_STRING("better", 0, &better, "WAY",
			      "lower or higher (default: as last time, else lower)"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .fewest = 2, .most = -1, .needs_config = true },
		       error))
		return false;
	AddRequest request = { cli->args[0], cli_resolve(cli, revision, error),
			       (const char *const *)cli->args + 1, unit, better };
	Assessment assessment;
	if (!request.commit || !adding_run(&cli->session, &request, &assessment, error))
		return false;
	if (cli->session.repo->shallow && !assessment.move.baseline.commit)
		session_say(&cli->session, SAY_WARNING, SHALLOW_WARNING);
	if (cli->json) {
		out_json(&cli->out, assessment_document(&assessment));
		return true;
	}
	Table table = table_new(ASSESSMENT_COLUMNS);
	present_assessment(&cli->out, &table, &assessment);
	out_table(&cli->out, "", &table);
	return true;
}

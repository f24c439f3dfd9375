#include "cli/cli.h"

#include "cli/present.h"
#include "jobs/scanning.h"

bool cmd_detect(Cli *cli, GError **error)
{
	if (!cli_parse(cli, &(Syntax){ .most = -1, .needs_config = true }, error))
		return false;
	Session *session = &cli->session;
	g_autoptr(Scan) scan =
		scanning_run(session, cli->args[0] ? (const char *const *)cli->args : NULL, error);
	if (!scan)
		return false;
	if (session->repo->shallow)
		session_say(session, SAY_WARNING, SHALLOW_WARNING);
	if (store_is_empty(session->store, NOTES_MEASUREMENTS))
		session_say(session, SAY_NOTICE, EMPTY_NOTICE);
	else if (!scan->series)
		session_say(
			session, SAY_NOTICE,
			"there are no such measurements on any branch; 'git crucible log --all' "
			"shows every series");
	if (cli->json)
		out_json(&cli->out, document_scan(scan));
	else
		present_scan(&cli->out, scan);
	return true;
}

#include "cli/cli.h"

#include "base/text.h"
#include "cli/present.h"
#include "jobs/tidying.h"

static void report(Cli *cli, cJSON *document, const char *key, const char *noun, Freed freed)
{
	cJSON *member = json_put_object(document, key);
	json_put_number(member, "count", freed.count);
	json_put_number(member, "bytes", freed.bytes);
	if (!cli->json && freed.count)
		out_line(&cli->out, "freed %s in %d %s%s",
			 present_value(&cli->out, freed.bytes, "B"), freed.count, noun,
			 text_plural((size_t)freed.count));
}

bool cmd_gc(Cli *cli, GError **error)
{
	gboolean all = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG("all", 0, &all, "also every finished job's log, and all games"),
		{ 0 },
	};
	Tidied tidied;
	if (!cli_parse(cli, &(Syntax){ options }, error) ||
	    !tidying_run(cli->session.repo, all ? TIDY_ALL : TIDY_BUILDS, &tidied, error))
		return false;
	g_autoptr(cJSON) document = cJSON_CreateObject();
	report(cli, document, "builds", "build", tidied.builds);
	report(cli, document, "jobs", "log", tidied.jobs);
	report(cli, document, "games", "PGN file", tidied.games);
	if (cli->json)
		out_json(&cli->out, g_steal_pointer(&document));
	else if (!tidied.builds.count && !tidied.jobs.count && !tidied.games.count)
		out_line(&cli->out, "there is nothing to free");
	return true;
}

#include "cli/cli.h"

#include "base/containers.h"
#include "base/text.h"
#include "cli/present.h"
#include "jobs/retracting.h"
#include "view/documents.h"

static void print(Cli *cli, const char *commit, const GPtrArray *retracted)
{
	if (cli->json)
		out_json_begin_array(&cli->out);
	ptr_array_each (const Measurement, measurement, retracted) {
		if (cli->json)
			out_json_element(&cli->out, document_measurement(commit, measurement));
		else if (!measurement->samples->len)
			out_line(&cli->out, "retracted %s at " SHORT_ID ": all of its games",
				 measurement->series.name, commit);
		else
			out_line(&cli->out, "retracted %s at " SHORT_ID ": %s, %u sample%s",
				 measurement->series.name, commit,
				 present_value(&cli->out, measurement->value,
					       measurement->series.unit),
				 measurement->samples->len, text_plural(measurement->samples->len));
	}
	if (cli->json)
		out_json_end_array(&cli->out);
}

bool cmd_retract(Cli *cli, GError **error)
{
	g_autofree char *revision = NULL;
	g_autofree char *platform = NULL;
	g_autofree char *reason = NULL;
	const GOptionEntry options[] = {
		OPTION_STRING("rev", 0, &revision, "REV",
			      "the commit that was measured (default HEAD)"),
		OPTION_STRING("platform", 0, &platform, "NAME",
			      "where it was measured (default: here)"),
		OPTION_STRING("reason", 'm', &reason, "TEXT", "why"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = 1 }, error) ||
	    !cli_check_reason(reason, error))
		return false;
	const char *commit = cli_resolve(cli, revision, error);
	RetractRequest request = { cli->args[0], commit, text_intern_string(platform), reason };
	g_autoptr(GPtrArray) retracted =
		commit ? retracting_run(&cli->session, &request, error) : NULL;
	if (!retracted)
		return false;
	print(cli, commit, retracted);
	return retracting_point_out(&cli->session, commit, retracted, error);
}

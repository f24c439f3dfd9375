#include "cli/cli.h"

#include "base/containers.h"
#include "jobs/checkup.h"

#define INDENT "                    "

static void print_finding(Output *out, const Finding *finding)
{
	static const Style styles[] = { STYLE_GOOD, STYLE_BOLD, STYLE_BAD };
	g_auto(GStrv) lines = g_strsplit(finding->text, "\n", 2);
	out_text(out, styles[finding->health], "%-8s", health_names[finding->health]);
	out_line(out, "%-12s%s", finding->topic, lines[0]);
	if (lines[1])
		out_block(out, INDENT, lines[1]);
	if (finding->fix)
		out_line(out, INDENT "fix: %s", finding->fix);
}

bool cmd_doctor(Cli *cli, GError **error)
{
	if (!cli_parse(cli, &(Syntax){ 0 }, error))
		return false;
	g_autoptr(GArray) findings = checkup_run(&cli->session);
	g_autoptr(cJSON) list = cJSON_CreateArray();
	array_each (Finding, finding, findings) {
		cJSON *entry = json_append_object(list);
		json_put_string(entry, "topic", finding->topic);
		json_put_string(entry, "health", health_names[finding->health]);
		json_put_string(entry, "text", finding->text);
		json_put_string(entry, "fix", finding->fix);
		if (!cli->json)
			print_finding(&cli->out, finding);
		if (finding->health == HEALTH_FAULT)
			cli->status = EXIT_NEGATIVE;
	}
	if (cli->json)
		out_json(&cli->out, g_steal_pointer(&list));
	return true;
}

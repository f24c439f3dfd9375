#include "cli/present_campaign.h"

#include "base/containers.h"
#include "cli/present.h"

typedef struct {
	Cli *cli;
	cJSON *hunts;
	GString *blamed; /* the culprits of the hunt that was last printed in full */
	bool grouped;    /* another has been listed under it */
} Presenter;

static void print_member(Presenter *presenter, const HuntReport *report)
{
	Output *out = &presenter->cli->out;
	if (!presenter->grouped)
		out_line(out, "the same goes for:");
	presenter->grouped = true;
	out_text(out, STYLE_BOLD, "  %s", report->move.series.name);
	array_each (Blame, blame, report->record->culprits)
		out_text(
			out, STYLE_BAD, "  %s",
			present_change(out, blame->before, blame->after, report->move.series.unit));
	out_text(out, STYLE_DIM, "  %s", report->record->regression);
	out_blank(out);
}

static bool show(const HuntReport *report, void *data, GError **error)
{
	Presenter *presenter = data;
	Cli *cli = presenter->cli;
	cJSON_AddItemToArray(presenter->hunts, hunt_report_document(report));
	if (cli->json && report->failure)
		session_say(&cli->session, SAY_NOTICE, "%s", report->failure);
	if (cli->json)
		return true;
	g_autoptr(GString) blamed = g_string_new("");
	array_each (Blame, blame, report->record->culprits)
		g_string_append(blamed, blame->commit);
	bool printed = true;
	if (blamed->len && g_string_equal(blamed, presenter->blamed)) {
		print_member(presenter, report);
	} else {
		if (cJSON_GetArraySize(presenter->hunts) > 1)
			out_blank(&cli->out);
		g_string_assign(presenter->blamed, blamed->str);
		presenter->grouped = false;
		printed = present_hunt(&cli->out, report, error);
	}
	output_flush(&cli->out);
	return printed;
}

bool present_campaign(Cli *cli, Runner *runner, const GArray *campaign, cJSON *hunts,
		      GError **error)
{
	g_autoptr(GString) blamed = g_string_new("");
	return campaign_run(runner, campaign, show, &(Presenter){ cli, hunts, blamed }, error);
}

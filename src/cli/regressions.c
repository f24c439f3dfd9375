#include "cli/cli.h"

#include "base/containers.h"
#include "base/text.h"
#include "cli/present.h"
#include "jobs/journal.h"
#include "view/reasons.h"
#include "view/wording.h"

static const char *describe_finding(Cli *cli, const Regression *lead)
{
	Output *out = &cli->out;
	const HuntRecord *hunt = regression_group_hunt(lead);
	const char *state = hunt ? journal_state_name(cli->session.repo, hunt) : NULL;
	if (!lead->culprits->len)
		return hunt ? out_keep(out, g_strconcat("hunt: ", state, NULL)) : "not hunted";
	GString *text = g_string_append(g_string_new("culprit"), text_plural(lead->culprits->len));
	array_each (Blame, blame, lead->culprits)
		g_string_append_printf(text, " " SHORT_ID, blame->commit);
	if (hunt && hunt->state != HUNT_FOUND)
		g_string_append_printf(text, ", then hunt: %s", state);
	return out_keep(out, g_string_free(text, FALSE));
}

/* Only the first of a group gives the range and the finding. */
static void add_row(Cli *cli, Table *table, const Regression *lead, bool first, bool with_platform)
{
	Output *out = &cli->out;
	const Move *move = &lead->move;
	bool resolved = lead->decision.resolved;
	table_cell(table, STYLE_ID, "%s", lead->id);
	table_cell(table, resolved ? STYLE_DIM : STYLE_BAD, "%s", regression_state(lead));
	table_cell(table, STYLE_BOLD, "%s", move->series.name);
	table_cell(table, STYLE_DIM, "%s", with_platform ? move->series.platform : "");
	table_cell(
		table, STYLE_PLAIN, "%s",
		present_change(out, move->baseline.value, move->detected.value, move->series.unit));
	table_cell(table, first ? STYLE_PLAIN : STYLE_DIM, "%s",
		   first ? present_range(out, move) : "the same");
	table_cell(table, lead->culprits->len ? STYLE_PLAIN : STYLE_DIM, "%s",
		   first ? describe_finding(cli, lead) : "");
}

static void print_text(Cli *cli, const GPtrArray *list)
{
	Output *out = &cli->out;
	bool several_platforms = false;
	g_autoptr(GPtrArray) groups = ptr_array_owning(g_ptr_array_unref);
	g_autoptr(GHashTable) by_key = string_table_owning(NULL);
	ptr_array_each (Regression, lead, list) {
		several_platforms |= lead->move.series.platform !=
				     ((Regression *)list->pdata[0])->move.series.platform;
		char *key = g_strconcat(lead->decision.resolved ? "resolved" : "",
					present_range(out, &lead->move),
					describe_finding(cli, lead), NULL);
		GPtrArray *group = g_hash_table_lookup(by_key, key);
		if (!group)
			g_ptr_array_add(groups, group = g_ptr_array_new());
		g_hash_table_insert(by_key, key, group);
		g_ptr_array_add(group, lead);
	}
	Table table = table_new("lllllll");
	ptr_array_each (const GPtrArray, group, groups)
		for (guint i = 0; i < group->len; i++)
			add_row(cli, &table, group->pdata[i], i == 0, several_platforms);
	out->paged = true;
	out_table(out, "", &table);
}

static void explain_gaps(const Session *session, const Ledger *ledger, const GPtrArray *list)
{
	guint elsewhere = ledger->regressions->len - list->len;
	if (session->repo->shallow)
		session_say(session, SAY_WARNING, SHALLOW_WARNING);
	else if (elsewhere)
		session_say(
			session, SAY_NOTICE,
			"%u regression%s off HEAD and the tracked branches; --all lists them too",
			elsewhere, text_plural(elsewhere));
	else if (!list->len)
		session_say(session, SAY_NOTICE,
			    store_is_empty(session->store, NOTES_MEASUREMENTS)
				    ? EMPTY_NOTICE
				    : "no regressions are recorded");
}

/* They are no records, so the JSON of regressions never holds them. */
static bool print_suspected(Cli *cli, const Ledger *ledger, GError **error)
{
	const Config *config = config_if_sound(&cli->session);
	g_autoptr(GArray) shifts =
		config ? suspected_load(cli->session.store, config, ledger, error)
		       : array_new(Shift);
	if (shifts && cli->json)
		out_json(&cli->out, document_shifts(shifts));
	else if (shifts)
		present_shifts(&cli->out, (const GArray *[]){ shifts, NULL });
	return shifts != NULL;
}

bool cmd_regressions(Cli *cli, GError **error)
{
	gboolean all = FALSE, open = FALSE, suspected = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG("all", 0, &all, "also those off HEAD and the tracked branches"),
		OPTION_FLAG("open", 0, &open, "leave out those that are resolved"),
		OPTION_FLAG("suspected", 0, &suspected,
			    "only the moves on HEAD that wait for more values"),
		{ 0 },
	};
	Session *session = &cli->session;
	if (!cli_parse(cli, &(Syntax){ options }, error) ||
	    (!all && !session_load_config(session, error)))
		return false;
	g_autoptr(Ledger) ledger = ledger_load(session->store, error);
	if (ledger && suspected)
		return print_suspected(cli, ledger, error);
	g_autoptr(GPtrArray) list =
		ledger ? regressions_list(session->repo, session->config, ledger, error) : NULL;
	if (!list)
		return false;
	explain_gaps(session, ledger, list);
	while (open && list->len && ((Regression *)list->pdata[list->len - 1])->decision.resolved)
		g_ptr_array_set_size(list, (int)list->len - 1);
	if (!cli->json) {
		print_text(cli, list);
		return print_suspected(cli, ledger, error);
	}
	out_json_begin_array(&cli->out);
	ptr_array_each (const Regression, lead, list)
		out_json_element(&cli->out, document_regression(lead));
	out_json_end_array(&cli->out);
	return true;
}

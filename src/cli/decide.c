/* `resolve` and `reopen`, which differ only in the decision that they record. */
#include "cli/cli.h"

#include "view/documents.h"

static bool print_states(Cli *cli, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(cli->session.store, error);
	g_autoptr(cJSON) documents = cJSON_CreateArray();
	for (char **id = cli->args; *id; id++) {
		const Regression *regression = ledger ? ledger_find(ledger, *id, error) : NULL;
		if (!regression)
			return false;
		const Decision *decision = &regression->lead->decision;
		cJSON_AddItemToArray(documents, document_regression(regression));
		if (!cli->json)
			out_line(&cli->out, "%s (%s) is %s%s", regression->id,
				 regression->move.series.name,
				 decision->resolved ? "resolved as " : "open",
				 decision->resolved ? decision->how : "");
	}
	if (cli->json)
		out_json(&cli->out, cli->args[1] ? g_steal_pointer(&documents)
						 : cJSON_DetachItemFromArray(documents, 0));
	return true;
}

static bool decide(Cli *cli, const char *how, const char *reason, GError **error)
{
	Store *store = cli->session.store;
	g_autoptr(Ledger) ledger =
		cli_check_reason(reason, error) ? ledger_load(store, error) : NULL;
	g_autoptr(GHashTable) decided = g_hash_table_new(NULL, NULL);
	g_autofree char *who = repo_identity(cli->session.repo);
	Decision decision = { how != NULL, how, who ? who : "someone", NULL, reason ? reason : "" };
	for (char **id = cli->args; *id; id++) {
		const Regression *regression = ledger ? ledger_find(ledger, *id, error) : NULL;
		if (!regression)
			return false;
		const Decision *standing = &regression->lead->decision;
		if (standing->resolved == decision.resolved && !g_strcmp0(standing->how, how) &&
		    (!reason || !g_strcmp0(standing->why, reason)))
			session_say(&cli->session, SAY_NOTICE,
				    "%s already was; nothing is recorded for it", regression->id);
		else if (g_hash_table_add(decided, regression->lead))
			regression_decide(store, regression->lead, &decision);
	}
	return store_commit(store, how ? "Resolve a regression" : "Reopen a regression", error) &&
	       print_states(cli, error);
}

bool cmd_resolve(Cli *cli, GError **error)
{
	g_autofree char *reason = NULL;
	gboolean fixed = FALSE, accepted = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG("fixed", 0, &fixed, "a later commit mends it"),
		OPTION_FLAG("accepted", 0, &accepted, "it is a price worth paying (default)"),
		OPTION_STRING("reason", 'm', &reason, "TEXT", "why"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = -1 }, error))
		return false;
	if (fixed && accepted)
		return error_fail(error, ERROR_INPUT,
				  "--fixed and --accepted contradict each other; give one");
	return decide(cli, fixed ? "fixed" : "accepted", reason, error);
}

bool cmd_reopen(Cli *cli, GError **error)
{
	g_autofree char *reason = NULL;
	const GOptionEntry options[] = { OPTION_STRING("reason", 'm', &reason, "TEXT", "why"),
					 { 0 } };
	return cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = -1 }, error) &&
	       decide(cli, NULL, reason, error);
}

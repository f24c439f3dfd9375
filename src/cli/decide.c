/* `resolve` and `reopen`, which differ only in the decision that they record. */
#include "cli/cli.h"

#include "view/documents.h"

static bool print_state(Cli *cli, const char *id, GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(cli->session.store, error);
	const Regression *regression = ledger ? ledger_find(ledger, id, error) : NULL;
	if (!regression)
		return false;
	const Decision *decision = &regression->lead->decision;
	if (cli->json)
		out_json(&cli->out, document_regression(regression));
	else if (decision->resolved)
		out_line(&cli->out, "%s (%s) is resolved as %s", regression->id,
			 regression->move.series.name, decision->how);
	else
		out_line(&cli->out, "%s (%s) is open", regression->id,
			 regression->move.series.name);
	return true;
}

static bool decide(Cli *cli, const char *how, const char *reason, GError **error)
{
	Store *store = cli->session.store;
	if (!cli_check_reason(reason, error))
		return false;
	g_autoptr(Ledger) ledger = ledger_load(store, error);
	const Regression *regression = ledger ? ledger_find(ledger, cli->args[0], error) : NULL;
	if (!regression)
		return false;
	g_autofree char *who = repo_identity(cli->session.repo);
	Decision decision = { how != NULL, how, who ? who : "someone", NULL, reason ? reason : "" };
	const Decision *standing = &regression->lead->decision;
	bool repeats = standing->resolved == decision.resolved && !g_strcmp0(standing->how, how) &&
		       (!reason || !g_strcmp0(standing->why, reason));
	if (repeats)
		session_say(&cli->session, SAY_NOTICE, "it already was; nothing is recorded");
	else
		regression_decide(store, regression->lead, &decision);
	return store_commit(store, how ? "Resolve a regression" : "Reopen a regression", error) &&
	       print_state(cli, regression->id, error);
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
	if (!cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = 1 }, error))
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
	return cli_parse(cli, &(Syntax){ options, .fewest = 1, .most = 1 }, error) &&
	       decide(cli, NULL, reason, error);
}

#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "cli/flags.h"
#include "cli/present_campaign.h"
#include "jobs/suite.h"
#include "view/regressions.h"

typedef struct {
	char *good, *bad, *strategy, *confidence, *budget, *engine, *jobs;
	gboolean first_parent, thorough, detach;
	RecipeFlags recipe;
	Ledger *ledger;
	const Regression *regression; /* to hunt, or NULL */
} Options;

static void options_release(Options *options)
{
	g_free(options->good);
	g_free(options->bad);
	g_free(options->strategy);
	g_free(options->confidence);
	g_free(options->budget);
	g_free(options->engine);
	g_free(options->jobs);
	recipe_flags_release(&options->recipe);
	ledger_free(options->ledger);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_release)

static bool find_regression(Cli *cli, Options *options, GError **error)
{
	options->ledger = ledger_load(cli->session.store, error);
	options->regression =
		options->ledger ? ledger_find(options->ledger, cli->args[0], error) : NULL;
	return options->regression && (!(options->good || options->bad) ||
				       error_fail(error, ERROR_INPUT,
						  "a regression has its own ends; leave out --good "
						  "and --bad, or name its series '%s'",
						  options->regression->move.series.name));
}

static void refuse_regression(const Regression *regression, GError **error)
{
	const HuntRecord *hunt = regression_group_hunt(regression);
	g_autofree char *command =
		hunt && hunt->command ? text_printable(hunt->command, false) : NULL;
	g_autofree char *advice = command ? g_strdup_printf(". The notes have this one, for you to "
							    "check:\n\tgit crucible bisect %s %s",
							    regression->id, command)
					  : g_strdup(", such as --build CMD --output CMD");
	error_set(error, ERROR_INPUT,
		  CONFIG_FILE " does not say how to measure '%s'; give the recipe as flags%s",
		  regression->move.series.name, advice);
}

static Summary *choose_configured(Cli *cli, const Options *options, const char *name,
				  GError **error)
{
	const Config *config = cli->session.config;
	const Summary *report = name ? config_report(config, name) : NULL;
	name = report ? report->name : name;
	const Summary *named = name ? config_summary(config, name) : NULL;
	if (options->regression && (!named || !named->experiment)) {
		refuse_regression(options->regression, error);
		return NULL;
	}
	if (!config->present) {
		error_set(error, ERROR_INPUT,
			  "say what to measure, with --size FILE, --time CMD, --output CMD or "
			  "--uci FILE and a "
			  "--build CMD; "
			  "or let 'git crucible init' write a " CONFIG_FILE);
		return NULL;
	}
	g_autoptr(GPtrArray) summaries =
		config_select(config, (const char *[]){ name, NULL }, error);
	if (summaries && summaries->len > 1)
		error_set(error, ERROR_INPUT,
			  "there are %u series to choose from; name one, such as '%s'",
			  summaries->len, ((Summary *)summaries->pdata[0])->name);
	if (!summaries || summaries->len > 1)
		return NULL;
	return recipe_flags_apply(&options->recipe, summaries->pdata[0], error)
		       ? summaries->pdata[0]
		       : NULL;
}

/* A recipe given as flags for a recorded regression measures that regression's series. */
static bool follow_series(Summary *summary, const Series *series, GError **error)
{
	if (!summary_has(summary, "better"))
		summary->better = series->better;
	if (!summary_unit(summary) && *series->unit)
		summary->unit = g_strdup(series->unit);
	const char *unit = summary_unit(summary);
	return !unit || unit_converts(unit, series->unit) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is measured in %s, and this recipe in %s; give one that measures "
			  "the same thing",
			  series->name, unit_describe(series->unit), unit);
}

/* Without a config, a benchmark's report is named by the first two parts of its own name. */
static Summary *choose_from_flags(Cli *cli, const Options *options, const char *name,
				  GError **error)
{
	bool report = options->recipe.executor == EXECUTOR_REPORT;
	const char *first = name && report ? strchr(name, '/') : NULL;
	const char *second = first ? strchr(first + 1, '/') : NULL;
	g_autofree char *own = second ? g_strndup(name, (gsize)(second - name)) : g_strdup(name);
	cli->session.config = recipe_flags_config(&options->recipe, own, error);
	Summary *summary = cli->session.config ? cli->session.config->summaries->pdata[0] : NULL;
	bool follows = summary && options->regression && !report;
	return !follows || follow_series(summary, &options->regression->move.series, error)
		       ? summary
		       : NULL;
}

static Subject *prepare(Cli *cli, Runner *runner, const Options *options, GError **error)
{
	Session *session = &cli->session;
	const char *name = options->regression ? options->regression->move.series.name
			   : cli->args[0]      ? cli->args[0]
					       : engine_series(options->engine);
	bool configured = !options->recipe.complete;
	if (configured && !session_load_config(session, error))
		return NULL;
	const Summary *summary =
		(configured ? choose_configured : choose_from_flags)(cli, options, name, error);
	if (!summary)
		return NULL;
	Subject *subject = runner_prepare(runner, summary,
					  configured ? config_threshold(session->config, summary)
						     : summary->threshold,
					  error);
	return subject && name && config_report(session->config, name)
		       ? suite_find(runner, subject, name)
		       : subject;
}

static bool parse_rules(const Options *options, HuntRequest *request, GError **error)
{
	int strategy = options->strategy ? text_index(strategy_names, options->strategy)
					 : STRATEGY_ADAPTIVE;
	if (strategy < 0)
		return error_fail(error, ERROR_INPUT,
				  "'%s' is no strategy; write adaptive or classic",
				  options->strategy);
	request->rules = (HuntRules){ .first_parent = options->first_parent,
				      .strategy = strategy,
				      .thorough = options->thorough };
	return confidence_parse(options->confidence, &request->rules.confidence, error) &&
	       (!options->budget || budget_parse(options->budget, &request->budget, error));
}

static bool resolve_ends(Cli *cli, const Options *options, HuntRequest *request, GError **error)
{
	const Move *move = options->regression ? &options->regression->move : NULL;
	const char *good = move ? move_after(move) : options->good;
	request->bad = cli_resolve(cli, move ? move_until(move) : options->bad, error);
	request->good = request->bad && good ? cli_resolve(cli, good, error) : NULL;
	if (request->bad && !move)
		cli_pin_option(cli, "--bad", request->bad);
	if (request->good && !move)
		cli_pin_option(cli, "--good", request->good);
	return request->bad && (!good || request->good);
}

static bool hunt(Cli *cli, const Options *options, GError **error)
{
	g_autoptr(Runner) runner = runner_new(&cli->session);
	g_autofree char *command = recipe_flags_describe(&options->recipe, cli->session.repo);
	HuntRequest request = { .command = command };
	runner->jobs = options->jobs;
	if (!parse_rules(options, &request, error) || !resolve_ends(cli, options, &request, error))
		return false;
	request.subject = prepare(cli, runner, options, error);
	if (!request.subject)
		return false;
	if (options->regression)
		request.rules.automatic = hunting_is_for_limit(&options->regression->move);
	if (options->regression &&
	    options->regression->move.series.platform != request.subject->series.platform)
		session_say(&cli->session, SAY_NOTICE,
			    "%s is of %s; what is found here is recorded for %s, as a regression "
			    "of its own",
			    options->regression->id, options->regression->move.series.platform,
			    request.subject->series.platform);
	if (options->detach)
		return cli_queue(cli, PRIORITY_HUNT, error);
	if (!cli_begin_job(cli, error))
		return false;
	g_autoptr(GArray) campaign = campaign_around(runner, &request, error);
	g_autoptr(cJSON) hunts = cJSON_CreateArray();
	if (!campaign || !present_campaign(cli, runner, campaign, hunts, error))
		return false;
	const cJSON *each;
	cli->status = EXIT_NEGATIVE;
	cJSON_ArrayForEach (each, hunts)
		if (cJSON_GetArraySize(json_get(each, "culprits")))
			cli->status = EXIT_DONE;
	if (!cli->json)
		return true;
	cJSON *first = cJSON_DetachItemFromArray(hunts, 0);
	json_put(first, "group", g_steal_pointer(&hunts));
	out_json(&cli->out, first);
	return true;
}

bool cmd_bisect(Cli *cli, GError **error)
{
	g_auto(Options) options = { 0 };
	recipe_flags_init(&options.recipe);
	const GOptionEntry entries[] = {
		OPTION_STRING("engine", 0, &options.engine, "NAME", "hunt the Elo of this engine"),
		OPTION_STRING("good", 0, &options.good, "REV",
			      "where it was better (default: step back to find out)"),
		OPTION_STRING("bad", 0, &options.bad, "REV", "where it is worse (default HEAD)"),
		OPTION_FLAG("first-parent", 0, &options.first_parent,
			    "blame merges, not the commits that they bring"),
		OPTION_STRING("strategy", 0, &options.strategy, "NAME",
			      "adaptive (default) or classic"),
		OPTION_STRING("confidence", 0, &options.confidence, "LEVEL",
			      "how sure to be under noise (default 97%)"),
		OPTION_STRING("budget", 0, &options.budget, "AMOUNT",
			      "stop after this: 30min, 200runs or 5000games"),
		OPTION_FLAG("thorough", 0, &options.thorough,
			    "look on for further culprits; if exact, in every commit"),
		OPTION_DETACH(&options.detach),
		OPTION_JOBS(&options.jobs),
		{ 0 },
	};
	if (!cli_parse(cli,
		       &(Syntax){ entries, recipe_flags_options(&options.recipe), &options.recipe,
				  0, 1 },
		       error))
		return false;
	if (cli->args[0] && options.engine)
		return error_fail(error, ERROR_INPUT, "--engine names the series; leave out '%s'",
				  cli->args[0]);
	return (!cli->args[0] || !ledger_is_id(cli->args[0]) ||
		find_regression(cli, &options, error)) &&
	       hunt(cli, &options, error);
}

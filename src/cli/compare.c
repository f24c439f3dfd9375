#include "cli/cli.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "cli/contest_flags.h"
#include "cli/flags.h"
#include "cli/present.h"
#include "cli/present_contest.h"
#include "git/snapshot.h"
#include "jobs/comparing.h"

/* The error rates of an SPRT, as engine testers know them. */
#define USUAL_RISK 0.05

typedef struct {
	char *confidence, *budget, *engine, *jobs;
	char **series;
	gboolean uncommitted;
	RecipeFlags recipe;
	ContestFlags contest;
} Options;

static void options_release(Options *options)
{
	g_free(options->confidence);
	g_free(options->budget);
	g_free(options->engine);
	g_free(options->jobs);
	contest_flags_release(&options->contest);
	g_strfreev(options->series);
	recipe_flags_release(&options->recipe);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_release)

static GPtrArray *prepare(Cli *cli, Runner *runner, const Options *options, GError **error)
{
	Session *session = &cli->session;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	if (options->engine)
		g_strv_builder_add(builder, engine_series(options->engine));
	if (options->series)
		g_strv_builder_addv(builder, (const char **)options->series);
	g_auto(GStrv) chosen = g_strv_builder_end(builder);
	const char *const *names = (const char *const *)chosen;
	session->config = options->recipe.complete
				  ? recipe_flags_config(&options->recipe, names[0], error)
				  : config_load(session->repo, error);
	g_autoptr(GPtrArray) summaries =
		session->config ? config_select(session->config, names, error) : NULL;
	if (!summaries)
		return NULL;
	bool engines = false;
	ptr_array_each (Summary, summary, summaries) {
		if (!recipe_flags_apply(&options->recipe, summary, error))
			return NULL;
		engines |= summary->executor == EXECUTOR_UCI;
	}
	if (!engines && contest_flags_any(&options->contest)) {
		error_set(
			error, ERROR_INPUT,
			"those options are for engines; name one with --engine NAME or --uci FILE");
		return NULL;
	}
	runner->jobs = options->jobs;
	return runner_prepare_all(runner, summaries, error);
}

/* Without a second commit it is the work tree, as with `git diff`, unless HEAD will do. */
static bool resolve_sides(Cli *cli, Runner *runner, const Options *options,
			  ComparingRequest *request, GError **error)
{
	const Repo *repo = cli->session.repo;
	if (options->uncommitted && cli->args[1])
		return error_fail(error, ERROR_INPUT,
				  "--uncommitted is the second side; leave out '%s'", cli->args[1]);
	request->base = cli_resolve(cli, cli->args[0], error);
	request->head = request->base ? cli_resolve(cli, cli->args[1], error) : NULL;
	if (!request->head || cli->args[1] ||
	    !(options->uncommitted || (request->base == request->head && repo->work_tree) ||
	      repo_is_dirty(repo)))
		return request->head != NULL;
	g_autofree char *snapshot = snapshot_work_tree(repo, request->head, error);
	request->head = runner->unrecorded = text_intern_string(snapshot);
	return snapshot != NULL;
}

static const char *interval(Output *out, const Comparison *result, const char *unit)
{
	if (!(result->high > result->low) || !isfinite(result->high - result->low))
		return "";
	bool relative = result->high - result->low < fabs(result->base);
	g_autofree char *low = relative ? unit_format_percent(result->low / fabs(result->base))
					: unit_format_signed(result->low, unit);
	g_autofree char *high = relative ? unit_format_percent(result->high / fabs(result->base))
					 : unit_format_signed(result->high, unit);
	return out_keep(out, g_strdup_printf("[%s, %s]", low, high));
}

static void print_numbers(Output *out, const ComparingRequest *request, bool uncommitted,
			  const GArray *contrasts)
{
	Table table = table_new("lrrlll");
	table_cell(&table, STYLE_DIM, "series");
	table_cell(&table, STYLE_DIM, SHORT_ID, request->base);
	table_cell(&table, STYLE_DIM, SHORT_ID, uncommitted ? "work tree" : request->head);
	table_cell(&table, STYLE_DIM, "change");
	table_cell(&table, STYLE_DIM, "%g%% interval", 100 * request->confidence);
	table_cell(&table, STYLE_DIM, "verdict");
	bool unsure = false;
	array_each (Contrast, contrast, contrasts) {
		const Comparison *result = &contrast->result;
		const char *unit = contrast->subject->series.unit;
		Style style = verdict_style(result->verdict);
		if (contrast->contest.matches)
			continue;
		table_cell(&table, STYLE_BOLD, "%s", contrast->subject->series.name);
		table_cell(&table, STYLE_PLAIN, "%s", present_value(out, result->base, unit));
		table_cell(&table, STYLE_PLAIN, "%s", present_value(out, result->head, unit));
		table_cell(&table, style, "%s",
			   present_change(out, result->base, result->head, unit));
		table_cell(&table, STYLE_DIM, "%s",
			   result->low == result->high ? "exact" : interval(out, result, unit));
		table_cell(&table, style, "%s", contrast_verdict(contrast));
		unsure |= !contrast->failure && result->verdict == CHANGE_UNSURE;
	}
	out_table(out, "", &table);
	if (unsure)
		out_line(out, "unsure: the runs were too few for this noise; a larger --budget "
			      "allows more, and a larger --threshold needs fewer");
}

static void print_text(Output *out, const ComparingRequest *request, bool uncommitted,
		       const GArray *contrasts)
{
	bool numbers = false;
	array_each (Contrast, contrast, contrasts)
		numbers |= !contrast->contest.matches;
	if (numbers)
		print_numbers(out, request, uncommitted, contrasts);
	array_each (Contrast, contrast, contrasts)
		if (contrast->contest.matches)
			present_contest(out, contrast);
}

static cJSON *document(const ComparingRequest *request, const Runner *runner, Cost start,
		       const GArray *contrasts)
{
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "base", request->base);
	json_put_string(object, "head", runner->unrecorded ? NULL : request->head);
	json_put_number(object, "confidence", request->confidence);
	cJSON *list = json_put(object, "series", cJSON_CreateArray());
	array_each (Contrast, contrast, contrasts) {
		const Comparison *result = &contrast->result;
		cJSON *entry = json_append_object(list);
		series_put(entry, &contrast->subject->series);
		json_put_string(entry, "verdict", contrast_verdict(contrast));
		json_put_number(entry, "base", result->base);
		json_put_number(entry, "head", result->head);
		json_put_number(entry, "change", result->head - result->base);
		json_put_number(entry, "relative",
				unit_relative_change(result->base, result->head,
						     contrast->subject->series.unit));
		json_put_number(entry, "low", result->low);
		json_put_number(entry, "high", result->high);
		json_put_number(entry, "rounds", contrast->rounds);
		if (contrast->contest.matches)
			contest_put(entry, contrast);
	}
	Cost cost = runner_cost(runner, start);
	cost_put(object, &cost);
	return object;
}

static bool compare(Cli *cli, Runner *runner, const ComparingRequest *request,
		    const GPtrArray *subjects, GError **error)
{
	g_autoptr(GArray) contrasts = contrasts_new();
	Cost start = runner_cost(runner, (Cost){ 0 });
	bool compared = cli_begin_job(cli, error);
	ptr_array_each (Subject, subject, subjects)
		compared = compared && contrasts_add(contrasts, runner, subject, request, error);
	compared = compared && comparing_run(runner, request, array_data(Contrast, contrasts),
					     (int)contrasts->len, error);
	if (compared && cli->json)
		out_json(&cli->out, document(request, runner, start, contrasts));
	else if (compared)
		print_text(&cli->out, request, runner->unrecorded, contrasts);
	int worse = 0;
	array_each (Contrast, contrast, contrasts) {
		worse += contrast->result.verdict == CHANGE_WORSE;
		if (contrast->failure)
			progress_error(cli->trouble =
					       text_intern_string(contrast->failure->message));
		bool negative =
			contrast->result.verdict == CHANGE_WORSE ||
			(contrast->contest.sequential && contrast->contest.accepted == SPRT_H0);
		cli->status = MAX(cli->status, contrast->failure ? EXIT_BROKEN
					       : negative        ? EXIT_NEGATIVE
								 : EXIT_DONE);
	}
	cli->outcome =
		compared ? text_intern("%d of %u series worse", worse, contrasts->len) : NULL;
	return runner_record(runner, "Record measurements", compared ? error : NULL) && compared;
}

bool cmd_compare(Cli *cli, GError **error)
{
	g_auto(Options) options = { 0 };
	recipe_flags_init(&options.recipe);
	const GOptionEntry entries[] = {
		{ "series", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.series,
		  "only this series or experiment; repeatable", "NAME" },
		OPTION_FLAG("uncommitted", 0, &options.uncommitted,
			    "the work tree is the second side, even if only new files differ"),
		OPTION_STRING("confidence", 0, &options.confidence, "LEVEL",
			      "how sure to be of all verdicts (default 97%)"),
		OPTION_STRING("budget", 0, &options.budget, "AMOUNT",
			      "stop after this: 30min, 200runs or 5000games"),
		OPTION_STRING("engine", 0, &options.engine, "NAME",
			      "play a match with this engine"),
		OPTION_STRING("elo0", 0, &options.contest.elo0, "ELO",
			      "the SPRT's lower hypothesis (default -10)"),
		OPTION_STRING("elo1", 0, &options.contest.elo1, "ELO",
			      "its upper hypothesis (default 0)"),
		OPTION_STRING("alpha", 0, &options.contest.alpha, "RATE",
			      "its chance of a false pass (default 0.05)"),
		OPTION_STRING("beta", 0, &options.contest.beta, "RATE",
			      "its chance of a false failure (default 0.05)"),
		OPTION_FLAG("normalized", 0, &options.contest.normalized,
			    "its hypotheses are in normalized Elo"),
		OPTION_STRING("games", 0, &options.contest.games, "N",
			      "play this many games in all, with no SPRT"),
		{ "against", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.contest.against,
		  "both play this outside engine instead; repeatable", "BINARY" },
		OPTION_JOBS(&options.jobs),
		{ 0 },
	};
	ContestRules rules;
	ComparingRequest request = { .games = &rules };
	if (!cli_parse(cli,
		       &(Syntax){ entries, recipe_flags_options(&options.recipe), &options.recipe,
				  1, 2 },
		       error) ||
	    !confidence_parse(options.confidence, &request.confidence, error) ||
	    !contest_flags_parse(&options.contest,
				 options.confidence ? 1 - request.confidence : USUAL_RISK, &rules,
				 error) ||
	    (options.budget && !budget_parse(options.budget, &request.budget, error)))
		return false;
	g_autoptr(Runner) runner = runner_new(&cli->session);
	g_autoptr(GPtrArray) subjects = resolve_sides(cli, runner, &options, &request, error)
						? prepare(cli, runner, &options, error)
						: NULL;
	if (subjects)
		cli_pin_argument(cli, 0, request.base);
	if (subjects && !runner->unrecorded)
		cli_pin_argument(cli, 1, request.head);
	return subjects && compare(cli, runner, &request, subjects, error);
}

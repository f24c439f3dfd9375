#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/flags.h"
#include "jobs/reviewing.h"
#include "publish/escape.h"
#include "publish/forge.h"
#include "publish/markdown.h"
#include "publish/marks.h"
#include "publish/prose.h"

typedef enum { AS_TEXT, AS_MARKDOWN, AS_GITHUB, AS_GITLAB, AS_SARIF, AS_RDJSONL, AS_GERRIT } Form;

static const char *const form_names[] = { "text",  "markdown", "github", "gitlab",
					  "sarif", "rdjsonl",  "gerrit", NULL };

typedef struct {
	char *format, *label, *jobs;
	gboolean run, sync, post, check, strict;
	Form form;
	Ci ci;
} Wish;

static void wish_release(Wish *wish)
{
	g_free(wish->format);
	g_free(wish->label);
	g_free(wish->jobs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wish, wish_release)

/* What builds print, and the names of series, end up in a log that the runner obeys. */
static void say_inertly(void *data, Say kind, const char *text)
{
	g_autofree char *inert = escape_log(text);
	progress_say(data, kind, inert);
}

static char *quote_for_log(const char *text)
{
	g_autofree char *line = escape_line(text, LIMIT_NAME_BYTES);
	return escape_log(line);
}

static void print_culprits(Output *out, const Effect *effect)
{
	array_each (Blamed, culprit, effect->culprits) {
		g_autofree char *name = quote_for_log(effect->move.series.name);
		g_autofree char *line = prose_culprit(effect, culprit, true, quote_for_log);
		out_line(out, "  culprit of %s: %s", name, line);
	}
}

static void print_section(Output *out, const Review *review, Outcome outcome)
{
	Style style = outcome == OUTCOME_REGRESSED  ? STYLE_BAD
		      : outcome == OUTCOME_IMPROVED ? STYLE_GOOD
						    : STYLE_PLAIN;
	Table table = table_new("lrrrrl");
	out_blank(out);
	out_text(out, STYLE_BOLD, "%s", prose_heading(outcome));
	out_blank(out);
	ptr_array_each (const Effect, effect, review->effects) {
		g_auto(GStrv) cells = effect->outcome == outcome
					      ? prose_cells(review, effect, quote_for_log)
					      : NULL;
		for (int cell = 0; cells && cell < CELLS; cell++)
			table_cell(&table, cell == CELL_CHANGE ? style : STYLE_PLAIN, "%s%s",
				   cell == CELL_HEAD ? "-> " : "", cells[cell]);
	}
	out_table(out, "  ", &table);
	ptr_array_each (const Effect, effect, review->effects)
		if (effect->outcome == outcome)
			print_culprits(out, effect);
}

static void print_text(Output *out, const Review *review)
{
	out_line(out, "%s: %s", out_keep(out, prose_range(review)),
		 out_keep(out, prose_headline(review)));
	for (int outcome = 0; outcome < OUTCOME_KINDS; outcome++)
		if (review->counts[outcome])
			print_section(out, review, outcome);
	bool blamed = false;
	ptr_array_each (const Effect, effect, review->effects)
		blamed |= effect->culprits->len > 0;
	if (blamed) {
		out_blank(out);
		out_line(out, PROSE_PIN_CAVEAT);
	}
}

/* Takes the text. */
static void print_lines(Output *out, char *text)
{
	out_block(out, "", g_strchomp(text));
	g_free(text);
}

static void print_review(Cli *cli, const Wish *wish, const Review *review)
{
	static char *(*const renderers[])(const Review *, const char *) = {
		[AS_GITHUB] = marks_github,   [AS_GITLAB] = marks_gitlab, [AS_SARIF] = marks_sarif,
		[AS_RDJSONL] = marks_rdjsonl, [AS_GERRIT] = marks_gerrit,
	};
	Output *out = &cli->out;
	g_autoptr(GError) failure = NULL;
	if (cli->json) {
		g_autoptr(cJSON) document = review_document(review);
		print_lines(out, escape_log_json(out_keep(out, json_print(document))));
	} else if (wish->form == AS_TEXT) {
		print_text(out, review);
	} else if (wish->form == AS_MARKDOWN) {
		char *text = markdown_render(review, wish->label, LIMIT_COMMENT_BYTES);
		print_lines(out, escape_log(out_keep(out, text)));
	} else {
		print_lines(out, renderers[wish->form](review, wish->label));
	}
	output_flush(out);
	if (wish->form == AS_GITHUB && !forge_summary(review, wish->label, &failure))
		session_say(&cli->session, SAY_WARNING, "%s", failure->message);
}

/* A lack of permission is the lot of every fork, and no failure. */
static void report_posting(Cli *cli, const char *what, const GError *failure)
{
	if (!failure)
		return;
	session_say(&cli->session, SAY_WARNING, "cannot post the %s: %s", what, failure->message);
	if (!error_is(failure, ERROR_INPUT))
		cli->status = EXIT_BROKEN;
}

static void post(Cli *cli, Forge *forge, const Review *review)
{
	if (!forge->http.authorities)
		forge->http.authorities = forge->ci->authorities;
	g_autoptr(GError) of_comment = NULL;
	g_autoptr(GError) of_status = NULL;
	forge_comment(forge, review, &of_comment);
	report_posting(cli, "comment", of_comment);
	if (forge->ci->token)
		forge_status(forge, review, &of_status);
	report_posting(cli, "commit status", of_status);
}

/* The notes hold no failures, so these may have failed as well as been removed. */
static void warn_of_dropped(const Cli *cli, const Review *review)
{
	const char *first = NULL;
	guint count = 0;
	ptr_array_each (const Effect, effect, review->effects)
		if (!isnan(effect->move.baseline.value) && isnan(effect->move.detected.value) &&
		    !count++)
			first = effect->move.series.name;
	g_autofree char *others = g_strdup_printf(", as have %u more series", count - 1);
	if (first)
		session_say(&cli->session, SAY_WARNING,
			    "'%s' has a value at the base and none at the head%s; --strict fails "
			    "on that",
			    first, count > 1 ? others : "");
}

static bool conclude(Cli *cli, const Wish *wish, const Review *review, GError **failure,
		     GError **error)
{
	bool gated = wish->check || wish->strict;
	if (review->cut)
		session_say(&cli->session, SAY_WARNING, SHALLOW_WARNING);
	if (gated && review->gate == GATE_PASSED)
		warn_of_dropped(cli, review);
	if (review->counts[OUTCOME_UNMEASURED] || !review->effects->len)
		session_say(&cli->session, SAY_NOTICE, "%s",
			    wish->run
				    ? "some series are still not measured"
				    : "'git crucible fetch' brings what others have measured, and "
				      "'annotate --run' measures the rest");
	if (*failure && !(gated && review->gate == GATE_FAILED)) {
		g_propagate_error(error, g_steal_pointer(failure));
		return false;
	}
	if (*failure)
		session_say(&cli->session, SAY_WARNING, "%s", (*failure)->message);
	if (gated && review->gate == GATE_FAILED)
		cli->status = EXIT_NEGATIVE;
	return !gated || review->gate != GATE_UNKNOWN ||
	       error_fail(error, ERROR_INPUT, "the range cannot be checked: %s",
			  review->cut ? "its history is cut"
				      : "no series is measured at both ends");
}

static bool check_wish(const Cli *cli, Wish *wish, GError **error)
{
	const char *label = wish->label;
	int form = text_index(form_names, wish->format ? wish->format : "text");
	if (form < 0)
		return error_fail(error, ERROR_INPUT, "unknown format '%s'; did you mean '%s'?",
				  wish->format, text_nearest(form_names, wish->format));
	wish->form = form;
	if (cli->json && wish->format)
		return error_fail(error, ERROR_INPUT,
				  "--json is a format too; give one of the two");
	if (label && (!*label || strlen(label) > LABEL_BYTES || strstr(label, "--") ||
		      label[strspn(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")]))
		return error_fail(error, ERROR_INPUT,
				  "'%.80s' cannot be a label; use up to %d letters, digits, dots "
				  "and single dashes",
				  label, LABEL_BYTES);
	/* With a range and nothing to post, the job's own request does not matter. */
	bool matters = !cli->args[0] || wish->post;
	if (!ci_detect(&wish->ci, matters ? error : NULL) && matters)
		return false;
	return !wish->run || !wish->ci.privileged ||
	       error_fail(error, ERROR_INPUT,
			  "--run would build a fork's code with this repository's secrets at hand; "
			  "run the job on 'pull_request', not 'pull_request_target'");
}

static bool run_missing(Cli *cli, const Wish *wish, Reviewing *reviewing, GError **error)
{
	g_autoptr(Runner) runner = runner_new(&cli->session);
	runner->jobs = wish->jobs;
	return cli_begin_job(cli, error) && reviewing_run(reviewing, runner, error);
}

static bool gather(Cli *cli, const Wish *wish, Reviewing *reviewing, GError **error)
{
	bool deepen = wish->run || wish->sync || wish->ci.service;
	if (!reviewing_begin(reviewing, &cli->session, cli->args[0], &wish->ci, deepen, error))
		return false;
	if (wish->sync)
		reviewing_share(&cli->session, false);
	bool complete = !wish->run || run_missing(cli, wish, reviewing, error);
	if (wish->sync && interrupt_check(NULL))
		reviewing_share(&cli->session, true);
	return complete;
}

static bool annotate(Cli *cli, const Wish *wish, GError **error)
{
	Session *session = &cli->session;
	Forge forge = { &wish->ci, .label = wish->label };
	g_auto(Reviewing) reviewing = { .query.strict = wish->strict };
	if ((wish->post && !http_settings(session->repo, &forge.http, error)) ||
	    !gather(cli, wish, &reviewing, error))
		return false;
	g_autoptr(Review) review =
		review_load(session->repo, session->store, &reviewing.query, error);
	if (!review)
		return false;
	print_review(cli, wish, review);
	if (wish->post)
		post(cli, &forge, review);
	return conclude(cli, wish, review, &reviewing.failure, error);
}

bool cmd_annotate(Cli *cli, GError **error)
{
	g_auto(Wish) wish = { 0 };
	const GOptionEntry options[] = {
		OPTION_STRING("format", 0, &wish.format, "FORMAT",
			      "text, markdown, github, gitlab, sarif, rdjsonl or gerrit"),
		OPTION_FLAG("run", 0, &wish.run, "first measure and hunt what is missing"),
		OPTION_FLAG("sync", 0, &wish.sync, "fetch the notes first, and push them after"),
		OPTION_FLAG("post", 0, &wish.post, "keep a comment on the pull or merge request"),
		OPTION_STRING("label", 0, &wish.label, "NAME",
			      "tell this job's review from others'"),
		OPTION_FLAG("check", 0, &wish.check, "exit with 1 on an open regression"),
		OPTION_FLAG("strict", 0, &wish.strict,
			    "the same, and on a series that is suspected or not measured"),
		OPTION_JOBS(&wish.jobs),
		{ 0 },
	};
	cli->session.say = say_inertly;
	if (cli_parse(cli, &(Syntax){ options, .most = 1, .needs_config = true }, error) &&
	    check_wish(cli, &wish, error) && annotate(cli, &wish, error))
		return true;
	if (*error) {
		g_autofree char *raw = (*error)->message;
		(*error)->message = escape_log(raw);
	}
	return false;
}

#include "cli/cli.h"

#include <errno.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/words.h"
#include "git/shallow.h"
#include "jobs/bulletin.h"
#include "jobs/sharing.h"
#include "measure/site.h"

#define HELP_COLUMN 26

static void print_help(Cli *cli, const GOptionEntry *options)
{
	out_line(&cli->out, "usage: git crucible %s %s", cli->command->name,
		 cli->command->synopsis);
	out_blank(&cli->out);
	out_line(&cli->out, "%c%s.", g_ascii_toupper(*cli->command->purpose),
		 cli->command->purpose + 1);
	out_blank(&cli->out);
	for (const GOptionEntry *option = options; option->long_name; option++) {
		char letter[] = { '-', option->short_name, ',', ' ', '\0' };
		g_autofree char *form = g_strdup_printf(
			"%s--%s %s", option->short_name ? letter : "", option->long_name,
			option->arg_description ? option->arg_description : "");
		out_line(&cli->out, "    %-*s%s", HELP_COLUMN, form, option->description);
	}
}

static bool refuse_option(const char *arg, const GOptionEntry *options, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (; options->long_name; options++)
		g_ptr_array_add(names, (char *)options->long_name);
	g_ptr_array_add(names, NULL);
	g_autofree char *name =
		g_strndup(arg + strspn(arg, "-"), strcspn(arg + strspn(arg, "-"), "="));
	return error_fail(error, ERROR_INPUT, "unknown option '%s'; did you mean '--%s'?", arg,
			  text_nearest((const char *const *)names->pdata, name));
}

/* GLib has left unknown options among the arguments, so that negative numbers get through. */
static bool keep_arguments(Cli *cli, char **parsed, const GOptionEntry *options, GError **error)
{
	g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
	bool literal = false;
	for (char **arg = parsed + 1; *arg; arg++) {
		if (!literal && !strcmp(*arg, "--"))
			literal = true;
		else if (literal || word_is_argument(*arg))
			g_strv_builder_add(kept, *arg);
		else
			return refuse_option(*arg, options, error);
	}
	g_strfreev(cli->args);
	cli->args = g_strv_builder_end(kept);
	return true;
}

static bool parse_options(Cli *cli, const GOptionEntry *options, void *data, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	GOptionGroup *group = g_option_group_new(cli->command->name, "", "", data, NULL);
	g_option_group_add_entries(group, options);
	g_option_context_set_main_group(context, group);
	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_set_ignore_unknown_options(context, TRUE);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, cli->command->name);
	words_add_parted(builder, cli->args, options);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_autoptr(GError) failure = NULL;
	if (!g_option_context_parse_strv(context, &args, &failure))
		return error_fail(error, ERROR_INPUT, "%c%s; see 'git crucible %s -h'",
				  g_ascii_tolower(*failure->message), failure->message + 1,
				  cli->command->name);
	return keep_arguments(cli, args, options, error);
}

/* Takes in what has happened behind the user's back since the last command, and says so. */
static void catch_up(Session *session)
{
	/* Inside a job of ours, nobody would read it. */
	if (g_getenv(COMMIT_VARIABLE))
		return;
	bulletin_tell(session);
	g_auto(Sharing) sharing = sharing_begin(session);
	sharing_absorb(&sharing);
	g_autofree char *gain = sharing_describe_gain(&sharing);
	if (*gain)
		session_say(session, SAY_NOTICE, "crucible: 'git fetch' has brought %s", gain);
}

bool cli_parse(Cli *cli, const Syntax *syntax, GError **error)
{
	gboolean json = FALSE, help = FALSE;
	const GOptionEntry common[] = { OPTION_FLAG("json", 0, &json, "print one JSON document"),
					OPTION_FLAG("help", 'h', &help, "print this help"),
					{ 0 } };
	const GOptionEntry *tables[] = { syntax->options, syntax->more, common };
	GArray *all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		for (const GOptionEntry *option = tables[i]; option && option->long_name; option++)
			g_array_append_val(all, *option);
	const GOptionEntry *options = cli->options = (void *)g_array_free(all, FALSE);
	if (!parse_options(cli, options, syntax->data, error))
		return false;
	if (help) {
		print_help(cli, options);
		return false;
	}
	cli->json = json;
	int count = (int)g_strv_length(cli->args);
	if (count < syntax->fewest || (syntax->most >= 0 && count > syntax->most))
		return error_fail(error, ERROR_INPUT, "too %s arguments\nusage: git crucible %s %s",
				  count < syntax->fewest ? "few" : "many", cli->command->name,
				  cli->command->synopsis);
	if (!session_open(&cli->session, error))
		return false;
	output_configure(&cli->out, cli->session.repo);
	if (!cli->queued_as)
		catch_up(&cli->session);
	return !syntax->needs_config || session_load_config(&cli->session, error);
}

const char *cli_resolve(const Cli *cli, const char *revision, GError **error)
{
	if (!revision && cli->session.repo->head)
		return text_intern_string(cli->session.repo->head);
	/* These compare commits, which is no use without fetching them. */
	bool deepens = cli->command->run == cmd_bisect || cli->command->run == cmd_compare;
	if (deepens && revision && !shallow_reach(cli->session.repo, revision, error))
		return NULL;
	g_autofree char *commit =
		repo_resolve(cli->session.repo, revision ? revision : "HEAD", error);
	return text_intern_string(commit);
}

bool cli_check_reason(const char *reason, GError **error)
{
	return !reason ||
	       (strlen(reason) <= LIMIT_REASON_BYTES && g_utf8_validate(reason, -1, NULL)) ||
	       error_fail(error, ERROR_INPUT,
			  "the reason cannot be stored; give at most %d bytes of UTF-8",
			  LIMIT_REASON_BYTES);
}

static void warn_unreadable(Cli *cli)
{
	size_t count = cli->session.store ? store_unreadable(cli->session.store) : 0;
	if (count)
		session_say(&cli->session, SAY_WARNING,
			    "passed over %zu line%s in the notes: damaged, from a newer git "
			    "crucible, or copied from another commit",
			    count, text_plural(count));
}

int cli_run(const Subcommand *command, char **args)
{
	g_autoptr(GStrvBuilder) given = g_strv_builder_new();
	g_strv_builder_add(given, command->name);
	g_strv_builder_addv(given, (const char **)args);
	Cli cli = { .command = command,
		    .given = g_strv_builder_end(given),
		    .queued_as = g_strdup(g_getenv(JOB_VARIABLE)),
		    .args = g_strdupv(args),
		    .session = { .say = progress_say, .say_data = &cli.progress } };
	g_unsetenv(JOB_VARIABLE);
	output_init(&cli.out);
	progress_init(&cli.progress);
	g_autoptr(GError) error = NULL;
	command->run(&cli, &error);
	progress_release(&cli.progress);
	if (!output_finish(&cli.out, cli.session.repo) && !error)
		(void)error_fail_errno(&error, "write to", "standard output");
	warn_unreadable(&cli);
	if (error)
		progress_error(error->message);
	cli_end_job(&cli, error);
	session_close(&cli.session);
	g_strfreev(cli.given);
	g_free(cli.options);
	g_free(cli.queued_as);
	g_strfreev(cli.args);
	interrupt_deliver();
	return (int)(!error ? cli.status : error_is(error, ERROR_INPUT) ? EXIT_USAGE : EXIT_BROKEN);
}

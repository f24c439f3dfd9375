#include "cli/cli.h"

#include <string.h>

#include "base/text.h"
#include "jobs/exporting.h"
#include "jobs/games.h"

static void print_lines(void *data, const char *lines)
{
	Output *out = data;
	g_string_append_len(out->text, lines, (gssize)strlen(lines) - 1);
	out_blank(out);
}

static void print_element(void *out, const char *line)
{
	g_autofree char *json = g_strchomp(g_strdup(line));
	out_json_element(out, cJSON_CreateRaw(json));
}

static bool export_csv(Cli *cli, const char *const *names, size_t *count, GError **error)
{
	return exporting_csv(cli->session.store, names, print_lines, &cli->out, count, error);
}

static bool export_jsonl(Cli *cli, const char *const *names, size_t *count, GError **error)
{
	return exporting_records(cli->session.store, names, print_lines, &cli->out, count, error);
}

static bool export_json(Cli *cli, const char *const *names, size_t *count, GError **error)
{
	out_json_begin_array(&cli->out);
	bool done = exporting_records(cli->session.store, names, print_element, &cli->out, count,
				      error);
	if (done)
		out_json_end_array(&cli->out);
	else
		g_string_truncate(cli->out.text, 0);
	return done;
}

static bool export_pgn(Cli *cli, const char *const *names, size_t *count, GError **error)
{
	return games_export(cli->session.repo, names, print_lines, &cli->out, count, error);
}

/* `names` is NULL for everything. Adds the number of things written to `*count`. */
typedef bool (*Exporter)(Cli *cli, const char *const *names, size_t *count, GError **error);

/* The first is the default. */
static const struct {
	const char *name;
	Exporter export;
} formats[] = { { "csv", export_csv }, { "jsonl", export_jsonl }, { "pgn", export_pgn } };

static Exporter find_exporter(const char *name, GError **error)
{
	g_autoptr(GString) list = g_string_new("");
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		if (!name || !g_ascii_strcasecmp(name, formats[i].name))
			return formats[i].export;
		g_string_append_printf(list, "%s%s", i ? ", " : "", formats[i].name);
	}
	error_set(error, ERROR_INPUT, "cannot export as '%s'; the formats are %s", name, list->str);
	return NULL;
}

bool cmd_export(Cli *cli, GError **error)
{
	g_autofree char *format = NULL;
	const GOptionEntry options[] = {
		OPTION_STRING("format", 0, &format, "FORMAT",
			      "csv (default), jsonl for every record, or pgn for games"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .most = -1 }, error))
		return false;
	if (cli->json && format)
		return error_fail(
			error, ERROR_INPUT,
			"--json prints the records as one array; leave out --format, or --json");
	Exporter export = cli->json ? export_json : find_exporter(format, error);
	const char *const *names = cli->args[0] ? (const char *const *)cli->args : NULL;
	size_t count = 0;
	if (!export || !export(cli, names, &count, error))
		return false;
	if (!count && export == export_pgn)
		session_say(&cli->session, SAY_NOTICE,
			    "no such games have been played in this clone; the notes keep only "
			    "their results");
	else if (!count)
		session_say(&cli->session, SAY_NOTICE, "%s",
			    names ? "no such series is recorded; 'git crucible log --all' shows "
				    "those that are"
				  : EMPTY_NOTICE);
	return true;
}

#include "cli/cli.h"

#include "base/containers.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/present.h"
#include "jobs/importing.h"
#include "jobs/scanning.h"

static cJSON *imported_document(const Imported *imported)
{
	cJSON *document = cJSON_CreateObject();
	json_put_number(document, "added", (double)imported->tally.added);
	json_put_number(document, "known", (double)imported->tally.known);
	json_put_number(document, "commits", (double)imported->tally.commits);
	cJSON *list = json_put(document, "series", cJSON_CreateArray());
	ptr_array_each (const ImportedSeries, series, imported->series) {
		cJSON *object = json_append_object(list);
		series_put(object, &series->series);
		json_put_number(object, "measurements", (double)series->measurements);
		json_put_number(object, "value", series->value);
	}
	list = json_put(document, "left_out", cJSON_CreateArray());
	array_each (Omission, omission, imported->omissions) {
		cJSON *object = json_append_object(list);
		json_put_string(object, "name", omission->name);
		json_put_string(object, "reason", omission->reason);
	}
	return document;
}

static void print_series(Output *out, const Imported *imported)
{
	Table table = table_new("lrl");
	ptr_array_each (const ImportedSeries, series, imported->series) {
		table_cell(&table, STYLE_BOLD, "%s", series->series.name);
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_value(out, series->value, series->series.unit));
		table_cell(&table, STYLE_DIM, "%s is better",
			   direction_names[series->series.better]);
	}
	out_table(out, "", &table);
}

static void print_summary(Output *out, const Imported *imported, const ImportRequest *request)
{
	const char *noun = request->format == FORMAT_JSONL ? "record" : "measurement";
	out_text(out, STYLE_PLAIN, "%s %zu %s%s", request->dry_run ? "would import" : "imported",
		 imported->tally.added, noun, text_plural(imported->tally.added));
	if (imported->series->len)
		out_text(out, STYLE_PLAIN, " of %u series", imported->series->len);
	out_text(out, STYLE_PLAIN, " on %zu commit%s", imported->tally.commits,
		 text_plural(imported->tally.commits));
	if (imported->tally.known)
		out_text(out, STYLE_PLAIN, "; %zu already there", imported->tally.known);
	out_blank(out);
}

static bool run_import(Cli *cli, const ImportRequest *request, GError **error)
{
	g_autoptr(Imported) imported = importing_run(&cli->session, request, error);
	if (!imported)
		return false;
	g_autoptr(GPtrArray) notices = omissions_describe(imported->omissions);
	ptr_array_each (const char, notice, notices)
		session_say(&cli->session, SAY_NOTICE, "%s", notice);
	const char *const *touched = (const char *const *)imported->touched->pdata;
	memory_give_back();
	g_autoptr(Scan) scan = NULL;
	if (!request->dry_run && *touched && !(scan = scanning_run(&cli->session, touched, error)))
		return false;
	if (cli->json) {
		cJSON *document = imported_document(imported);
		json_put(document, "detected", scan ? document_scan(scan) : cJSON_CreateNull());
		out_json(&cli->out, document);
		return true;
	}
	if (request->dry_run)
		print_series(&cli->out, imported);
	print_summary(&cli->out, imported, request);
	if (scan && (scan->raised->len || scan->suspected->len))
		present_scan(&cli->out, scan);
	return true;
}

bool cmd_import(Cli *cli, GError **error)
{
	g_autofree char *format = NULL;
	g_autofree char *revision = NULL;
	g_autofree char *prefix = NULL;
	g_autofree char *unit = NULL;
	g_autofree char *better = NULL;
	gboolean keep_unknown = FALSE, dry_run = FALSE;
	const GOptionEntry options[] = {
		OPTION_STRING("format", 0, &format, "FORMAT",
			      "such as csv, go or hyperfine; without it, all are listed"),
		OPTION_STRING("rev", 0, &revision, "REV",
			      "the commit that was measured (default HEAD)"),
		OPTION_STRING("prefix", 0, &prefix, "NAME",
			      "what series' names begin with (default: the harness)"),
		OPTION_STRING("unit", 0, &unit, "UNIT", "for values that have none"),
		OPTION_STRING("better", 0, &better, "WAY",
			      "lower or higher, where the file does not say"),
		OPTION_FLAG("keep-unknown", 0, &keep_unknown,
			    "accept full ids of commits that this clone lacks"),
		OPTION_FLAG("dry-run", 'n', &dry_run, "show the series, and record nothing"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .most = -1, .needs_config = true }, error))
		return false;
	ImportRequest request = { .names = (const char *const *)cli->args,
				  .revision = revision,
				  .prefix = prefix,
				  .unit = unit,
				  .better = better,
				  .keep_unknown = keep_unknown,
				  .dry_run = dry_run };
	return format_find(format, &request.format, error) && run_import(cli, &request, error);
}

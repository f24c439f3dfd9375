#include "cli/show.h"

#include <string.h>

#include "base/containers.h"
#include "cli/present.h"
#include "notes/rating.h"
#include "view/reasons.h"
#include "view/wording.h"

/* What `commit` is to the lead's group, or NULL. */
static const char *role_in(const Regression *lead, const char *commit)
{
	array_each (Blame, blame, lead->culprits)
		if (!strcmp(blame->commit, commit))
			return "a culprit of";
	ptr_array_each (const Regression, member, lead->members)
		if (!strcmp(member->move.detected.commit, commit))
			return "the detected commit of";
	return NULL;
}

static cJSON *commit_document(const Commit *commit, const GPtrArray *measurements,
			      const Ledger *ledger, const GArray *reasons)
{
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "commit", commit->id);
	json_put_string(object, "subject", commit->subject);
	cJSON *list = json_put(object, "measurements", cJSON_CreateArray());
	ptr_array_each (const Measurement, measurement, measurements) {
		cJSON *entry = document_measurement(commit->id, measurement);
		json_put_string(entry, "cpu", measurement->cpu);
		json_put_string(entry, "time", measurement->time);
		cJSON_AddItemToArray(list, entry);
	}
	json_put(object, "moves", document_shifts(reasons));
	list = json_put(object, "regressions", cJSON_CreateArray());
	ptr_array_each (const Regression, lead, ledger->regressions)
		if (role_in(lead, commit->id))
			cJSON_AddItemToArray(list, document_regression(lead));
	return object;
}

static const char *describe_samples(Output *out, const Measurement *measurement)
{
	const double *samples = array_data(double, measurement->samples);
	guint count = measurement->samples->len;
	const char *unit = measurement->series.unit;
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	if (!count)
		return out_keep(out, g_strdup_printf("± %.1f", measurement->margin));
	if (count == 1 || measurement->exact)
		return out_keep(
			out,
			g_strdup_printf("%s %s", number_spell(digits, measurement->value), unit));
	return out_keep(
		out, g_strdup_printf(
			     "%s of %u, %s to %s", aggregate_names[measurement->aggregate], count,
			     present_value(out, estimate(AGGREGATE_MIN, samples, count), unit),
			     present_value(out, estimate(AGGREGATE_MAX, samples, count), unit)));
}

/* Whether a regression was recorded at the shift's commit, on evidence that it need not share. */
static bool is_overruled(const Shift *shift, GHashTable *recorded)
{
	const GArray *moves = g_hash_table_lookup(recorded, &shift->move.series);
	bool found = false;
	for (guint i = 0; moves && i < moves->len; i++)
		found |= !strcmp(array_data(Move, moves)[i].detected.commit,
				 shift->move.detected.commit);
	return found && shift->movement.detection != DETECT_REGRESSION;
}

static void print_reasons(Output *out, const GArray *reasons, const Ledger *ledger)
{
	g_autoptr(GHashTable) recorded = moves_by_series(ledger->all);
	if (reasons->len)
		out_blank(out);
	bool several = false;
	array_each (Shift, shift, reasons)
		several |= shift->move.series.platform !=
			   array_data(Shift, reasons)->move.series.platform;
	array_each (Shift, shift, reasons) {
		const Series *series = &shift->move.series;
		out_line(out, "  %s%s%s: %s%s", series->name, several ? " on " : "",
			 several ? series->platform : "",
			 is_overruled(shift, recorded)
				 ? "a regression was recorded here, though by today's values alone "
				 : "",
			 out_keep(out, shift_reason(shift)));
	}
}

static void print_commit(Output *out, const Commit *commit, const GPtrArray *measurements,
			 const Ledger *ledger, const GArray *reasons)
{
	out_text(out, STYLE_ID, "commit %s", commit->id);
	out_blank(out);
	out_line(out, "  author   %s, %s", commit->author, commit->date);
	out_line(out, "  subject  %s", present_subject(out, commit));
	out_blank(out);
	Table table = table_new("lrlll");
	ptr_array_each (const Measurement, measurement, measurements) {
		const Series *series = &measurement->series;
		table_cell(&table, STYLE_BOLD, "%s", series->name);
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_value(out, measurement->value, series->unit));
		table_cell(&table, STYLE_DIM, "%s", describe_samples(out, measurement));
		table_cell(&table, STYLE_DIM, "%s%s%s", series->platform,
			   *measurement->cpu ? ", " : "", measurement->cpu);
		table_cell(&table, STYLE_DIM, "%s%s", *series->recipe ? "recipe " : "added",
			   series->recipe);
	}
	out_table(out, "  ", &table);
	if (!measurements->len)
		out_line(out, "  not measured; to measure it: git crucible run --rev " SHORT_ID,
			 commit->id);
	print_reasons(out, reasons, ledger);
	ptr_array_each (const Regression, lead, ledger->regressions)
		if (role_in(lead, commit->id))
			out_line(out, "  %s %s (%s): %s", role_in(lead, commit->id), lead->id,
				 regression_state(lead), out_keep(out, move_describe(&lead->move)));
}

static bool show_commit(Cli *cli, const char *id, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	g_ptr_array_add(ids, (char *)id);
	g_autoptr(GHashTable) commits = commits_describe(ids, error);
	g_autoptr(Ratings) ratings = ratings_new(cli->session.store);
	g_autoptr(GPtrArray) measurements = commits ? ratings_read(ratings, id, NULL, error) : NULL;
	g_autoptr(Ledger) ledger = measurements ? ledger_load(cli->session.store, error) : NULL;
	if (!ledger)
		return false;
	const Config *config = measurements->len ? config_if_sound(&cli->session) : NULL;
	g_autoptr(GArray) reasons =
		config ? reasons_load(cli->session.store, config, id, NULL, error)
		       : array_new(Shift);
	const Commit *commit = commits_find(commits, id);
	if (reasons && cli->json)
		out_json(&cli->out, commit_document(commit, measurements, ledger, reasons));
	else if (reasons)
		print_commit(&cli->out, commit, measurements, ledger, reasons);
	return reasons != NULL;
}

bool cmd_show(Cli *cli, GError **error)
{
	gboolean follow = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG("follow", 'f', &follow, "print a job's log as it grows, until it ends"),
		{ 0 },
	};
	if (!cli_parse(cli, &(Syntax){ options, .most = 1 }, error))
		return false;
	const char *name = cli->args[0];
	cli->out.paged = !cli->json;
	if (name && job_is_id(name))
		return show_job(cli, name, follow, error);
	if (follow)
		return error_fail(error, ERROR_INPUT,
				  "--follow needs a job; 'git crucible jobs' lists them");
	/* A tag such as r1234 is a revision first. */
	bool may_be_regression = name && ledger_is_id(name);
	const char *commit = cli_resolve(cli, name, may_be_regression ? NULL : error);
	return commit ? show_commit(cli, commit, error)
		      : may_be_regression && show_regression(cli, name, error);
}

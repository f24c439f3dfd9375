#include "cli/cli.h"

#include "base/containers.h"
#include "base/text.h"
#include "cli/max_count.h"
#include "cli/present.h"
#include "view/documents.h"
#include "view/svg.h"

#define SPARKLINE_WIDTH 40

static void print_json(Output *out, const Timeline *timeline)
{
	g_autoptr(GString) members = g_string_new("");
	PointWriter writer = { members };
	out_json_begin_array(out);
	ptr_array_each (const Point, point, timeline->points)
		document_write_point(&writer, out_json_next(out), point);
	out_json_end_array(out);
}

static void add_mark(Table *table, const Point *point)
{
	const Regression *regression = point->blamed ? point->blamed : point->detected;
	if (!regression && point->shift) {
		Detection detection = point->shift->movement.detection;
		table_cell(table, detection == DETECT_IMPROVEMENT ? STYLE_GOOD : STYLE_BOLD, "%s",
			   detection_names[detection]);
		return;
	}
	if (!regression) {
		table_cell(table, STYLE_DIM, "%s", point->recipe_changed ? "new recipe" : "");
		return;
	}
	const char *role = !point->blamed    ? "regression"
			   : point->detected ? "regression, culprit"
					     : "culprit of";
	bool resolved = regression->decision.resolved;
	table_cell(table, resolved ? STYLE_DIM : STYLE_BAD, "%s %s%s%s", role, regression->id,
		   resolved ? " (resolved)" : "", point->recipe_changed ? ", new recipe" : "");
}

static void print_track(Output *out, const Track *track, GHashTable *commits)
{
	out_text(out, STYLE_BOLD, "%s", track->series.name);
	out_line(out, "  %s  %s, %s is better",
		 out_keep(out, track_sparkline(track, SPARKLINE_WIDTH)), track->series.platform,
		 direction_names[track->series.better]);
	Table table = table_new("lrlll");
	array_each (Point, point, track->points) {
		const Measurement *measurement = point->measurement;
		const char *unit = measurement->series.unit;
		table_cell(&table, STYLE_ID, SHORT_ID, point->commit);
		table_cell(&table, STYLE_PLAIN, "%s", present_measurement(out, measurement));
		table_cell(&table,
			   change_style(track->series.better, point->before, measurement->value),
			   "%s",
			   point->before == measurement->value
				   ? "="
				   : present_change(out, point->before, measurement->value, unit));
		add_mark(&table, point);
		table_cell(&table, STYLE_PLAIN, "%s",
			   present_subject(out, commits_find(commits, point->commit)));
	}
	out_table(out, "  ", &table);
}

static bool print_text(Output *out, const Timeline *timeline, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	ptr_array_each (const Point, point, timeline->points)
		if (!ids->len || ids->pdata[ids->len - 1] != point->commit)
			g_ptr_array_add(ids, (char *)point->commit);
	g_autoptr(GHashTable) commits = commits_describe(ids, error);
	out->paged = true;
	for (guint i = 0; commits && i < timeline->tracks->len; i++) {
		if (i)
			out_blank(out);
		print_track(out, timeline->tracks->pdata[i], commits);
	}
	return commits != NULL;
}

static bool print_chart(Output *out, const Timeline *timeline, GError **error)
{
	if (!timeline->tracks->len)
		return error_fail(error, ERROR_INPUT, "there is nothing to draw");
	const Track *track = timeline->tracks->pdata[0];
	if (timeline->tracks->len > 1)
		return error_fail(
			error, ERROR_INPUT,
			"a chart shows one series on one platform, and there are %u; name "
			"one, such as '%s' with '--platform %s'",
			timeline->tracks->len, track->series.name, track->series.platform);
	g_autofree char *svg = svg_chart(timeline, track, error);
	if (svg)
		out_block(out, "", svg);
	return svg != NULL;
}

static void explain_gaps(const Cli *cli, const Timeline *timeline, bool all)
{
	const Session *session = &cli->session;
	const char *where = all ? "any branch" : "HEAD or its ancestors";
	if (session->repo->shallow)
		session_say(session, SAY_WARNING, SHALLOW_WARNING);
	if (store_is_empty(session->store, NOTES_MEASUREMENTS)) {
		session_say(session, SAY_NOTICE, EMPTY_NOTICE);
		return;
	}
	if (!timeline->tracks->len && !cli->args[0])
		session_say(session, SAY_NOTICE, "there are no measurements on %s", where);
	for (char **name = cli->args; *name; name++) {
		bool found = false;
		ptr_array_each (const Track, track, timeline->tracks)
			found |= series_selected((const char *[]){ *name, NULL },
						 track->series.name);
		if (!found)
			session_say(session, SAY_NOTICE,
				    "there are no measurements of '%s' on %s; 'git crucible log "
				    "--all' shows every series",
				    *name, where);
	}
}

bool cmd_log(Cli *cli, GError **error)
{
	int count = G_MAXINT;
	gboolean all = FALSE, svg = FALSE;
	g_autofree char *platform = NULL;
	const GOptionEntry options[] = {
		OPTION_MAX_COUNT(&count),
		OPTION_FLAG("all", 0, &all, "every branch and tag, not only HEAD"),
		OPTION_STRING("platform", 0, &platform, "NAME", "only this platform"),
		OPTION_FLAG("svg", 0, &svg, "print one series as a chart"),
		{ 0 },
	};
	size_t depth;
	if (!cli_parse(cli, &(Syntax){ options, .most = -1 }, error) ||
	    !max_count_parse(count, &depth, error))
		return false;
	if (svg && cli->json)
		return error_fail(error, ERROR_INPUT,
				  "--svg and --json contradict each other; give one");
	MeasuredQuery query = { all ? EVERY_BRANCH : GIT_ARGS("--ignore-missing", "HEAD", "--"),
				cli->args[0] ? (const char *const *)cli->args : NULL,
				text_intern_string(platform), depth };
	g_autoptr(Timeline) timeline = timeline_load(cli->session.store, &query, error);
	if (!timeline)
		return false;
	if (config_if_sound(&cli->session))
		timeline_judge(timeline, cli->session.config);
	explain_gaps(cli, timeline, all);
	if (svg)
		return print_chart(&cli->out, timeline, error);
	if (cli->json)
		print_json(&cli->out, timeline);
	return cli->json || print_text(&cli->out, timeline, error);
}

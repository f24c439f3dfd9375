/* The Bisect tab. */
#include "base/containers.h"
#include "base/text.h"
#include "jobs/journal.h"
#include "jobs/quarry.h"
#include "tui/page.h"
#include "tui/phrases.h"

#define BAR_WIDTH 12
#define FEWEST_SUSPECTS_SHOWN 3

/* A hunt, or a job that was to begin one and has written nothing. One of the two may be NULL. */
typedef struct {
	const HuntRecord *hunt;
	const Job *job;
} Entry;

typedef struct {
	Page page;
	GArray *entries;
} HuntsPage;

static bool is_active(const Entry *entry)
{
	return entry->job && !job_is_over(entry->job);
}

static void release(Page *page)
{
	g_clear_pointer(&((HuntsPage *)page)->entries, g_array_unref);
}

static bool load(Page *page, GError **error G_GNUC_UNUSED)
{
	const Model *model = page->model;
	release(page);
	GArray *entries = ((HuntsPage *)page)->entries = array_new(Entry);
	ptr_array_each (const HuntRecord, hunt, model->ledger->hunts)
		g_array_append_val(entries, ((Entry){ hunt, model_hunt_job(model, hunt) }));
	ptr_array_each (const Job, job, model->jobs)
		if ((!job_is_over(job) || job->state == JOB_FAILED) &&
		    job_is_unrecorded_hunt(job, model->ledger))
			g_array_append_val(entries, ((Entry){ NULL, job }));
	for (int active = 1; active >= 0; active--)
		array_each (Entry, entry, entries)
			if (is_active(entry) == active)
				g_ptr_array_add(page->items, entry);
	return true;
}

static Target target(const Page *page, const void *item)
{
	const Entry *entry = item;
	const HuntRecord *hunt = entry->hunt;
	const char *id = hunt ? hunt->regression : job_quarry(entry->job);
	const Regression *regression = id ? ledger_get(page->model->ledger, id) : NULL;
	const Job *failing = hunt && !is_active(entry) ? model_job(page->model, hunt->job) : NULL;
	return (Target){ hunt         ? &hunt->series
			 : regression ? &regression->move.series
				      : NULL,
			 hunt ? hunt->bad : NULL, regression, failing ? failing : entry->job };
}

static void row(const Page *page, const void *item, GString *cells)
{
	const Entry *entry = item;
	const HuntRecord *hunt = entry->hunt;
	const Job *job = entry->job;
	Model *model = page->model;
	const Series *series = target(page, item).series;
	bool by_job = !hunt || is_active(entry);
	if (by_job)
		line_cell(cells, job_ink(job), "%s", job_state_names[job->state]);
	else
		line_cell(cells, hunt->state == HUNT_FAILED ? INK_BAD : INK_PLAIN, "%s",
			  journal_state_name(model->session->repo, hunt));
	line_cell(cells, INK_BOLD, "%s", series ? series->name : "");
	line_cell(cells, INK_PLAIN, "%u", hunt ? hunt->probes->len : 0);
	if (by_job) {
		line_cell(cells, INK_PLAIN, "%s",
			  *phrase_job_news(model, job) ? phrase_job_news(model, job)
						       : model_keep(model, job_describe(job)));
		return;
	}
	array_each (Blame, blame, hunt->culprits)
		line_add(cells, INK_ID, SHORT_ID " ", blame->commit);
	if (hunt->culprits->len == 1)
		line_add(cells, INK_PLAIN, "%s",
			 model_commit(model, array_data(Blame, hunt->culprits)->commit)->subject);
	else if (!hunt->culprits->len && hunt->suspects->len)
		line_add(cells, INK_DIM, "%u suspect%s", hunt->suspects->len,
			 text_plural(hunt->suspects->len));
}

static char *name(const void *item)
{
	const Entry *entry = item;
	return g_strdup(entry->hunt        ? entry->hunt->id
			: entry->job->hunt ? entry->job->hunt
					   : entry->job->id);
}

static void add_suspect(GString *cells, Model *model, const char *commit, double probability)
{
	line_cell(cells, INK_ID, SHORT_ID, commit);
	for (int i = 0; isfinite(probability) && i < BAR_WIDTH; i++) {
		bool filled = i + 0.5 <= probability * BAR_WIDTH;
		line_add(cells, filled ? INK_BAD : INK_DIM, "%s", filled ? "█" : "░");
	}
	if (isfinite(probability))
		line_add(cells, INK_PLAIN, " %5.1f%%", floor(1000 * probability) / 10);
	line_cell(cells, INK_PLAIN, "%s", "");
	line_cell(cells, INK_PLAIN, "%s", phrase_subject(model, model_commit(model, commit)));
}

/* As the job last published them, with their odds. */
static void add_live_suspects(Sheet *sheet, Model *model, const cJSON *progress, guint most)
{
	int left = json_get_count(progress, "left");
	if (!left)
		return;
	sheet_field(sheet, "suspects", INK_PLAIN, "%d left", left);
	guint first = sheet->lines->len;
	const cJSON *suspect;
	cJSON_ArrayForEach (suspect, json_get(progress, "suspects"))
		if (sheet->lines->len - first < most)
			add_suspect(sheet_line(sheet), model,
				    json_get_string(suspect, "commit", ""),
				    json_get_number(suspect, "probability", NAN));
	sheet_align(sheet, first, "lll");
}

static void add_outcome(Sheet *sheet, Model *model, const HuntRecord *hunt, guint most)
{
	const Cost *cost = &hunt->cost;
	int trials = cost->runs + cost->games;
	if (hunt->state != HUNT_RUNNING)
		sheet_field(sheet, "cost", INK_PLAIN, "%d build%s, %d %s%s, %s", cost->builds,
			    text_plural((size_t)cost->builds), trials, cost->games ? "game" : "run",
			    text_plural((size_t)trials), phrase_value(model, cost->seconds, "s"));
	array_each (Blame, blame, hunt->culprits)
		sheet_culprit(sheet, model, blame, hunt->series.unit);
	if (!hunt->suspects->len)
		return;
	sheet_field(sheet, "suspects", INK_PLAIN, "%u left", hunt->suspects->len);
	guint first = sheet->lines->len;
	for (guint i = 0; i < MIN(hunt->suspects->len, most); i++)
		add_suspect(sheet_line(sheet), model, hunt->suspects->pdata[i], NAN);
	sheet_align(sheet, first, "lll");
}

static void details(const Page *page, const void *item, Box box)
{
	const Entry *entry = item;
	const HuntRecord *hunt = entry->hunt;
	const Job *job = target(page, item).job;
	Model *model = page->model;
	guint suspects = (guint)MAX(box.height / 3, FEWEST_SUSPECTS_SHOWN);
	g_auto(Sheet) sheet = sheet_new(box.width);
	if (hunt)
		sheet_field(&sheet, "hunt", INK_PLAIN, "%s, " SHORT_ID ".." SHORT_ID ", on %s",
			    hunt->id, hunt->good, hunt->bad, hunt->series.platform);
	if (job && job->state != JOB_DONE)
		sheet_job(&sheet, model, job);
	else if (hunt && hunt->job && !job)
		sheet_field(&sheet, "failure", INK_BAD, "in job %s, whose log is not in this clone",
			    hunt->job);
	if (is_active(entry))
		add_live_suspects(&sheet, model, entry->job->progress, suspects);
	else if (hunt)
		add_outcome(&sheet, model, hunt, suspects);
	if (hunt)
		sheet_probes(&sheet, model, hunt, (guint)box.height);
	box_draw_sheet(&box, &sheet, 0, 0);
}

static const char *why_empty(const Page *page G_GNUC_UNUSED)
{
	return "Nothing has been hunted. b on a regression starts a hunt, and so does "
	       "'git crucible bisect'.";
}

Page *hunts_page(Model *model)
{
	static const Request hints[] = { REQUEST_LOG, REQUEST_SERIES, REQUEST_FILTER, 0 };
	static const PageKind kind = {
		sizeof(HuntsPage),
		CHANGE_LEDGER | CHANGE_JOBS,
		load,
		target,
		.release = release,
		.hints = hints,
		.align = "lfrl",
		.heading = "STATE\tSERIES\tPROBES\tFINDING",
		.enter = REQUEST_REGRESSION,
		.list_share = 30,
		.row = row,
		.name = name,
		.details = details,
		.why_empty = why_empty,
	};
	return page_new(&kind, model, g_strdup("Bisect"));
}

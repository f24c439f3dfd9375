/* The Jobs tab: the list, and the log of one. */
#include "base/containers.h"
#include "jobs/worker.h"
#include "tui/page.h"
#include "tui/phrases.h"

/* Enough for the lines that a pane can show. */
#define TAIL_BYTES 32768

static bool load_list(Page *page, GError **error G_GNUC_UNUSED)
{
	const Model *model = page->model;
	int commands = 0;
	ptr_array_each (Job, job, model->jobs) {
		/* Builds come and go, and would push the commands that make them up and down. */
		if (job->command && job->state == JOB_RUNNING)
			g_ptr_array_insert(page->items, commands++, job);
		else if (model->all || job->command || job->state == JOB_RUNNING ||
			 job->state == JOB_FAILED)
			g_ptr_array_add(page->items, job);
	}
	bool stuck = model->queued && !worker_is_running(model->session->repo);
	page->remark =
		g_strdup_printf("%d running, %d queued%s", model->running, model->queued,
				stuck ? "; no worker: run 'git crucible " WORKER_COMMAND "'" : "");
	return true;
}

static Target job_target(const Page *page, const void *item)
{
	Target target = { .job = item };
	ptr_array_each (const HuntRecord, hunt, page->model->ledger->hunts)
		if (!g_strcmp0(hunt->id, target.job->hunt))
			target.regression = ledger_get(page->model->ledger, hunt->regression);
	return target;
}

static void job_row(const Page *page, const void *item, GString *row)
{
	const Job *job = item;
	Model *model = page->model;
	double seconds = job_is_over(job) ? job->seconds : floor(job->seconds);
	line_cell(row, INK_ID, "%s", job->id);
	line_cell(row, job_ink(job), "%s", job_state_names[job->state]);
	line_cell(row, INK_DIM, "%s", seconds > 0 ? phrase_value(model, seconds, "s") : "");
	line_cell(row, job->command ? INK_BOLD : INK_PLAIN, "%s",
		  model_keep(model, job_describe(job)));
	line_cell(row, INK_PLAIN, "%s", phrase_job_news(model, job));
}

static char *job_name(const void *item)
{
	return g_strdup(((const Job *)item)->id);
}

static void job_details(const Page *page, const void *item, Box box)
{
	const Job *job = item;
	g_auto(Sheet) facts = sheet_new(box.width), log = sheet_new(box.width);
	sheet_job(&facts, page->model, job);
	if (job->started)
		sheet_field(&facts, job->state == JOB_QUEUED ? "queued" : "started", INK_PLAIN,
			    "%.19sZ%s%s", job->started, job->parent ? ", by " : "",
			    job->parent ? job->parent : "");
	sheet_line(&facts);
	box_draw_sheet(&box, &facts, 0, 0);
	struct stat status;
	size_t size = stat(job->log_path, &status) ? 0 : (size_t)status.st_size;
	size_t offset = size - MIN(size, TAIL_BYTES);
	sheet_output(&log, model_keep(page->model, job_follow_log(job, &offset)));
	box_draw_sheet(&box, &log, (int)log.lines->len - box.height, 0);
}

static const char *why_empty(const Page *page G_GNUC_UNUSED)
{
	return "This clone has no jobs. 'git crucible run' and 'git crucible watch' make them.";
}

Page *jobs_page(Model *model)
{
	static const Request hints[] = { REQUEST_REGRESSION, REQUEST_FILTER, REQUEST_ALL, 0 };
	static const PageKind kind = {
		sizeof(Page),
		CHANGE_JOBS,
		load_list,
		job_target,
		.hints = hints,
		.align = "llrfl",
		.heading = "JOB\tSTATE\tTIME\tCOMMAND\tSTATUS",
		.enter = REQUEST_LOG,
		.list_share = 45,
		.row = job_row,
		.name = job_name,
		.details = job_details,
		.why_empty = why_empty,
	};
	return page_new(&kind, model, g_strdup("Jobs"));
}

typedef struct {
	Page page;
	size_t offset; /* how much of the log the sheet holds */
} LogPage;

static bool load_log(Page *page, GError **error)
{
	const Job *job = model_job(page->model, page->title);
	if (!job)
		return error_fail(error, ERROR_INPUT, "the job %s has been removed", page->title);
	g_autofree char *news = job_follow_log(job, &((LogPage *)page)->offset);
	sheet_output(&page->sheet, news);
	page->remark = g_strdup_printf("%s: %s%s", job_state_names[job->state],
				       model_keep(page->model, job_describe(job)),
				       page->sheet.lines->len ? "" : "; its log is empty");
	return true;
}

static Target log_target(const Page *page, const void *item G_GNUC_UNUSED)
{
	return (Target){ .job = model_job(page->model, page->title) };
}

Page *log_page(Model *model, const char *job)
{
	static const PageKind kind = { sizeof(LogPage), CHANGE_JOBS, load_log, log_target };
	Page *page = page_new(&kind, model, g_strdup(job));
	page->follows = true;
	return page;
}

#include "tui/tui.h"

#include "base/containers.h"
#include "tui/actions.h"
#include "tui/monitor.h"

enum { TAB_TIMELINE, TAB_REGRESSIONS, TAB_BISECT, TAB_JOBS, TABS };

/* The least time between two refreshes, and the most while a job runs. */
#define REST_SECONDS 0.1
#define TICK_SECONDS 0.5

/* Keys wait while we load, so after a refresh we rest this many times as long as it took. */
#define REST_FACTOR 5

#define MOST_MESSAGE_LINES 4

typedef struct {
	Model model;
	Monitor monitor;
	Page *pages[TABS]; /* the topmost of each tab */
	int tab;
	Page *help; /* while it is open */
	Action action;
	bool filtering, done;
	char *message; /* until the next key */
	Ink message_ink;
	unsigned stirred;          /* Stirs that have not been looked into */
	double refreshed_at, cost; /* of the latest refresh */
	double pressed_at;
} Tui;

static Page *current(const Tui *tui)
{
	return tui->pages[tui->tab];
}

static void say(void *data, Say kind, const char *text)
{
	Tui *tui = data;
	if (kind != SAY_NOTICE && kind != SAY_WARNING)
		return;
	g_free(tui->message);
	tui->message = g_strdup(text);
	tui->message_ink = kind == SAY_WARNING ? INK_BAD : INK_BOLD;
}

static void draw_tabs(const Tui *tui, Box *box)
{
	const Model *model = &tui->model;
	int open = 0;
	ptr_array_each (const Regression, lead, model->regressions)
		open += !lead->decision.resolved;
	g_autoptr(GString) line = g_string_new(""), scope = g_string_new("");
	for (int tab = 0; tab < TABS; tab++) {
		const Page *root = tui->pages[tab];
		while (root->below)
			root = root->below;
		bool here = tab == tui->tab;
		line_add(line, here ? INK_KEY : INK_PLAIN, "%c%d %s", here ? '[' : ' ', tab + 1,
			 root->title);
		if (tab == TAB_REGRESSIONS && open)
			line_add(line, INK_BAD, " (%d)", open);
		if (tab == TAB_JOBS && model->running + model->queued)
			line_add(line, INK_GOOD, " (%d)", model->running + model->queued);
		line_add(line, INK_KEY, "%c ", here ? ']' : ' ');
	}
	line_add(scope, INK_DIM, "%s%s", model->session->repo->shallow ? "shallow, " : "",
		 model->all ? "all" : "HEAD");
	line_pad(line, box->width - line_width(scope->str));
	box_draw(box, g_string_append(line, scope->str)->str);
}

/* The page that the request leads to from the target, or NULL. */
static Page *destination(Model *model, Request request, const Target *target)
{
	if (request == REQUEST_SERIES && target->series)
		return series_page(model, target->series, target->commit);
	if (request == REQUEST_REGRESSION && target->regression)
		return regression_page(model, target->regression->id);
	return request == REQUEST_LOG && target->job ? log_page(model, target->job->id) : NULL;
}

static void add_hint(GString *line, Request request, int width)
{
	g_autoptr(GString) hint = g_string_new("");
	line_add(hint, INK_KEY, "%s", bindings[request].spelling);
	line_add(hint, INK_PLAIN, " %s  ", bindings[request].hint);
	if (line_width(line->str) + line_width(hint->str) <= width)
		g_string_append(line, hint->str);
}

/* Those that apply and fit, the most particular first. */
static void add_hints(const Tui *tui, GString *line, int width)
{
	const Page *page = tui->help ? tui->help : current(tui);
	g_autoptr(GString) last = g_string_new("");
	add_hint(last, REQUEST_HELP, G_MAXINT);
	line_add(last, INK_KEY, "%s", bindings[REQUEST_CLOSE].spelling);
	line_add(last, INK_PLAIN, " %s", page->below || tui->help ? "back" : "quit");
	width -= line_width(last->str);
	Target target = page->stale ? (Target){ 0 } : page_target(page);
	const bool leads[REQUESTS] = { [REQUEST_SERIES] = target.series != NULL,
				       [REQUEST_REGRESSION] = target.regression != NULL,
				       [REQUEST_LOG] = target.job != NULL };
	if (leads[page->kind->enter])
		add_hint(line, REQUEST_OPEN, width);
	for (Request request = 0; request < REQUESTS; request++)
		if (action_applies(&tui->model, request, &target))
			add_hint(line, request, width);
	for (const Request *request = page->kind->hints; request && *request; request++)
		if (*request > REQUEST_LOG || leads[*request])
			add_hint(line, *request, width);
	line_pad(line, width);
	g_string_append(line, last->str);
}

static void draw_frame(Tui *tui)
{
	Box box = terminal_begin();
	g_auto(Sheet) foot = sheet_new(box.width);
	if (tui->message)
		sheet_field(&foot, NULL, tui->message_ink, "%s", tui->message);
	if (foot.lines->len > MOST_MESSAGE_LINES)
		g_ptr_array_set_size(foot.lines, MOST_MESSAGE_LINES);
	GString *line = sheet_line(&foot);
	if (tui->action.asking) {
		action_ask(&tui->action, line, box.width);
	} else if (tui->filtering) {
		line_add(line, INK_KEY, "/");
		typing_show(current(tui)->filter, line, box.width);
	} else {
		add_hints(tui, line, box.width);
	}
	draw_tabs(tui, &box);
	page_draw(tui->help ? tui->help : current(tui),
		  box_take(&box, box.height - (int)foot.lines->len));
	box_draw_sheet(&box, &foot, 0, 0);
	model_sweep(&tui->model);
}

static void draw(Tui *tui)
{
	draw_frame(tui);
	if (model_describe(&tui->model))
		draw_frame(tui);
	terminal_show();
}

/* Only the page in sight is loaded. The others wait until they are. */
static void refresh(Tui *tui)
{
	g_autoptr(GError) error = NULL;
	double start = clock_seconds();
	unsigned changed = 0, stirred = tui->stirred | monitor_read(&tui->monitor);
	if (!model_refresh(&tui->model, stirred, &changed, &error))
		say(tui, SAY_WARNING, error->message);
	for (int tab = 0; tab < TABS; tab++)
		for (Page *page = tui->pages[tab]; page; page = page->below)
			page->stale |= (page->kind->depends & changed) != 0;
	if (current(tui)->stale)
		page_load(current(tui));
	tui->stirred = 0;
	tui->refreshed_at = clock_seconds();
	tui->cost = tui->refreshed_at - start;
}

static void reload(Tui *tui)
{
	model_forget(&tui->model);
	tui->stirred = STIR_REFS | STIR_JOBS;
	refresh(tui);
}

static void go_back(Tui *tui, Request request)
{
	Page *page = current(tui);
	if (request == REQUEST_BACK && page->filter->len) {
		g_string_truncate(page->filter, 0);
		page_filter(page);
	} else if (page->below) {
		tui->pages[tui->tab] = page_free(page);
	} else {
		tui->done = request == REQUEST_CLOSE;
	}
}

/* A page that is already open under this one is gone back to, so the path has no circles. */
static void go_to(Tui *tui, Page *page)
{
	for (Page *open = current(tui); open; open = open->below) {
		if (open->kind != page->kind || !g_str_equal(open->title, page->title))
			continue;
		while (current(tui) != open)
			tui->pages[tui->tab] = page_free(current(tui));
		page_free(page);
		return;
	}
	page->below = current(tui);
	tui->pages[tui->tab] = page;
}

static void act_on_target(Tui *tui, Request request)
{
	Target target = page_target(current(tui));
	Request meant = request == REQUEST_OPEN ? current(tui)->kind->enter : request;
	Page *next = destination(&tui->model, meant, &target);
	page_select(current(tui), current(tui)->cursor);
	if (next)
		go_to(tui, next);
	else if (action_applies(&tui->model, request, &target))
		action_begin(&tui->action, request, &target);
	else if (request == REQUEST_FILTER && current(tui)->kind->row)
		tui->filtering = true;
	else
		say(tui, SAY_NOTICE, "That key does nothing here; ? lists the keys.");
}

static void handle_request(Tui *tui, Request request, int key)
{
	switch (request) {
	case REQUEST_TAB:
		tui->tab = key - '1';
		break;
	case REQUEST_RIGHT:
	case REQUEST_NEXT_TAB:
		tui->tab = (tui->tab + 1) % TABS;
		break;
	case REQUEST_LEFT:
	case REQUEST_PREVIOUS_TAB:
		tui->tab = (tui->tab + TABS - 1) % TABS;
		break;
	case REQUEST_BACK:
	case REQUEST_CLOSE:
		go_back(tui, request);
		break;
	case REQUEST_QUIT:
		tui->done = true;
		break;
	case REQUEST_ALL:
		tui->model.all = !tui->model.all;
		reload(tui);
		break;
	case REQUEST_RELOAD:
		terminal_forget();
		reload(tui);
		break;
	case REQUEST_HELP:
		tui->help = help_page(&tui->model);
		page_load(tui->help);
		break;
	default:
		act_on_target(tui, request);
	}
}

static void handle_filter_key(Tui *tui, int key)
{
	Page *page = current(tui);
	tui->filtering = key != PRESS_ENTER && key != PRESS_ESCAPE;
	if (key == PRESS_UP || key == PRESS_DOWN) {
		page_handle(page, request_of(key));
		return;
	}
	typing_edit(page->filter, key == PRESS_ESCAPE ? CONTROL('u') : key);
	page_filter(page);
	page_select(page, page->cursor);
}

static void handle_answer(Tui *tui, int key)
{
	action_answer(&tui->action, key);
	if (tui->action.asking != ASKING_DONE)
		return;
	draw(tui);
	action_run(&tui->action, tui->model.session);
	tui->stirred = STIR_REFS | STIR_JOBS;
	refresh(tui);
}

static void handle_key(Tui *tui, int key)
{
	Request request = request_of(key);
	g_clear_pointer(&tui->message, g_free);
	tui->pressed_at = clock_seconds();
	if (tui->action.asking) {
		handle_answer(tui, key);
	} else if (tui->filtering) {
		handle_filter_key(tui, key);
	} else if (!tui->help) {
		if (!page_handle(current(tui), request))
			handle_request(tui, request, key);
	} else if (!page_handle(tui->help, request)) {
		tui->help = page_free(tui->help);
		if (request == REQUEST_QUIT || request == REQUEST_TAB)
			handle_request(tui, request, key);
	}
}

/* When the next refresh is due, on clock_seconds(); INFINITY if none is. */
static double next_refresh(const Tui *tui)
{
	if (!tui->stirred && !tui->model.running)
		return INFINITY;
	double rest = fmax(tui->stirred ? REST_SECONDS : TICK_SECONDS, REST_FACTOR * tui->cost);
	/* A slow one also waits for a pause in the typing. */
	return fmax(tui->refreshed_at + rest,
		    tui->cost > REST_SECONDS ? tui->pressed_at + tui->cost : 0);
}

/* Waits until something calls for another frame. */
static void take_events(Tui *tui)
{
	int key = PRESS_NONE;
	while (!key && clock_seconds() < next_refresh(tui)) {
		double wait = fmax(next_refresh(tui) - clock_seconds(), 0);
		key = terminal_wait(tui->monitor.fd, isinf(wait) ? -1 : wait);
		tui->stirred |= monitor_read(&tui->monitor);
	}
	if (!key) {
		/* A log grows, and a job may die, without a word to the monitor. */
		tui->stirred |= tui->model.running ? STIR_JOBS : 0;
		refresh(tui);
	}
	/* Keys that have piled up share a frame. */
	for (; key; key = tui->done || current(tui)->stale ? PRESS_NONE : terminal_wait(-1, 0)) {
		if (key == PRESS_GONE)
			tui->done = true;
		else if (key != PRESS_OTHER)
			handle_key(tui, key);
	}
}

static void run(Tui *tui)
{
	Page *(*const roots[TABS])(Model *) = { overview_page, regressions_page, hunts_page,
						jobs_page };
	for (int tab = 0; tab < TABS; tab++)
		tui->pages[tab] = roots[tab](&tui->model);
	while (!tui->done) {
		draw(tui);
		if (current(tui)->stale) {
			refresh(tui);
			continue;
		}
		const Page *before = current(tui);
		take_events(tui);
		/* What the last page cost says nothing of this one. */
		if (current(tui) != before)
			tui->cost = 0;
	}
	for (int tab = 0; tab < TABS; tab++)
		while (tui->pages[tab])
			tui->pages[tab] = page_free(tui->pages[tab]);
	g_clear_pointer(&tui->help, page_free);
	action_end(&tui->action);
}

bool tui_run(Session *session, bool all, bool color, GError **error)
{
	Tui tui = { 0 };
	const Session before = *session;
	session->say = say;
	session->say_data = &tui;
	model_init(&tui.model, session, all);
	unsigned changed = 0;
	bool ready = monitor_open(&tui.monitor, session->repo, error) &&
		     model_refresh(&tui.model, STIR_REFS | STIR_JOBS, &changed, error) &&
		     terminal_open(color, error);
	if (ready) {
		run(&tui);
		terminal_close();
	}
	monitor_close(&tui.monitor);
	model_release(&tui.model);
	g_free(tui.message);
	session->say = before.say;
	session->say_data = before.say_data;
	return ready;
}

/* One screenful under a tab: a list with a cursor and a pane of details, or else a document. */
#ifndef CRUCIBLE_TUI_PAGE_H
#define CRUCIBLE_TUI_PAGE_H

#include "tui/keys.h"
#include "tui/model.h"
#include "tui/terminal.h"

/* What the keys act on. Whatever does not apply is NULL. All is borrowed until the next load. */
typedef struct {
	const Series *series;
	const char *commit; /* where in the series */
	const Regression *regression;
	const Job *job;
} Target;

typedef struct Page Page;

typedef struct {
	size_t size; /* of the struct that begins with a Page */
	unsigned
		depends; /* the Changes after which it is not used until it has been loaded again */
	/* Fills the empty `items` of a list, or brings the `sheet` of a document up to date. */
	bool (*load)(Page *page, GError **error);
	/* `item` is NULL in a document. May be NULL, as may the next two. */
	Target (*target)(const Page *page, const void *item);
	/* Has first refusal of each request. */
	bool (*handle)(Page *page, Request request);
	void (*release)(Page *page);
	const Request *hints; /* those of its own requests to name, ending with REQUEST_NONE */

	/* The rest is for lists alone. */
	const char *align, *heading; /* as for Columns; the titles, separated by tabs */
	Request enter;               /* what opening an item means */
	int list_share;              /* the most of the screen that the rows take, in percent */
	void (*row)(const Page *page, const void *item, GString *row);
	/* Tells an item from the others, from one load to the next. The caller frees it. */
	char *(*name)(const void *item);
	void (*details)(const Page *page, const void *item, Box box);
	const char *(*why_empty)(const Page *page);
} PageKind;

struct Page {
	const PageKind *kind;
	Model *model;
	Page *below; /* that it was opened from, or NULL */
	char *title;
	char *remark; /* on what it holds, or NULL */
	bool stale;
	char *failure;   /* why it could not be loaded, or NULL */
	int top, height; /* the first row in sight, and how many were */

	Sheet sheet;
	int pan;      /* the document's first column in sight */
	bool follows; /* while its end is in sight, it stays so */

	GPtrArray *items, *shown; /* borrowed; and those that pass the filter */
	GString *filter;
	int cursor;     /* in `shown` */
	char *selected; /* the name of the item that the user has moved to, or NULL */
	Columns columns;
};

/* Takes the title. The page is stale. */
Page *page_new(const PageKind *kind, Model *model, char *title);

/* Returns the page below it. */
Page *page_free(Page *page);

/* Of a stale page, only this and page_free() may be called. */
void page_load(Page *page);

/* Call it after changing `filter`. */
void page_filter(Page *page);

/* Puts the cursor on that row, or the nearest. From then on it stays with that item. */
void page_select(Page *page, int row);

/* The item under the cursor, or NULL. */
const void *page_item(const Page *page);
Target page_target(const Page *page);

/* False if the request means nothing here. */
bool page_handle(Page *page, Request request);

void page_draw(Page *page, Box box);

/* The pages. The first four are the tabs. */
Page *overview_page(Model *model);
Page *regressions_page(Model *model);
Page *hunts_page(Model *model);
Page *jobs_page(Model *model);
Page *series_page(Model *model, const Series *series, const char *commit);
Page *regression_page(Model *model, const char *id);
Page *log_page(Model *model, const char *job);
Page *help_page(Model *model);

#endif

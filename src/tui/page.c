#include "tui/page.h"

#include <string.h>

#include "base/containers.h"

/* A document is loaded once for any size of screen, and reads well at this one. */
#define DOCUMENT_WIDTH 80
#define PAN_COLUMNS 20
#define SMALLEST_WITH_DETAILS 12
#define MARGIN 2

Page *page_new(const PageKind *kind, Model *model, char *title)
{
	Page *page = g_malloc0(kind->size);
	*page = (Page){ kind,
			model,
			.title = title,
			.stale = true,
			.sheet = sheet_new(DOCUMENT_WIDTH),
			.items = g_ptr_array_new(),
			.shown = g_ptr_array_new(),
			.filter = g_string_new(""),
			.columns = { kind->align } };
	return page;
}

Page *page_free(Page *page)
{
	Page *below = page->below;
	if (page->kind->release)
		page->kind->release(page);
	sheet_release(&page->sheet);
	g_ptr_array_unref(page->items);
	g_ptr_array_unref(page->shown);
	g_string_free(page->filter, TRUE);
	g_free(page->title);
	g_free(page->remark);
	g_free(page->failure);
	g_free(page->selected);
	g_free(page);
	return below;
}

static void keep_matches(Page *page)
{
	g_autofree char *folded = g_utf8_casefold(page->filter->str, -1);
	g_auto(GStrv) words = g_strsplit(folded, " ", -1);
	g_autoptr(GString) row = g_string_new("");
	g_ptr_array_set_size(page->shown, 0);
	ptr_array_each (void, item, page->items) {
		g_autofree char *text = NULL;
		if (*words) {
			page->kind->row(page, item, g_string_truncate(row, 0));
			text = g_utf8_casefold(row->str, -1);
			model_sweep(page->model);
		}
		char **word = words;
		while (*word && strstr(text, *word))
			word++;
		if (!*word)
			g_ptr_array_add(page->shown, item);
	}
}

void page_filter(Page *page)
{
	keep_matches(page);
	if (model_describe(page->model))
		keep_matches(page);
	page->cursor = CLAMP(page->cursor, 0, MAX((int)page->shown->len - 1, 0));
	for (guint i = 0; page->selected && i < page->shown->len; i++) {
		g_autofree char *name = page->kind->name(page->shown->pdata[i]);
		if (g_str_equal(name, page->selected)) {
			page->cursor = (int)i;
			return;
		}
	}
}

static int last_top(const Page *page)
{
	guint count = page->kind->row ? page->shown->len : page->sheet.lines->len;
	return MAX((int)count - page->height, 0);
}

void page_load(Page *page)
{
	g_autoptr(GError) error = NULL;
	bool at_end = page->follows && page->top >= last_top(page);
	g_ptr_array_set_size(page->items, 0);
	g_clear_pointer(&page->remark, g_free);
	g_clear_pointer(&page->failure, g_free);
	if (!page->kind->load(page, &error))
		page->failure = g_strdup(error->message);
	page->stale = false;
	page->top = at_end ? last_top(page) : page->top;
	page_filter(page);
}

const void *page_item(const Page *page)
{
	return page->shown->len ? page->shown->pdata[page->cursor] : NULL;
}

void page_select(Page *page, int row)
{
	if (!page->shown->len)
		return;
	page->cursor = CLAMP(row, 0, (int)page->shown->len - 1);
	g_free(page->selected);
	page->selected = page->kind->name(page_item(page));
}

Target page_target(const Page *page)
{
	bool any = !page->failure && page->kind->target && (!page->kind->row || page_item(page));
	return any ? page->kind->target(page, page_item(page)) : (Target){ 0 };
}

/* In rows; 0 if the request is no move. */
static int distance(const Page *page, Request request)
{
	int screenful = MAX(page->height, 2);
	const int distances[REQUESTS] = {
		[REQUEST_UP] = -1,
		[REQUEST_DOWN] = 1,
		[REQUEST_HALF_UP] = -screenful / 2,
		[REQUEST_HALF_DOWN] = screenful / 2,
		[REQUEST_PAGE_UP] = -screenful,
		[REQUEST_PAGE_DOWN] = screenful,
		[REQUEST_FIRST] = -G_MAXINT / 2,
		[REQUEST_LAST] = G_MAXINT / 2,
	};
	return distances[request];
}

bool page_handle(Page *page, Request request)
{
	if (!page->failure && page->kind->handle && page->kind->handle(page, request))
		return true;
	int rows = distance(page, request);
	if (page->kind->row && rows)
		page_select(page, page->cursor + rows);
	else if (rows)
		page->top = CLAMP(page->top + rows, 0, last_top(page));
	else if (!page->kind->row && request == REQUEST_LEFT)
		page->pan = MAX(page->pan - PAN_COLUMNS, 0);
	else if (!page->kind->row && request == REQUEST_RIGHT)
		page->pan += PAN_COLUMNS;
	else
		return false;
	/* The top is where new rows appear. */
	if (request == REQUEST_FIRST)
		g_clear_pointer(&page->selected, g_free);
	return true;
}

static void add_path(GString *line, const Page *page)
{
	if (page->below) {
		add_path(line, page->below);
		line_add(line, INK_DIM, " › ");
	}
	line_add(line, INK_BOLD, "%s", page->title);
}

/* A rule across the screen, with text set into both ends. */
static void draw_rule(Box *box, const char *left, const char *right)
{
	g_autoptr(GString) line = g_string_new("");
	int end = box->width - line_width(right);
	line_add_part(line, left, 0, end);
	for (int column = line_width(line->str); column < end; column++)
		line_add(line, INK_DIM, "─");
	box_draw(box, g_string_append(line, right)->str);
}

static void draw_title(const Page *page, Box *box, int position, guint count)
{
	g_autoptr(GString) left = g_string_new(""), right = g_string_new("");
	line_add(left, INK_DIM, "─ ");
	add_path(left, page);
	if (page->filter->len)
		line_add(left, INK_KEY, " /%s", page->filter->str);
	line_add(left, INK_DIM, "%s%s ", page->remark ? ", " : "",
		 page->remark ? page->remark : "");
	if (count)
		line_add(right, INK_DIM, " %d/%u ─", position, count);
	draw_rule(box, left->str, right->str);
}

static void draw_notice(const Page *page, Box box, Ink ink, const char *text)
{
	draw_title(page, &box, 0, 0);
	g_auto(Sheet) sheet = sheet_new(MIN(box.width, DOCUMENT_WIDTH));
	sheet_line(&sheet);
	sheet_field(&sheet, NULL, ink, "%s", text);
	box_draw_sheet(&box, &sheet, 0, 0);
}

static void draw_rows(Page *page, Box box)
{
	page->height = MAX(box.height - 1, 1);
	page->top = CLAMP(page->top, page->cursor - page->height + 1, page->cursor);
	page->top = CLAMP(page->top, 0, last_top(page));
	g_auto(Sheet) rows = sheet_new(0);
	GString *heading = sheet_line(&rows);
	for (int i = page->top; i < MIN(page->top + page->height, (int)page->shown->len); i++) {
		GString *row = sheet_line(&rows);
		page->kind->row(page, page->shown->pdata[i], row);
		/* They only ever widen, so that scrolling does not shake them. */
		columns_measure(&page->columns, row->str);
	}
	g_auto(GStrv) titles = g_strsplit(page->kind->heading, "\t", -1);
	for (int i = 0; titles[i]; i++)
		line_cell(heading, INK_DIM, "%s", page->columns.widths[i] ? titles[i] : "");
	Columns columns = page->columns;
	columns_measure(&columns, heading->str);
	columns_squeeze(&columns, box.width - MARGIN);
	int index = page->top - 1;
	ptr_array_each (const GString, row, rows.lines) {
		bool selected = index++ == page->cursor;
		g_autoptr(GString) line = g_string_new(selected ? "> " : "  ");
		columns_add_row(&columns, line, row->str);
		(selected ? box_draw_selected : box_draw)(&box, line->str);
	}
}

static void draw_list(Page *page, Box box)
{
	draw_title(page, &box, page->cursor + 1, page->shown->len);
	if (box.height < SMALLEST_WITH_DETAILS) {
		draw_rows(page, box);
		return;
	}
	int most = box.height * page->kind->list_share / 100;
	draw_rows(page, box_take(&box, MIN(most, (int)page->items->len + 1)));
	draw_rule(&box, "", "");
	page->kind->details(page, page_item(page), box);
}

static void draw_document(Page *page, Box box)
{
	guint count = page->sheet.lines->len;
	page->height = box.height - 1;
	page->top = MIN(page->top, last_top(page));
	draw_title(page, &box, MIN(page->top + page->height, (int)count), count);
	box_draw_sheet(&box, &page->sheet, page->top, page->pan);
}

void page_draw(Page *page, Box box)
{
	if (page->stale)
		draw_notice(page, box, INK_DIM, "Loading…");
	else if (page->failure)
		draw_notice(page, box, INK_BAD, page->failure);
	else if (!page->kind->row)
		draw_document(page, box);
	else if (!page->items->len)
		draw_notice(page, box, INK_PLAIN, page->kind->why_empty(page));
	else if (!page->shown->len)
		draw_notice(page, box, INK_PLAIN, "Nothing matches the filter; Esc clears it.");
	else
		draw_list(page, box);
}

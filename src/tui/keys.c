#include "tui/keys.h"

#include "tui/page.h"

const Binding bindings[REQUESTS] = {
	[REQUEST_DOWN] = { { 'j', PRESS_DOWN }, "j Down", "down", .section = "Move" },
	[REQUEST_UP] = { { 'k', PRESS_UP }, "k Up", "up" },
	[REQUEST_LEFT] = { { 'h', PRESS_LEFT },
			   "h Left",
			   "previous tab; older value; scroll left" },
	[REQUEST_RIGHT] = { { 'l', PRESS_RIGHT },
			    "l Right",
			    "next tab; newer value; scroll right" },
	[REQUEST_PAGE_DOWN] = { { CONTROL('f'), PRESS_PAGE_DOWN, ' ' },
				"Ctrl-F PgDn Space",
				"a page down" },
	[REQUEST_PAGE_UP] = { { CONTROL('b'), PRESS_PAGE_UP }, "Ctrl-B PgUp", "a page up" },
	[REQUEST_HALF_DOWN] = { { CONTROL('d') }, "Ctrl-D", "half a page down" },
	[REQUEST_HALF_UP] = { { CONTROL('u') }, "Ctrl-U", "half a page up" },
	[REQUEST_FIRST] = { { 'g', PRESS_HOME }, "g Home", "to the top" },
	[REQUEST_LAST] = { { 'G', PRESS_END }, "G End", "to the end, where a log is followed" },

	[REQUEST_TAB] = { { '1', '2', '3', '4' }, "1 2 3 4", "to that tab", .section = "Go" },
	[REQUEST_NEXT_TAB] = { { '\t' }, "Tab", "to the next tab" },
	[REQUEST_PREVIOUS_TAB] = { { PRESS_BACK_TAB }, "Shift-Tab", "to the previous tab" },
	[REQUEST_OPEN] = { { PRESS_ENTER }, "Enter", "into the selected row", "open" },
	[REQUEST_SERIES] = { { 's' }, "s", "to its series", "series" },
	[REQUEST_REGRESSION] = { { 'v' }, "v", "to its regression", "regression" },
	[REQUEST_LOG] = { { 'L' }, "L", "to its job's log", "log" },
	[REQUEST_BACK] = { { PRESS_ESCAPE, PRESS_ERASE },
			   "Esc Backspace",
			   "out of the filter, or back" },
	[REQUEST_CLOSE] = { { 'q' }, "q", "back; from a tab, quit" },
	[REQUEST_QUIT] = { { 'Q' }, "Q", "quit; jobs go on" },

	[REQUEST_HUNT] = { { 'b' }, "b", "hunt the regression's culprit", "bisect", "Act" },
	[REQUEST_RESOLVE] = { { 'r' }, "r", "resolve it, as fixed or accepted", "resolve" },
	[REQUEST_REOPEN] = { { 'o' }, "o", "reopen it", "reopen" },
	[REQUEST_CANCEL] = { { 'c' }, "c", "cancel the job or hunt", "cancel" },
	[REQUEST_RETRY] = { { 't' }, "t", "retry a job that failed or was cancelled", "retry" },

	[REQUEST_FILTER] = { { '/' }, "/", "only the rows with these words", "filter", "Show" },
	[REQUEST_ALL] = { { 'a' }, "a", "all branches and builds, or not", "all" },
	[REQUEST_MORE] = { { 'm' }, "m", "ten times as much history", "more" },
	[REQUEST_ZOOM_IN] = { { '+', '=' }, "+", "half as many values in the chart", "zoom in" },
	[REQUEST_ZOOM_OUT] = { { '-' }, "-", "twice as many", "out" },
	[REQUEST_OLDER_MARK] = { { 'n' }, "n", "the next older value with a mark", "next mark" },
	[REQUEST_NEWER_MARK] = { { 'N' }, "N", "the next newer one" },
	[REQUEST_RELOAD] = { { CONTROL('l') }, "Ctrl-L", "everything, read and drawn anew" },
	[REQUEST_HELP] = { { '?' }, "?", "this help", "help" },
};

Request request_of(int key)
{
	for (Request request = 0; key && request < REQUESTS; request++)
		for (size_t i = 0; i < G_N_ELEMENTS(bindings->keys); i++)
			if (bindings[request].keys[i] == key)
				return request;
	return REQUEST_NONE;
}

static bool load_help(Page *page, GError **error G_GNUC_UNUSED)
{
	for (const Binding *binding = bindings + 1; binding < bindings + REQUESTS; binding++) {
		if (binding->section && page->sheet.lines->len)
			sheet_line(&page->sheet);
		GString *row = sheet_line(&page->sheet);
		line_cell(row, INK_BOLD, "%s", binding->section ? binding->section : "");
		line_cell(row, INK_KEY, "%s", binding->spelling);
		line_cell(row, INK_PLAIN, "%s", binding->help);
	}
	sheet_align(&page->sheet, 0, "lll");
	return true;
}

Page *help_page(Model *model)
{
	static const PageKind kind = { sizeof(Page), 0, load_help };
	return page_new(&kind, model, g_strdup("Help"));
}

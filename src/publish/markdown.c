#include "publish/markdown.h"

#include <string.h>

#include "base/containers.h"
#include "publish/escape.h"
#include "publish/prose.h"

/* Enough for what closes a section and the document. */
#define CLOSING_BYTES 400
#define MOST_CULPRITS 10 /* of one series */

#define TABLE_HEAD "| Series | Base | Head | Change | 95% interval | |\n|---|--:|--:|--:|--:|---|\n"

static char *quote_cell(const char *text)
{
	return escape_code(text, PROSE_NAME_BYTES, true);
}

static void append_row(GString *text, const Review *review, const Effect *effect)
{
	g_auto(GStrv) cells = prose_cells(review, effect, quote_cell);
	for (char **cell = cells; *cell; cell++)
		g_string_append_printf(text, "| %s ", *cell);
	g_string_append(text, "|\n");
}

static void append_culprits(GString *list, const Effect *effect)
{
	const GArray *culprits = effect->culprits;
	g_autofree char *name = culprits->len ? quote_code(effect->move.series.name) : NULL;
	for (guint i = 0; i < MIN(culprits->len, MOST_CULPRITS); i++) {
		g_autofree char *line =
			prose_culprit(effect, &array_data(Blamed, culprits)[i], true, quote_code);
		g_string_append_printf(list, "- %s: culprit %s\n", name, line);
	}
	if (culprits->len > MOST_CULPRITS)
		g_string_append_printf(list, "- %s: %u more culprits\n", name,
				       culprits->len - MOST_CULPRITS);
}

/* Appends as many as fit of the effects from `first` on that share its outcome, and counts them. */
static guint append_section(GString *text, const Review *review, guint first, size_t bytes)
{
	Outcome outcome = ((const Effect *)review->effects->pdata[first])->outcome;
	bool folded = outcome == OUTCOME_STEADY;
	g_autoptr(GString) table = g_string_new("");
	g_autoptr(GString) list = g_string_new("");
	g_string_printf(table, folded ? "\n<details><summary>%s</summary>\n\n%s" : "\n**%s**\n\n%s",
			prose_heading(outcome), TABLE_HEAD);
	guint count = 0;
	for (; count < review->counts[outcome]; count++) {
		const Effect *effect = review->effects->pdata[first + count];
		size_t table_length = table->len, list_length = list->len;
		append_row(table, review, effect);
		append_culprits(list, effect);
		if (text->len + table->len + list->len + CLOSING_BYTES > bytes) {
			g_string_truncate(table, table_length);
			g_string_truncate(list, list_length);
			break;
		}
	}
	if (count)
		g_string_append(text, table->str);
	if (list->len)
		g_string_append_printf(text, "\n%s\n%s\n", list->str, PROSE_PIN_CAVEAT);
	if (count && folded)
		g_string_append(text, "\n</details>\n");
	return count;
}

char *markdown_render(const Review *review, const char *label, size_t bytes)
{
	g_autofree char *headline = prose_headline(review);
	g_autofree char *range = prose_range(review);
	g_autofree char *name = label ? quote_code(label) : NULL;
	GString *text = g_string_new("");
	g_string_printf(text, "### git crucible%s%s: %s\n\n%s\n", name ? " " : "", name ? name : "",
			headline, range);
	guint shown = 0, wanted = 0;
	for (int outcome = 0; outcome < OUTCOME_KINDS && shown == wanted; outcome++) {
		wanted += review->counts[outcome];
		if (review->counts[outcome])
			shown += append_section(text, review, shown, bytes);
	}
	if (shown < review->effects->len)
		g_string_append_printf(
			text,
			"\n%u more series are left out to fit; `git crucible annotate " SHORT_ID
			".." SHORT_ID "` lists them all.\n",
			review->effects->len - shown, review->base, review->head);
	return g_string_free(text, FALSE);
}

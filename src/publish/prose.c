#include "publish/prose.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "publish/escape.h"
#include "view/regressions.h"

#define MOST_NAMED 3 /* regressions of one effect */

char *quote_plain(const char *text)
{
	return escape_line(text, PROSE_NAME_BYTES);
}

char *quote_code(const char *text)
{
	return escape_code(text, PROSE_NAME_BYTES, false);
}

static GString *separate(GString *text, const char *separator)
{
	return text->len ? g_string_append(text, separator) : text;
}

char *prose_headline(const Review *review)
{
	const guint *counts = review->counts;
	guint regressed = counts[OUTCOME_REGRESSED], unmeasured = counts[OUTCOME_UNMEASURED];
	GString *text = g_string_new("");
	if (regressed)
		g_string_printf(text, "%u regression%s", regressed, text_plural(regressed));
	if (review->head_failed)
		g_string_append(separate(text, ", "), "the head fails to build or run");
	if (review->cut)
		g_string_append(separate(text, ", "), "history is cut in this shallow clone");
	if (unmeasured == review->effects->len)
		g_string_append(separate(text, ", "), "not measured");
	else if (unmeasured)
		g_string_append_printf(separate(text, ", "), "%u series not measured", unmeasured);
	if (!text->len && !counts[OUTCOME_SUSPECTED])
		g_string_append(text,
				counts[OUTCOME_RESOLVED] ? "no open regression" : "no regression");
	for (int outcome = OUTCOME_SUSPECTED; outcome < OUTCOME_KINDS; outcome++)
		if (counts[outcome] && outcome != OUTCOME_UNMEASURED)
			g_string_append_printf(separate(text, ", "), "%u %s", counts[outcome],
					       outcome_names[outcome]);
	return g_string_free(text, FALSE);
}

char *prose_range(const Review *review)
{
	return g_strdup_printf(SHORT_ID ".." SHORT_ID ", %s%u commit%s", review->base, review->head,
			       review->cut ? "at least " : "", review->commit_count,
			       text_plural(review->commit_count));
}

const char *prose_heading(Outcome outcome)
{
	static const char *const headings[] = { "Regressions",  "Suspected",    "Resolved",
						"Improvements", "Not measured", "Steady" };
	return headings[outcome];
}

/* Takes a text that holds `unit`, which is other people's too, and quotes it if need be. */
static char *quote_amount(char *text, const char *unit, Quote quote)
{
	if (!unit[strspn(unit, G_CSET_a_2_z G_CSET_A_2_Z "/%")] || !*text)
		return text;
	g_autofree char *raw = text;
	return quote(raw);
}

static char *describe_change(const Effect *effect, double before, double after, Quote quote)
{
	const char *unit = effect->move.series.unit;
	if (isnan(before) || isnan(after))
		return g_strdup("");
	return quote_amount(effect->rating ? unit_format_signed(after - before, unit)
					   : unit_format_change(before, after, unit),
			    unit, quote);
}

static char *describe_margin(double margin, const char *unit, Quote quote)
{
	g_autofree char *amount = unit_format(margin, unit);
	return margin > 0 ? quote_amount(g_strconcat("±", amount, NULL), unit, quote)
			  : g_strdup("");
}

static void describe_record(GString *note, const Regression *lead, Quote quote)
{
	const Decision *decision = &lead->decision;
	const HuntRecord *hunt = regression_group_hunt(lead);
	g_string_append(separate(note, "; "), lead->id);
	if (decision->resolved) {
		g_autofree char *who = g_strndup(decision->who, strcspn(decision->who, "<"));
		g_autofree char *name = quote(g_strstrip(who));
		g_autofree char *why = *decision->why ? quote(decision->why) : NULL;
		g_string_append_printf(note, " %s by %s%s%s",
				       strcmp(decision->how, "fixed") ? "accepted" : "fixed", name,
				       why ? ": " : "", why ? why : "");
	} else if (!hunt) {
		g_string_append(note, ", not hunted");
	} else if (!lead->culprits->len) {
		g_string_append_printf(note, ", hunt: %s", hunt_state_names[hunt->state]);
	}
}

static char *describe_note(const Effect *effect, Quote quote)
{
	const GPtrArray *leads = effect->regressions;
	GString *note = g_string_new("");
	for (guint i = 0; i < MIN(leads->len, MOST_NAMED); i++)
		describe_record(note, leads->pdata[i], quote);
	if (leads->len > MOST_NAMED)
		g_string_append_printf(note, "; %u more", leads->len - MOST_NAMED);
	if (criterion_over_limit(&effect->move.criterion, effect->move.detected.value))
		g_string_append(separate(note, "; "), "past its limit");
	if (effect->remark)
		g_string_append(separate(note, "; "), effect->remark);
	return g_string_free(note, FALSE);
}

static char *describe_series(const Review *review, const Series *series, Quote quote)
{
	if (!review->platforms_differ || !*series->platform)
		return quote(series->name);
	g_autofree char *name = quote(series->name);
	g_autofree char *platform = quote(series->platform);
	return g_strconcat(name, " on ", platform, NULL);
}

char **prose_cells(const Review *review, const Effect *effect, Quote quote)
{
	const Move *move = &effect->move;
	const char *unit = move->series.unit;
	char **cells = g_new0(char *, CELLS + 1);
	cells[CELL_SERIES] = describe_series(review, &move->series, quote);
	cells[CELL_BASE] = quote_amount(unit_format(move->baseline.value, unit), unit, quote);
	cells[CELL_HEAD] = quote_amount(unit_format(move->detected.value, unit), unit, quote);
	cells[CELL_CHANGE] =
		describe_change(effect, move->baseline.value, move->detected.value, quote);
	cells[CELL_INTERVAL] =
		effect->exact ? g_strdup("exact") : describe_margin(effect->margin, unit, quote);
	cells[CELL_NOTE] = describe_note(effect, quote);
	return cells;
}

char *prose_effect(const Review *review, const Effect *effect, Quote quote)
{
	g_auto(GStrv) cells = prose_cells(review, effect, quote);
	GString *text = g_string_new(cells[CELL_SERIES]);
	if (*cells[CELL_CHANGE])
		g_string_append_printf(text, " went from %s to %s: %s", cells[CELL_BASE],
				       cells[CELL_HEAD], cells[CELL_CHANGE]);
	else
		g_string_append(text, effect->outcome == OUTCOME_REGRESSED ? " has regressed"
									   : " is not measured");
	if (effect->margin > 0)
		g_string_append_printf(text, " %s", cells[CELL_INTERVAL]);
	if (*cells[CELL_NOTE])
		g_string_append_printf(text, " (%s)", cells[CELL_NOTE]);
	return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static char *describe_place(const Pin *pin, Quote quote)
{
	g_autofree char *place =
		!pin->first ? g_strdup(pin->path)
		: pin->first == pin->last
			? g_strdup_printf("%s:%d", pin->path, pin->first)
			: g_strdup_printf("%s:%d-%d", pin->path, pin->first, pin->last);
	return quote(place);
}

char *prose_culprit(const Effect *effect, const Blamed *culprit, bool place, Quote quote)
{
	const Blame *blame = &culprit->blame;
	g_autofree char *subject = quote(culprit->commit->subject);
	g_autofree char *author = quote(culprit->commit->author);
	g_autofree char *change = describe_change(effect, blame->before, blame->after, quote);
	g_autofree char *margin = describe_margin(blame->margin, effect->move.series.unit, quote);
	GString *text = g_string_new("");
	g_string_printf(text, SHORT_ID " %s by %s: %s%s%s", blame->commit, subject, author, change,
			*margin ? " " : "", margin);
	if (blame->confidence >= 0 && blame->confidence < 1)
		g_string_append_printf(text, ", %.0f%% sure", floor(100 * blame->confidence));
	if (place && culprit->pin.path) {
		g_autofree char *where = describe_place(&culprit->pin, quote);
		g_string_append_printf(text, ", at %s", where);
	}
	return g_string_free(text, FALSE);
}

#include "formats/sheet.h"

#include <string.h>

#include "base/containers.h"
#include "base/decimal.h"
#include "base/limits.h"
#include "base/text.h"

#define GUARD '\''

const char *const column_names[] = { "commit", "series",    "value", "unit", "better",   "platform",
				     "recipe", "aggregate", "exact", "cpu",  "recorded", NULL };

/* A spreadsheet that is set for semicolons begins a cell after each, whatever the quotes. */
static bool may_begin_cell(const char *text, const char *at)
{
	return at == text || at[-1] == ';';
}

static bool needs_guard(const char *at)
{
	at += strspn(at, " \"");
	return *at && strchr("=+-@'", *at);
}

char *sheet_unguard(char *cell)
{
	char *to = cell;
	bool begins = true;
	for (const char *at = cell; *at; at++) {
		if (!begins || *at != GUARD || !needs_guard(at + 1))
			*to++ = *at;
		begins = *at == ';';
	}
	*to = '\0';
	return cell;
}

static void append_cell(GString *out, const char *raw)
{
	g_autofree char *text = text_printable(raw, false);
	const char *quote = strpbrk(text, ",;\" ") ? "\"" : "";
	g_string_append_c(out, ',');
	if (!*quote && !needs_guard(text)) {
		g_string_append(out, text);
		return;
	}
	g_string_append(out, quote);
	for (const char *at = text; *at; at++) {
		if (may_begin_cell(text, at) && needs_guard(at))
			g_string_append_c(out, GUARD);
		if (*at == '"')
			g_string_append_c(out, '"');
		g_string_append_c(out, *at);
	}
	g_string_append(out, quote);
}

void sheet_append_header(GString *out)
{
	g_autofree char *header = g_strjoinv(",", (char **)column_names);
	g_string_append_c(g_string_append(out, header), '\n');
}

void sheet_append(GString *out, const char *commit, const Measurement *measurement)
{
	const Series *series = &measurement->series;
	const char *rest[] = { series->unit,
			       direction_names[series->better],
			       series->platform,
			       series->recipe,
			       aggregate_names[measurement->aggregate],
			       measurement->exact ? "yes" : "",
			       measurement->cpu,
			       measurement->time };
	g_autoptr(GString) before = g_string_new(commit);
	g_autoptr(GString) after = g_string_new("");
	append_cell(before, series->name);
	for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
		append_cell(after, rest[i]);
	const double *values = array_data(double, measurement->samples);
	size_t count = measurement->samples->len;
	if (!count || count > LIMIT_SAMPLES ||
	    estimate(measurement->aggregate, values, count) != measurement->value) {
		values = &measurement->value;
		count = isfinite(measurement->value) ? 1 : 0;
	}
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	for (size_t i = 0; i < count; i++)
		g_string_append_printf(out, "%s,%s%s\n", before->str,
				       decimal_spell(digits, values[i]), after->str);
}

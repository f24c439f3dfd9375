#include "base/units.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

typedef enum { DIMENSION_TIME, DIMENSION_SIZE } Dimension;

typedef struct {
	const char *name;
	double factor; /* nanoseconds or bytes, so that conversions round once */
	Dimension dimension;
	bool shown; /* chosen for display; these are in rising order */
} Unit;

#define KIB 1024.0

static const Unit units[] = {
	{ "ns", 1, DIMENSION_TIME, true },
	{ "µs", 1e3, DIMENSION_TIME, true },
	{ "ms", 1e6, DIMENSION_TIME, true },
	{ "s", 1e9, DIMENSION_TIME, true },
	{ "min", 60e9, DIMENSION_TIME, true },
	{ "h", 3600e9, DIMENSION_TIME, true },
	{ "ps", 1e-3, DIMENSION_TIME, false },
	{ "us", 1e3, DIMENSION_TIME, false },
	{ "μs", 1e3, DIMENSION_TIME, false },
	{ "nsec", 1, DIMENSION_TIME, false },
	{ "usec", 1e3, DIMENSION_TIME, false },
	{ "msec", 1e6, DIMENSION_TIME, false },
	{ "sec", 1e9, DIMENSION_TIME, false },
	{ "nanosecond", 1, DIMENSION_TIME, false },
	{ "microsecond", 1e3, DIMENSION_TIME, false },
	{ "millisecond", 1e6, DIMENSION_TIME, false },
	{ "second", 1e9, DIMENSION_TIME, false },
	{ "minute", 60e9, DIMENSION_TIME, false },
	{ "hour", 3600e9, DIMENSION_TIME, false },
	{ "B", 1, DIMENSION_SIZE, true },
	{ "KiB", KIB, DIMENSION_SIZE, true },
	{ "MiB", 1024 * KIB, DIMENSION_SIZE, true },
	{ "GiB", 1024 * 1024 * KIB, DIMENSION_SIZE, true },
	{ "TiB", 1024 * 1024 * 1024 * KIB, DIMENSION_SIZE, true },
	{ "byte", 1, DIMENSION_SIZE, false },
	{ "kB", 1e3, DIMENSION_SIZE, false },
	{ "MB", 1e6, DIMENSION_SIZE, false },
	{ "GB", 1e9, DIMENSION_SIZE, false },
	{ "TB", 1e12, DIMENSION_SIZE, false },
	{ "kilobyte", 1e3, DIMENSION_SIZE, false },
	{ "megabyte", 1e6, DIMENSION_SIZE, false },
	{ "gigabyte", 1e9, DIMENSION_SIZE, false },
};

/* What follows the part that scales: "/s" in "MB/s". */
static const char *unit_tail(const char *unit)
{
	return unit + strcspn(unit, "/");
}

static bool unit_matches(const Unit *known, const char *unit)
{
	size_t length = (size_t)(unit_tail(unit) - unit), own = strlen(known->name);
	bool plural = own >= 3 && length == own + 1 && g_ascii_tolower(unit[own]) == 's';
	return (length == own || plural) && !g_ascii_strncasecmp(known->name, unit, own);
}

static const Unit *unit_find(const char *unit)
{
	/* Case is ignored, but "Mb/s" counts bits. */
	const char *tail = unit_tail(unit);
	if (*tail && tail > unit && tail[-1] == 'b')
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (unit_matches(&units[i], unit))
			return &units[i];
	return NULL;
}

bool unit_is_known(const char *unit)
{
	return unit_find(unit) != NULL;
}

/* The duration that a rate is per: "ms" in "ops/ms". NULL for any other unit. */
static const Unit *unit_period(const char *unit)
{
	const char *tail = unit_tail(unit);
	const Unit *period = *tail && !*unit_tail(tail + 1) ? unit_find(tail + 1) : NULL;
	return period && period->dimension == DIMENSION_TIME ? period : NULL;
}

bool unit_is_rate(const char *unit)
{
	const char *last = strrchr(unit, '/');
	return last && unit_period(last);
}

bool unit_is_duration(const char *unit)
{
	const Unit *known = unit_find(unit);
	return known && known->dimension == DIMENSION_TIME && !unit_is_rate(unit);
}

char *unit_base(const char *unit)
{
	const Unit *known = unit_find(unit);
	const char *tail = unit_period(unit) ? "/s" : unit_tail(unit);
	if (known)
		return g_strconcat(known->dimension == DIMENSION_TIME ? "s" : "B", tail, NULL);
	return g_strdup_printf("%.*s%s", (int)(unit_tail(unit) - unit), unit, tail);
}

static double rescale(double value, const Unit *from, const Unit *to)
{
	if (!from || !to || from->dimension != to->dimension)
		return NAN;
	return from->factor >= to->factor ? value * (from->factor / to->factor)
					  : value / (to->factor / from->factor);
}

double quantity_in(Quantity quantity, const char *unit)
{
	double value = quantity.value;
	if (!strcmp(quantity.unit, unit))
		return value;
	const char *from_tail = unit_tail(quantity.unit), *to_tail = unit_tail(unit);
	if (strcmp(from_tail, to_tail) != 0)
		value = rescale(value, unit_period(unit), unit_period(quantity.unit));
	bool same_head = from_tail - quantity.unit == to_tail - unit &&
			 !strncmp(quantity.unit, unit, (size_t)(to_tail - unit));
	return same_head ? value : rescale(value, unit_find(quantity.unit), unit_find(unit));
}

bool unit_converts(const char *from, const char *to)
{
	return !isnan(quantity_in((Quantity){ 1, from }, to));
}

const char *unit_describe(const char *unit)
{
	return *unit ? unit : "plain numbers";
}

bool unit_check(const char *unit, GError **error)
{
	bool number_like = *unit && strchr(G_CSET_DIGITS "+-.,:_' ", *unit);
	if (number_like || !text_is_plain(unit, LIMIT_UNIT_BYTES))
		return error_fail(error, ERROR_INPUT,
				  "'%.80s' is not a unit; write one such as ms, KiB or ops/s, "
				  "in at most %d bytes",
				  unit, LIMIT_UNIT_BYTES);
	return true;
}

/* Drops commas that can only be grouping thousands. "1,234" could also be a decimal comma. */
static char *without_grouping(const char *text, GError **error)
{
	const char *grouped = "^[-+]?[1-9]\\d{0,2}((,\\d{3}){2,}+|,\\d{3}(?=\\.\\d))(?![\\d,])";
	if (!strchr(text, ','))
		return g_strdup(text);
	if (!g_regex_match_simple(grouped, text, G_REGEX_RAW, 0)) {
		error_set(error, ERROR_INPUT,
			  "the comma in '%.80s' is ambiguous; write a decimal point and no "
			  "thousands separator, as in 1234.5",
			  text);
		return NULL;
	}
	GString *digits = g_string_new(text);
	g_string_replace(digits, ",", "", 0);
	return g_string_free(digits, FALSE);
}

/* Otherwise "1 234", grouped by a no-break space, would be 1 of the unit " 234". */
static char *with_plain_spaces(const char *text)
{
	GString *spaced = g_string_new(text);
	g_string_replace(spaced, "\u00a0", " ", 0);
	g_string_replace(spaced, "\u2009", " ", 0);
	g_string_replace(spaced, "\u202f", " ", 0);
	return g_string_free(spaced, FALSE);
}

bool quantity_parse(const char *text, Quantity *out, GError **error)
{
	g_autofree char *spaced = with_plain_spaces(text);
	g_autofree char *digits = without_grouping(spaced, error);
	if (!digits)
		return false;
	char *unit;
	double value = g_ascii_strtod(digits, &unit);
	if (unit == digits || !unit_check(g_strstrip(unit), NULL))
		return error_fail(error, ERROR_INPUT,
				  "'%.80s' is not a number; write one such as 42, 1.5ms or 64KiB",
				  text);
	if (!(fabs(value) <= LIMIT_MAGNITUDE))
		return error_fail(error, ERROR_INPUT,
				  "'%.80s' is not a finite number; values must lie within ±%g",
				  text, LIMIT_MAGNITUDE);
	*out = (Quantity){ value, text_intern_string(unit) };
	return true;
}

bool quantity_parse_in(const char *text, const char *unit, double *out, GError **error)
{
	Quantity quantity;
	if (!quantity_parse(text, &quantity, error))
		return false;
	/* In a duration, and only there, "m" is minutes. */
	if (!strcmp(quantity.unit, "m") && unit_converts("min", unit))
		quantity.unit = "min";
	*out = *quantity.unit ? quantity_in(quantity, unit) : quantity.value;
	if (isnan(*out))
		return error_fail(error, ERROR_INPUT,
				  "'%.80s' does not convert to %s; give it in %s", text,
				  *unit ? unit : "a plain number",
				  *unit ? "that unit or one of its kind" : "digits alone");
	return true;
}

char *number_spell(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value)
{
	static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value);
		if (g_ascii_strtod(buffer, NULL) == value)
			break;
	}
	return buffer;
}

static const Unit *unit_for_display(const Unit *given, double value)
{
	const Unit *best = NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
		const Unit *unit = &units[i];
		/* 90 s reads better than 1.5 min. */
		double least = unit->dimension == DIMENSION_TIME && unit->factor > 1e9 ? 2 : 1;
		if (unit->shown && unit->dimension == given->dimension &&
		    (!best || fabs(value) * given->factor >= least * unit->factor))
			best = unit;
	}
	return best;
}

static char *format_with_sign(double value, const char *unit, const char *sign)
{
	if (!isfinite(value))
		return g_strdup(isnan(value) ? "-" : "timed out");
	if (!strcmp(unit, ELO_UNIT))
		value = round(10 * value) / 10;
	const Unit *given = unit_find(unit);
	const Unit *shown = given && value != 0 ? unit_for_display(given, value) : NULL;
	if (shown)
		value *= given->factor / shown->factor;
	bool whole = fabs(value) >= 1000 && fabs(value) < 1e15;
	return g_strdup_printf(whole ? "%s%.0f%s%s%s" : "%s%.4g%s%s%s", sign,
			       value == 0 ? 0 : value, *unit ? " " : "", shown ? shown->name : "",
			       shown ? unit_tail(unit) : unit);
}

char *unit_format(double value, const char *unit)
{
	return format_with_sign(value, unit, "");
}

char *unit_format_signed(double value, const char *unit)
{
	return format_with_sign(value, unit, value > 0 ? "+" : "");
}

double relative_change(double before, double after)
{
	return after == before ? 0 : (after - before) / fabs(before);
}

double unit_relative_change(double before, double after, const char *unit)
{
	return strcmp(unit, ELO_UNIT) != 0 ? relative_change(before, after) : NAN;
}

char *unit_format_percent(double fraction)
{
	double percent = 100 * fraction;
	if (!isfinite(percent))
		return g_strdup("");
	if (percent == 0)
		return g_strdup("0%");
	bool ordinary = fabs(percent) >= 0.95 && fabs(percent) < 1e6;
	return g_strdup_printf(ordinary ? "%+.1f%%" : "%+.2g%%", percent);
}

char *unit_format_change(double before, double after, const char *unit)
{
	if (before == after)
		return g_strdup("no change");
	g_autofree char *amount = unit_format_signed(after - before, unit);
	g_autofree char *percent = unit_format_percent(unit_relative_change(before, after, unit));
	return *percent ? g_strdup_printf("%s (%s)", amount, percent) : g_steal_pointer(&amount);
}

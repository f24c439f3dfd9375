/*
 * Numbers with units. Sizes, durations and their rates ("MB/s", "ns/op") convert and scale,
 * and so does the period of any rate ("ops/ms"); any other unit equals only itself. A unit is never
 * NULL: "" means none.
 */
#ifndef CRUCIBLE_BASE_UNITS_H
#define CRUCIBLE_BASE_UNITS_H

#include "base/error.h"

/* A scale whose zero is arbitrary. */
#define ELO_UNIT "Elo"

typedef struct {
	double value;
	const char *unit; /* interned */
} Quantity;

/* Reads "64KiB", "1.5 ms", "5%" or "-3e2". Refuses NaN, infinity and ambiguous commas. */
bool quantity_parse(const char *text, Quantity *out, GError **error);

/* The same, for what must convert to `unit`. A bare number is taken to be in `unit`. */
bool quantity_parse_in(const char *text, const char *unit, double *out, GError **error);

/* The value in another unit, or NaN if the two measure different things. */
double quantity_in(Quantity quantity, const char *unit);

bool unit_converts(const char *from, const char *to);
bool unit_is_known(const char *unit);
bool unit_is_rate(const char *unit);     /* "MB/s", "ops/ms" */
bool unit_is_duration(const char *unit); /* "ms", "ns/op" */

/* One unit for all that convert to each other: "B/s" for "MB/min". The caller frees it. */
char *unit_base(const char *unit);

/* For messages: the unit, or "plain numbers". */
const char *unit_describe(const char *unit);

/* Whether `unit` is fit to store; the error says why not. */
bool unit_check(const char *unit, GError **error);

/* The shortest digits that read back as `value`, written to and returned in `buffer`. */
char *number_spell(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value);

/* For people: "64 KiB", "1.2 ms". NaN gives "-". The caller frees each of these strings. */
char *unit_format(double value, const char *unit);

/* "+64 KiB" */
char *unit_format_signed(double value, const char *unit);

/* "+12.5%" for 0.125, or "" if `fraction` is not finite. */
char *unit_format_percent(double fraction);

/* "+64 KiB (+12.5%)". An infinite `after` stands for a run that timed out. */
char *unit_format_change(double before, double after, const char *unit);

/* (after - before) / |before|, which is not finite when `before` is 0 and `after` is not. */
double relative_change(double before, double after);

/* The same, or NaN if ratios mean nothing in that unit. */
double unit_relative_change(double before, double after, const char *unit);

#endif

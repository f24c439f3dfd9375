/* The number in what a program printed. */
#ifndef CRUCIBLE_MEASURE_PRINTED_H
#define CRUCIBLE_MEASURE_PRINTED_H

#include "base/units.h"

/*
 * Without `pattern`, the last number on standard output. With it, the first group of its last
 * match there, or failing that on standard error. Colours are ignored. A size or duration written
 * right after the number is its unit. Fails with ERROR_RUN.
 */
bool printed_number(const GString *out, const GString *err, const char *pattern, Quantity *number,
		    GError **error);

#endif

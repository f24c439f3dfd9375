#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/units.h"

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 Wide;

/* "%.15g" needs no exponent from the first of these to below the last. */
static const double decades[] = { 1e-4, 1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,
				  1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15 };
#define FIRST_DECADE (-4)

/* `digits` over ten to the `places`, without zeros at the end of a fraction. */
static char *print_scaled(char *buffer, bool negative, guint64 digits, int places)
{
	for (; places && digits % 10 == 0; places--)
		digits /= 10;
	char text[G_ASCII_DTOSTR_BUF_SIZE], *end = text + sizeof text, *at = end;
	*--at = '\0';
	for (int place = -places; digits || place <= 0; place++, digits /= 10) {
		if (!place && places)
			*--at = '.';
		*--at = (char)('0' + digits % 10);
	}
	if (negative)
		*--at = '-';
	return memcpy(buffer, at, (size_t)(end - at));
}

/* The value is mantissa / 2^shift, so each rounding and its error are exact in 128 bits. */
char *decimal_spell(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value)
{
	double size = fabs(value);
	if (!(size >= decades[0] && size < decades[G_N_ELEMENTS(decades) - 1]))
		return number_spell(buffer, value);
	int decade = 0, exponent;
	while (size >= decades[decade + 1])
		decade++;
	guint64 mantissa = (guint64)(frexp(size, &exponent) * 0x1p53);
	int shift = DBL_MANT_DIG - exponent, places = DBL_DIG - 1 - (decade + FIRST_DECADE);
	Wide scale = 1;
	for (int i = 0; i < places; i++)
		scale *= 10;
	for (;; places++, scale *= 10) {
		Wide exact = mantissa * scale, one = (Wide)1 << shift;
		Wide digits = exact >> shift, miss = exact & (one - 1);
		if (2 * miss > one || (2 * miss == one && digits % 2)) {
			digits++;
			miss = one - miss;
		}
		/* Whether a tie reads back, or a miss beside a power of two, takes more to tell. */
		if (2 * miss == scale || (miss && !(mantissa & (mantissa - 1))))
			return number_spell(buffer, value);
		if (2 * miss < scale)
			return print_scaled(buffer, value < 0, (guint64)digits, places);
	}
}

#else

char *decimal_spell(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value)
{
	return number_spell(buffer, value);
}

#endif

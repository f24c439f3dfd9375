/* Doubles as text, for output that holds a great many. */
#ifndef CRUCIBLE_BASE_DECIMAL_H
#define CRUCIBLE_BASE_DECIMAL_H

#include <glib.h>

/* The very text of number_spell(), several times sooner for numbers that need no exponent. */
char *decimal_spell(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value);

#endif

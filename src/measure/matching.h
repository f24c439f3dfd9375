/* The files that a glob of the config stands for. */
#ifndef CRUCIBLE_MEASURE_MATCHING_H
#define CRUCIBLE_MEASURE_MATCHING_H

#include "base/files.h"

/* Visits what `pattern` matches under `dir`, and all below that. "**" spans directories. */
void matching_walk(const char *dir, const char *pattern, FileVisitor visit, void *data);

#endif

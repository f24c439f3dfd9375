/* The size of what a build made. */
#ifndef CRUCIBLE_MEASURE_FILESIZE_H
#define CRUCIBLE_MEASURE_FILESIZE_H

#include "measure/site.h"

/*
 * Bytes in the files of the site that `patterns` match; "**" spans directories, and a directory
 * stands for all below it. A file with several names counts once. With `sections`, which are globs
 * too, only those of ELF files and their archives count, for any target. It is an ERROR_RUN if a
 * pattern matches nothing, or no section does.
 */
bool filesize_measure(const Site *site, const GPtrArray *patterns, const GPtrArray *sections,
		      double *bytes, GError **error);

#endif

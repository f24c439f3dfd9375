/* What `import` reads: files, standard input or git-perf's notes, and the commits that they name.
 */
#ifndef CRUCIBLE_JOBS_SOURCES_H
#define CRUCIBLE_JOBS_SOURCES_H

#include "formats/report.h"
#include "git/repo.h"

#define GIT_PERF_REF "refs/notes/perf-v3"

typedef struct {
	char *label; /* for messages */
	Report *report;
	GHashTable *commits; /* after source_resolve(): each result's `commit` to an interned id */
} Source;

/* `name` is a file, or for git-perf a notes ref. NULL and "-" stand for the usual source. */
Source *source_read(Format format, const char *name, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Puts the source, and `result`'s line if that is not NULL, before the error. Yields false. */
bool source_blame(const Source *source, const Result *result, GError **error);

/*
 * Fills `commits`. A revision that this clone lacks is an error, unless `unknown` is not NULL and
 * it is a full id: that is added to the set `unknown`.
 */
bool source_resolve(Source *source, const Repo *repo, GHashTable *unknown, GError **error);

#endif

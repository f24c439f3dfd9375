/*
 * What another tool's output says: bytes in, results out, with no I/O. docs/importing.md describes
 * each format.
 */
#ifndef CRUCIBLE_FORMATS_REPORT_H
#define CRUCIBLE_FORMATS_REPORT_H

#include "base/limits.h"
#include "stats/criterion.h"
#include "stats/estimate.h"

typedef enum {
	FORMAT_GOOGLE_BENCHMARK,
	FORMAT_HYPERFINE,
	FORMAT_GO,
	FORMAT_LIBTEST,
	FORMAT_CRITERION,
	FORMAT_PYTEST_BENCHMARK,
	FORMAT_JMH,
	FORMAT_BENCHMARKDOTNET,
	FORMAT_CATCH2,
	FORMAT_JUNIT,
	FORMAT_BENCHER,
	FORMAT_ACTION,
	FORMAT_CSV,
	FORMAT_JSONL,    /* gives records, not results */
	FORMAT_GIT_PERF, /* each line of its notes, behind the commit's id and a space */
	FORMATS,
} Format;

/* In the order of the enum, NULL-terminated. */
extern const char *const format_names[];

/* The error for an unknown name, or for NULL, lists the formats. */
bool format_find(const char *name, Format *format, GError **error);

/* Higher for a rate, and otherwise lower. */
Direction direction_of_unit(const char *unit);

/* What a result's `better` rests on. */
typedef enum {
	DIRECTION_STATED,  /* the format or the file says so */
	DIRECTION_GUESSED, /* the unit suggests it, and the user may know better */
	DIRECTION_UNKNOWN, /* nothing: only the user can say */
} Certainty;

/* The samples of one number. Its strings belong to the report, and are other people's text. */
typedef struct {
	const char *name; /* "BM_sort/8", or with a further metric "BM_sort/8:items_per_second" */
	const char *benchmark; /* what the harness's own filter calls it */
	const char *variant; /* tells results of one name apart; already part of `name` if needed */
	const char *unit;    /* "" if none is given */
	Direction better : 4;
	Certainty certainty : 4;
	bool optional : 1;       /* a side figure, to be left out if its direction stays unknown */
	Aggregate aggregate : 4; /* gives the figure that the harness itself reports */
	bool exact : 1;
	unsigned line; /* where it was first seen; 0 if the format has no lines to speak of */
	const double *samples; /* finite, and within the limits of a measurement */
	unsigned count;        /* at least 1 */
	/* NULL unless the file gives them. `commit` is any spelling of a revision. */
	const char *commit, *platform, *recipe, *cpu, *time;
} Result;

/* A copy, as an array. */
GArray *result_samples(const Result *result);

#define REASON_FAILED "failed"

typedef struct {
	const char *name;
	const char *reason; /* a phrase, such as "failed" or "an aggregate of other rows" */
} Omission;

typedef struct {
	Format format;
	GPtrArray *results; /* Result, in the order of the file */
	GArray *omissions;  /* Omission */
	GArray *records;    /* Carried, from FORMAT_JSONL: see formats/records.h */
	bool named;         /* the names are those of whole series, and need no prefix */
	bool history;       /* another tool's archive, which may outlive some of its commits */
	GStringChunk *strings;
	char *text; /* private */
} Report;

/*
 * Reads a file, or a harness's standard output with whatever else was printed there. Fails with
 * ERROR_INPUT if it is damaged, is of another format, or has no result that can be used.
 */
Report *report_read(Format format, const char *bytes, size_t length, GError **error);

/* The same, giving up `text` as early as it can. */
Report *report_take(Format format, GBytes *text, GError **error);

void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Whether report_read() takes so many bytes. */
bool report_check_size(size_t length, GError **error);

/* "PREFIX/NAME", made fit to be a series' name. `prefix` may be NULL. The caller frees it. */
char *report_series_name(const char *prefix, const Result *result);

/* One line for each reason: "left out 'a', 'b' and 5 more: failed". The array owns them. */
GPtrArray *omissions_describe(const GArray *omissions);

#endif

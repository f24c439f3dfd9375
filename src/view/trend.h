/* The values of one series on a stretch of history, and what the detector makes of them. */
#ifndef CRUCIBLE_VIEW_TREND_H
#define CRUCIBLE_VIEW_TREND_H

#include "config/config.h"
#include "detect/detect.h"
#include "notes/measured.h"
#include "notes/regression.h"

/* As the `revisions` of a MeasuredQuery. */
#define EVERY_BRANCH GIT_ARGS("--ignore-missing", "--branches", "--remotes", "--tags", "HEAD", "--")

typedef struct {
	int node;
	int baseline; /* the index of its closest ancestor among the points, or -1 */
	const Measurement *measurement;
} TrendPoint;

/* Values that can be compared: of one series, platform, recipe and kind of unit. */
typedef struct {
	const History *history;
	Series series;       /* of its newest point */
	Criterion criterion; /* for the caller to set before anything is judged */
	GArray *points;      /* TrendPoint, newest first */
} Trend;

/* A Movement, placed in history. */
typedef struct {
	Movement movement;
	Move move;              /* its commits are interned */
	const char *regression; /* interned: the id of the recorded one that it is, or NULL */
	const char *continues;  /* the same, of the one that began the creep that it goes on with */
	bool one_commit;        /* its suspect range is one commit, which is no merge */
} Shift;

/* What a scan of whole histories has found. */
typedef struct {
	size_t series, values; /* that were judged */
	size_t known;          /* regressions that were found again */
	/* Shift, by series and then oldest first. Each of `raised` has its regression's id. */
	GArray *raised, *suspected, *improved;
} Scan;

/*
 * measured_walk(), going on past `query->enough` to `wanted` measured commits as long as that
 * takes no more than a few thousand commits.
 */
Measured *trends_walk(Store *store, const MeasuredQuery *query, size_t wanted, GError **error);

/* Every Trend in `measured`, which they borrow from. Measurements without samples are left out. */
GPtrArray *trends_split(const Measured *measured);

/*
 * One for each series and platform, with every commit's latest measurement, whatever its recipe.
 * They are not fit to be judged.
 */
GPtrArray *trends_split_to_show(const Measured *measured);

/* The one that is comparable with `series`, now in its unit and judged by `criterion`; or NULL. */
Trend *trends_find(const GPtrArray *trends, const Series *series, const Criterion *criterion);

/* series_same() and series_comparable(), for tables keyed by a Series. */
gboolean series_key_same(const void *a, const void *b);
gboolean series_key_comparable(const void *a, const void *b);

/* By name, then platform, as strcmp() orders. */
int series_order(const Series *a, const Series *b);

/* What `config` says of a series. A direction that it gives replaces that of `series`. */
bool series_criterion(const Config *config, Series *series, Criterion *criterion, GError **error);

/* The index of the commit's point, or -1. */
int trend_point(const Trend *trend, const char *commit);

/* What the detector is told of a value's machine, and of a series that is not known to be exact. */
const char *measurement_machine(const Measurement *measurement);
Noise noise_expected(const char *unit);

/* The Moves of the regressions that were detected at the trend's points, without their values. */
GArray *trend_recorded(const Trend *trend, Store *store, GError **error);

/*
 * The Shifts along every branch, each once, and oldest first on each. `recorded` holds the Moves
 * of the series' regressions, and may be NULL.
 */
GArray *trend_shifts(const Trend *trend, const GArray *recorded);

/* The same, of the DETECT_HISTORY values that lead up to point `tip`. */
GArray *trend_shifts_until(const Trend *trend, int tip, const GArray *recorded);

/* Why the move to a point that has a baseline does or does not count, seen with hindsight. */
Shift trend_explain(const Trend *trend, int point);

/* Series to a GArray of the Moves that `regressions` have of it, for any recipe. */
GHashTable *moves_by_series(const GPtrArray *regressions);

#endif

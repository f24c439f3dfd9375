/* Regressions as every front end shows them: those that matter here, and one in full. */
#ifndef CRUCIBLE_VIEW_REGRESSIONS_H
#define CRUCIBLE_VIEW_REGRESSIONS_H

#include "config/config.h"
#include "git/commit.h"
#include "notes/ledger.h"

/*
 * The leads whose detected commit or culprit is on HEAD or a tracked branch, or all of them if
 * `config` is NULL: open ones first, borrowed. A shallow clone cannot rule any out.
 */
GPtrArray *regressions_list(const Repo *repo, const Config *config, const Ledger *ledger,
			    GError **error);

/* One commit of a suspect range. */
typedef struct {
	const char *commit;
	double value; /* in the regression's unit; NaN if there is none, INFINITY if it hung */
	bool probed;
	Verdict verdict; /* if probed */
	bool culprit, suspect;
} RangeRow;

typedef struct {
	const Regression *regression; /* the member that was asked for */
	const HuntRecord *hunt; /* its own, or else one of its group's; NULL if there is none */
	GArray *rows;           /* RangeRow, newest first: the suspect range, wider or not */
	bool range_known;       /* this clone has both ends; otherwise rows are the probes alone */
	GHashTable *commits;    /* as from commits_describe(), of every commit named here */
	GPtrArray *ids;
} RegressionView;

RegressionView *regression_view_load(Store *store, const Regression *regression, GError **error);
void regression_view_free(RegressionView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegressionView, regression_view_free)

/* The group's hunt that has most to say, or NULL. */
const HuntRecord *regression_group_hunt(const Regression *regression);

#endif

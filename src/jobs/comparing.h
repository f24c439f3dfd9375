/* Measures clean builds of two commits in turn, in random order, until each series' verdict is
 * sure. */
#ifndef CRUCIBLE_JOBS_COMPARING_H
#define CRUCIBLE_JOBS_COMPARING_H

#include "jobs/contest.h"

/* Without a budget, a series is left unsure after this many rounds. */
#define MOST_ROUNDS 200

typedef struct {
	Subject *subject;
	/* Optional: judge by any real change, whatever the subject's threshold. */
	bool any_change;
	Comparison result;
	int rounds;
	GError *failure; /* of a commit; such a series is left unsure */
	bool head_failed;
	Contest contest; /* of an engine, whose rounds are pairs of games */
} Contrast;

void contrast_release(Contrast *contrast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contrast, contrast_release)

/* The name of its verdict, or "failed". */
const char *contrast_verdict(const Contrast *contrast);

typedef struct {
	const char *base, *head;
	double confidence;
	Budget budget;
	bool glance; /* leave it unsure after a few rounds, unless the head looks worse */
	const ContestRules
		*games; /* for engines; NULL: a test of the threshold, at that confidence */
} ComparingRequest;

/* An array of Contrast, which releases them. */
GArray *contrasts_new(void);

/* Appends one for the subject or, if it is a report, for each benchmark that both commits have. */
bool contrasts_add(GArray *contrasts, Runner *runner, Subject *subject,
		   const ComparingRequest *request, GError **error);

/* Fills in each contrast, which has its subject set. The samples are left waiting in the runner. */
bool comparing_run(Runner *runner, const ComparingRequest *request, Contrast *contrasts, int count,
		   GError **error);

#endif

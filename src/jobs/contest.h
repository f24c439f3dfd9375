/* Whether one commit of an engine is weaker than another, by as many games as that takes. */
#ifndef CRUCIBLE_JOBS_CONTEST_H
#define CRUCIBLE_JOBS_CONTEST_H

#include "hunt/compare.h"
#include "jobs/playing.h"
#include "stats/sprt.h"

/* Without a budget, a match or a hunt stops to ask after this many games. */
#define MOST_GAMES 200000

typedef struct {
	Sprt sprt; /* a hypothesis that is NaN is taken from the threshold */
	int games; /* play this many in all, in place of the test; 0: no */
	const char *const
		*against; /* outside engines for both to play, and not each other; or NULL */
} ContestRules;

typedef struct {
	Comparison result; /* the base is at 0, and the interval is of 95% */
	bool sequential;
	Sprt sprt; /* as applied */
	double ratio;
	SprtResult accepted;
	GArray *matches; /* Match: the head against the base, or base and head against each outsider
			  */
	bool head_failed;
} Contest;

void contest_release(Contest *contest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, contest_release)

typedef struct {
	const char *base, *head;
	ContestRules rules;
	Budget budget;
} ContestRequest;

/*
 * Goes on from the games that the notes have, and records all that it plays. `contest` is filled in
 * even if it fails.
 */
bool contest_run(Playing *playing, const ContestRequest *request, Contest *contest, GError **error);

/* "1200 games, 51.2%, +8.3 ± 14.1 Elo", of the first player. The caller frees it. */
char *match_describe(const Match *match);

/*
 * What a reader of the result should know, or NULL: the two searched different node counts, or
 * forfeited games, or play identically. The caller frees it.
 */
char *match_remark(const Match *match, const Conditions *conditions);

#endif

/* What a range of commits did to every series, from the notes. The formats only render this. */
#ifndef CRUCIBLE_VIEW_REVIEW_H
#define CRUCIBLE_VIEW_REVIEW_H

#include "base/limits.h"
#include "notes/ledger.h"
#include "view/effect.h"

typedef struct {
	const char *base, *head; /* interned; `base` is where the head forked */
	const Config *policy;    /* gives thresholds, directions, and the series to expect */
	bool strict;             /* only a range that is wholly measured passes */
	bool head_failed;        /* to build or run, just now */
	/* Series to Outcome, for those that were no worse when just measured in turn; or NULL. */
	GHashTable *rechecked;
} ReviewQuery;

typedef enum {
	GATE_PASSED,
	GATE_FAILED,
	GATE_UNKNOWN, /* nothing could be compared, history is cut, or the head failed */
} Gate;

/* In the order of the enum, NULL-terminated. */
extern const char *const gate_names[];

typedef struct {
	const char *base, *head;
	guint commit_count;
	bool cut; /* this shallow clone does not hold the whole range */
	bool head_failed;
	GPtrArray *effects; /* Effect, worst first */
	guint counts[OUTCOME_KINDS];
	bool platforms_differ;
	Gate gate;

	/* Private. */
	Ledger *ledger;
	GHashTable *commits;
} Review;

/* Builds and records nothing. It fails only if git or the notes cannot be read. */
Review *review_load(const Repo *repo, Store *store, const ReviewQuery *query, GError **error);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

/* For --json. */
cJSON *review_document(const Review *review);

#endif

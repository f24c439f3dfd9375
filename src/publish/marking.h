/* Which marks a review gets, in no tool's format: those are in publish/marks.h. */
#ifndef CRUCIBLE_PUBLISH_MARKING_H
#define CRUCIBLE_PUBLISH_MARKING_H

#include "publish/prose.h"

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTE } Level;

typedef enum { RULE_REGRESSION, RULE_SUSPECTED, RULE_UNMEASURED, RULE_SUMMARY, RULES } Rule;

typedef struct {
	const char *name, *meaning;
	Level level;
} RuleText;

/* In the order of the enum. */
extern const RuleText mark_rules[RULES];

typedef struct {
	Rule rule;
	char *message;
	char *fingerprint; /* holds no value, so it is the same when the range is measured again */
	Pin pin;
	const char *commit; /* the culprit, or NULL */
} Mark;

typedef struct {
	const Review *review;
	const char *label;
	Quote quote;
	guint most;  /* marks of series, at each level */
	bool sum_up; /* even if nothing is left out */
} Marking;

/* Mark, worst first, and last what sums up the rest. */
GArray *marks_choose(const Marking *marking);

#endif

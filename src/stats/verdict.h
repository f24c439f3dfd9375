/* The words in which a hunt answers, shared by the search, the notes and every front end. */
#ifndef CRUCIBLE_STATS_VERDICT_H
#define CRUCIBLE_STATS_VERDICT_H

typedef enum {
	HUNT_RUNNING,
	HUNT_FOUND,
	HUNT_NO_CHANGE,    /* the ends do not differ the wrong way */
	HUNT_GRADUAL,      /* they do, but no one commit accounts for a threshold's worth */
	HUNT_INCONCLUSIVE, /* the budget is spent */
	HUNT_FAILED,       /* builds or runs keep failing where the answer lies */
	HUNT_CANCELLED,
} HuntState;

typedef enum { VERDICT_INCONCLUSIVE, VERDICT_GOOD, VERDICT_BAD, VERDICT_SKIPPED } Verdict;

/* In the order of the enums, NULL-terminated. */
extern const char *const hunt_state_names[];
extern const char *const verdict_names[];

#endif

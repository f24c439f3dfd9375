/* The options of `compare` that say how engines are tested. */
#ifndef CRUCIBLE_CLI_CONTEST_FLAGS_H
#define CRUCIBLE_CLI_CONTEST_FLAGS_H

#include "jobs/contest.h"

typedef struct {
	char *elo0, *elo1, *alpha, *beta, *games;
	char **against;
	gboolean normalized;
} ContestFlags;

void contest_flags_release(ContestFlags *flags);

bool contest_flags_any(const ContestFlags *flags);

/* `risk` stands in for an alpha or beta that is not given. The rules borrow from the flags. */
bool contest_flags_parse(const ContestFlags *flags, double risk, ContestRules *rules,
			 GError **error);

#endif

/* Notes travel: they get neither this machine's paths nor what looks like a secret. */
#ifndef CRUCIBLE_NOTES_REDACT_H
#define CRUCIBLE_NOTES_REDACT_H

#include "git/repo.h"

/*
 * A command or path, with $REPOSITORY and $HOME for those two, and "..." for other local folders,
 * the values of tokens, keys and passwords, and the credentials in a URL. The caller frees it.
 */
char *redact_private(const char *value, const Repo *repo);

#endif

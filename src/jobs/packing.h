/* Each write leaves a few loose objects, and nothing else may ever make git pack them. */
#ifndef CRUCIBLE_JOBS_PACKING_H
#define CRUCIBLE_JOBS_PACKING_H

#include "jobs/session.h"

/*
 * Runs git's automatic maintenance to its end if there are thousands of them, unless something is
 * being timed on this machine. No timing begins meanwhile.
 */
void packing_if_due(const Session *session);

#endif

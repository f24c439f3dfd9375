/*
 * What the page can ask for. A request names things that the repository already has, and never a
 * command or an option. Each gives the job or the regression, as it then stands.
 */
#ifndef CRUCIBLE_WEB_ACTIONS_H
#define CRUCIBLE_WEB_ACTIONS_H

#include "web/views.h"

View action_resolve; /* id, how, reason */
View action_reopen;  /* id, reason */
View action_hunt;    /* id, of a regression; or series, older, newer */
View action_compare; /* series, older, newer */
View action_cancel;  /* id */
View action_retry;   /* id */

#endif

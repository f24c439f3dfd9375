/* The terminal dashboard. docs/tui.md describes it. */
#ifndef CRUCIBLE_TUI_TUI_H
#define CRUCIBLE_TUI_TUI_H

#include "jobs/session.h"

/* Runs until the user quits. With `all`, it begins by showing every branch and build. */
bool tui_run(Session *session, bool all, bool color, GError **error);

#endif

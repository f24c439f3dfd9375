/* `report`: the page together with every document that it could ask for. */
#ifndef CRUCIBLE_WEB_ALBUM_H
#define CRUCIBLE_WEB_ALBUM_H

#include "base/limits.h"
#include "web/dashboard.h"

/*
 * Of the `depth` latest measured commits of HEAD, or of all if that is 0. Jobs and games are this
 * machine's own, and logs can hold secrets, so they are left out. The caller frees the HTML.
 */
char *album_html(Dashboard *dashboard, size_t depth, GError **error);

#endif

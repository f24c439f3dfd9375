/* The page: one HTML file with its style and script, which may load nothing from elsewhere. */
#ifndef CRUCIBLE_WEB_PAGE_H
#define CRUCIBLE_WEB_PAGE_H

#include "base/json.h"

/* With `documents` it is a report, which asks no server. Otherwise NULL. The caller frees it. */
char *page_html(const cJSON *documents);

#endif

/* A review as Markdown, for a comment or a job summary. */
#ifndef CRUCIBLE_PUBLISH_MARKDOWN_H
#define CRUCIBLE_PUBLISH_MARKDOWN_H

#include "base/limits.h"
#include "view/review.h"

/*
 * At most `bytes`, worst first; it says how many series are left out. `label` may be NULL. The
 * caller frees it.
 */
char *markdown_render(const Review *review, const char *label, size_t bytes);

#endif

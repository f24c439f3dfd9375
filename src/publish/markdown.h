/* A review as Markdown, for a comment or a job summary. */
#ifndef CRUCIBLE_PUBLISH_MARKDOWN_H
#define CRUCIBLE_PUBLISH_MARKDOWN_H

#include "view/review.h"

/* A little under GitHub's 65,536 characters, to leave room for a marker. GitLab allows more. */
#define LIMIT_COMMENT_BYTES 65000

/*
 * At most `bytes`, worst first; it says how many series are left out. `label` may be NULL. The
 * caller frees it.
 */
char *markdown_render(const Review *review, const char *label, size_t bytes);

#endif

/* One track as an image for a README: light or dark as its reader's system is, and without script.
 */
#ifndef CRUCIBLE_VIEW_SVG_H
#define CRUCIBLE_VIEW_SVG_H

#include "view/timeline.h"

/* The caller frees it. */
char *svg_chart(const Timeline *timeline, const Track *track, GError **error);

#endif

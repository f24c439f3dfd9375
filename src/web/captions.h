/* What the page needs beside a document, so that it neither converts units nor asks git. */
#ifndef CRUCIBLE_WEB_CAPTIONS_H
#define CRUCIBLE_WEB_CAPTIONS_H

#include "base/json.h"

/*
 * Takes a document, and returns it as "document" beside "commits", which describes each commit
 * that it names. An amount such as "value" gains "value_text", in the nearest "unit" around it.
 */
cJSON *captions_add(cJSON *document, GError **error);

/* The members "change" and "relative". */
void change_put(cJSON *object, double before, double after, const char *unit);

#endif
